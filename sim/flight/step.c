/* A tick of a ship is a pure function of its own state, its input, the rules and the shapes near it. It turns,
 * works its buttons, moves, and counts down its dash and effects. In that order, a dash or a boost moves it in the tick
 * of the press. It returns what it used, and making shots and strikes of that is the caller's business.
 *
 * This folder needs only libc, base/maths.c and base/memory.c, because the client links it without the rest of sim/. */
#include "sim/flight/step.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/flight/abilities.h"

#define STICK_MAX 127.0
#define AIM_STEPS 65536
#define WALK_START_S 0.1
#define FULL_STEERING_SHARE 0.25 /* Of a driver's top speed, from which it turns at its whole rate. */
#define REVERSE_COSINE (-0.7)    /* A stick further behind than this brakes, and then backs up. */

static double turned(double heading, const orr_input *input, const orr_flight_rules *rules) {
    double aim = wrap_angle((double)input->aim * (TAU / AIM_STEPS));
    double needed = wrap_angle(aim - heading), allowed = rules->turn_rate * rules->dt;
    return fabs(needed) <= allowed ? aim : wrap_angle(heading + (needed > 0 ? allowed : -allowed));
}

static inline double speed_of(const orr_flight *ship, const orr_flight_rules *rules) {
    return rules->abilities ? ship->speed * effects_together(ship, rules).speed : ship->speed;
}

/* No longer than 1. */
static vec2 stick_share(const orr_input *input) {
    vec2 stick = stick_of(input);
    return scale2(stick, 1 / most(length2(stick), STICK_MAX));
}

/* Near the stick's direction, the sine of the angle that is left serves for the angle. The throttle's
 * first push counts as rolling, or one with its nose against a wall could never turn away. */
static double steered(const orr_flight *ship, double speed, const orr_input *input, const orr_flight_rules *rules) {
    vec2 nose = direction_of(ship->heading), wanted = unit2(stick_of(input));
    double rolling = most(fabs(dot2(nose, (vec2){ship->vx, ship->vy})),
                          length2(stick_share(input)) * rules->thrust * speed * rules->dt);
    if (rolling == 0) return ship->heading;
    double share = sqrt(rolling / most(rolling, FULL_STEERING_SHARE * rules->max_speed));
    double allowed = rules->turn_rate * rules->dt * share, needed = cross2(nose, wanted);
    if (dot2(nose, wanted) < 0) needed = needed < 0 ? -1 : 1;
    return wrap_angle(ship->heading + clamp(needed, -allowed, allowed));
}

static inline vec2 capped(vec2 velocity, double top_speed) {
    return dot2(velocity, velocity) > top_speed * top_speed ? scale2(unit2(velocity), top_speed) : velocity;
}

static inline vec2 thrusted(vec2 velocity, double speed, const orr_input *input, const orr_flight_rules *rules) {
    vec2 stick = stick_of(input);
    if (stick.x == 0 && stick.y == 0) {
        velocity = decayed(velocity, rules->drag, rules->rest_speed);
    } else {
        double gain = rules->thrust * speed * rules->dt;
        velocity = add2(velocity, scale2(stick, gain / most(length2(stick), STICK_MAX)));
        velocity = scale2(velocity, rules->drag);
    }
    return capped(velocity, rules->max_speed * speed);
}

/* Even one that is held still by an effect comes to rest, and one that was knocked does so as soon. */
double flight_stride(double moving, double speed, const orr_flight_rules *rules) {
    return most(rules->max_speed * most(speed, 1), moving) / most(1, floor(WALK_START_S * flight_tick_rate(rules)));
}

/* It has no cap, so that knockback carries it. */
static vec2 walked(vec2 velocity, double speed, const orr_input *input, const orr_flight_rules *rules) {
    vec2 wanted = scale2(stick_share(input), rules->max_speed * speed), gap = sub2(wanted, velocity);
    double change = flight_stride(length2(velocity), speed, rules);
    return length2(gap) <= change + rules->rest_speed ? wanted : add2(velocity, with_length2(gap, change));
}

static vec2 driven(vec2 velocity, double speed, double heading, const orr_input *input, const orr_flight_rules *rules) {
    vec2 nose = direction_of(heading), stick = stick_share(input);
    double forward = dot2(velocity, nose), throttle = length2(stick);
    vec2 slide = scale2(sub2(velocity, scale2(nose, forward)), most(0, 1 - rules->grip * rules->dt));
    if (dot2(nose, stick) < REVERSE_COSINE * throttle) throttle = -throttle;
    velocity = add2(slide, scale2(nose, forward + throttle * rules->thrust * speed * rules->dt));
    return capped(throttle == 0 ? decayed(velocity, rules->drag, rules->rest_speed) : scale2(velocity, rules->drag),
                  rules->max_speed * speed);
}

static inline void move(orr_flight *ship, vec2 velocity, const orr_flight_rules *rules, const shape_set *shapes,
                        bounce_list *bounces) {
    vec2 place = PLACE_OF(ship);
    mover_move(rules, shapes, &place, &velocity, bounces);
    ship->x = place.x;
    ship->y = place.y;
    ship->vx = velocity.x;
    ship->vy = velocity.y;
}

/* Dashes end at the body's own speed, or a walker would slide on. */
static void count_down(orr_flight *ship, double speed, const orr_flight_rules *rules) {
    for (size_t i = 0; i < rules->effect_count; i++) ship->effects[i] -= ship->effects[i] > 0;
    if (ship->dash_ticks <= 0 || --ship->dash_ticks > 0) return;
    vec2 velocity = capped((vec2){ship->vx, ship->vy}, rules->max_speed * speed);
    ship->vx = velocity.x;
    ship->vy = velocity.y;
    ship->dash_vx = ship->dash_vy = 0;
}

/* Out of line, so that a plain ship pays nothing for it. */
__attribute__((noinline)) static orr_uses step_any(orr_flight *ship, const orr_input *input,
                                                   const orr_flight_rules *rules, const shape_set *shapes,
                                                   bounce_list *bounces) {
    ship->heading = rules->move == ORR_GAIT_DRIVE ? steered(ship, speed_of(ship, rules), input, rules)
                                                  : turned(ship->heading, input, rules);
    orr_uses uses = rules->abilities ? work_buttons(ship, input, rules)
                                     : (orr_uses){.shots = work_gun(ship, ship->fire_rate, input->fire, rules)};

    double speed = speed_of(ship, rules);
    vec2 velocity = {ship->vx, ship->vy};
    if (rules->abilities && ship->dash_ticks > 0)
        velocity = (vec2){ship->dash_vx, ship->dash_vy};
    else if (rules->move == ORR_GAIT_WALK)
        velocity = walked(velocity, speed, input, rules);
    else if (rules->move == ORR_GAIT_DRIVE)
        velocity = driven(velocity, speed, ship->heading, input, rules);
    else
        velocity = thrusted(velocity, speed, input, rules);
    move(ship, velocity, rules, shapes, bounces);

    if (rules->abilities) count_down(ship, speed, rules);
    return uses;
}

orr_uses flight_step(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const shape_set *shapes,
                     bounce_list *bounces) {
    if (rules->abilities || rules->move != ORR_GAIT_THRUST) return step_any(ship, input, rules, shapes, bounces);
    ship->heading = turned(ship->heading, input, rules);
    move(ship, thrusted((vec2){ship->vx, ship->vy}, ship->speed, input, rules), rules, shapes, bounces);
    return (orr_uses){.shots = work_gun(ship, ship->fire_rate, input->fire, rules)};
}

/* ---- Without a world ---- */

orr_uses orr_fly(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const orr_shapes *shapes) {
    bounce_list unwanted;
    return flight_step(ship, input, rules, shapes, &unwanted);
}

#define FORM_OF(member) _Generic(member, double : ORR_WIRE_REAL, int64_t : ORR_WIRE_INT, bool : ORR_WIRE_FLAG)

orr_wire_layout orr_flight_layout(void) {
    static const orr_wire_field fields[] = {
#define KEPT(member) {#member, FORM_OF(((orr_flight *)0)->member), offsetof(orr_flight, member)},
#define GIVEN(member, value) KEPT(member)
#define HELD(member) KEPT(member)
#include "sim/flight/state.def"
    };
    return (orr_wire_layout){fields, COUNT_OF(fields)};
}

/* The index of shapes without a world, which only looks at each in turn, and keeps count. */
typedef struct scan {
    uint64_t work;
    uint32_t found[];
} scan;

static slot_list search_by_scanning(const orr_shapes *shapes, orr_box box) {
    scan *index = (scan *)shapes->index;
    size_t count = 0;
    index->work += shapes->count;
    for (size_t i = 0; i < shapes->count; i++) {
        if (!boxes_touch(shapes->items[i].bounds, box)) continue;
        index->found[count++] = (uint32_t)i;
        index->work += shapes->items[i].corners.count;
    }
    return (slot_list){index->found, count};
}

uint64_t orr_shapes_take_work(orr_shapes *shapes) {
    scan *index = (scan *)shapes->index;
    uint64_t work = index->work;
    index->work = 0;
    return work;
}

orr_shapes *orr_shapes_create(const orr_entity *terrain, size_t count) {
    shape *items = mem_alloc(count, sizeof *items);
    scan *index = mem_alloc(1, sizeof *index + count * sizeof *index->found);
    for (size_t i = 0; i < count; i++) {
        const orr_entity *given = &terrain[i];
        orr_points verts = given->terrain.verts;
        items[i] = (shape){.id = given->id,
                           .layer = given->terrain.layer,
                           .x = given->x,
                           .y = given->y,
                           .radius = verts.count ? 0 : given->radius,
                           .restitution = given->terrain.restitution,
                           .friction = given->terrain.friction,
                           .stops_bullets = given->terrain.stops_bullets,
                           .outline = {mem_copy(verts.items, verts.count, sizeof *verts.items), verts.count}};
        shape_derive(&items[i]);
        index->work += verts.count;
    }
    return mem_copy(&(orr_shapes){items, count, search_by_scanning, index}, 1, sizeof(orr_shapes));
}

void orr_shapes_destroy(orr_shapes *shapes) {
    if (!shapes) return;
    shape *items = (shape *)shapes->items;
    for (size_t i = 0; i < shapes->count; i++) shape_free(&items[i]);
    free(items);
    free((void *)shapes->index);
    free(shapes);
}

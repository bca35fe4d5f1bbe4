/* A tick of a ship is a pure function of its own state, its input, the rules and the shapes near it. It moves, turns
 * and works its gun, in that order, and returns what it used. Making bullets of that is the caller's business.
 *
 * This folder needs only libc, base/maths.c and base/memory.c, because the client links it without the rest of sim/. */
#include "sim/flight/step.h"

#include <stdlib.h>

#include "base/memory.h"

#define STICK_MAX 127.0
#define AIM_STEPS 65536
#define SHOTS_PER_TICK_MAX 1000

static double turned(double heading, const orr_input *input, const orr_flight_rules *rules) {
    double aim = wrap_angle((double)input->aim * (TAU / AIM_STEPS));
    double needed = wrap_angle(aim - heading), allowed = rules->turn_rate * rules->dt;
    return fabs(needed) <= allowed ? aim : wrap_angle(heading + (needed > 0 ? allowed : -allowed));
}

static vec2 thrusted(const orr_flight *ship, const orr_input *input, const orr_flight_rules *rules) {
    vec2 stick = {(double)input->move_x, (double)input->move_y}, velocity = {ship->vx, ship->vy};
    if (stick.x == 0 && stick.y == 0) {
        velocity = scale2(velocity, rules->drag);
        if (dot2(velocity, velocity) < rules->rest_speed * rules->rest_speed) velocity = (vec2){0, 0};
    } else {
        double gain = rules->thrust * ship->speed * rules->dt;
        velocity = add2(velocity, scale2(stick, gain / most(length2(stick), STICK_MAX)));
        velocity = scale2(velocity, rules->drag);
    }
    double top_speed = rules->max_speed * ship->speed;
    return dot2(velocity, velocity) > top_speed * top_speed ? scale2(unit2(velocity), top_speed) : velocity;
}

static void move(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const shape_set *shapes,
                 bounce_list *bounces) {
    vec2 place = PLACE_OF(ship), velocity = thrusted(ship, input, rules);
    mover_move(rules, shapes, &place, &velocity, bounces);
    ship->x = place.x;
    ship->y = place.y;
    ship->vx = velocity.x;
    ship->vy = velocity.y;
}

/* Returns how many shots it fired. */
static int work_gun(orr_flight *ship, bool trigger, const orr_flight_rules *rules) {
    int shots = 0;
    if (ship->reload > 0 || trigger) {
        double tick_rate = floor(1 / rules->dt + 0.5);
        if (ship->reload > 0) ship->reload -= least(ship->fire_rate, SHOTS_PER_TICK_MAX * tick_rate);
        bool firing = trigger && ship->fire_rate > 0;
        for (; firing && ship->reload <= 0 && shots <= SHOTS_PER_TICK_MAX; shots++) ship->reload += tick_rate;
    }
    /* Time spent with the trigger released is not saved up. */
    ship->reload = most(ship->reload, 0);
    return shots;
}

orr_uses flight_step(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const shape_set *shapes,
                     bounce_list *bounces) {
    move(ship, input, rules, shapes, bounces);
    ship->heading = turned(ship->heading, input, rules);
    return (orr_uses){.shots = work_gun(ship, input->fire, rules)};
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

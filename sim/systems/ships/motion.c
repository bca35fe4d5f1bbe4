#include "sim/systems/ships/motion.h"

#include <stdlib.h>

#include "base/memory.h"

#define STICK_MAX 127.0
#define AIM_STEPS 65536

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

void flight_step(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const shape_set *shapes,
                 bounce_list *bounces) {
    vec2 place = PLACE_OF(ship), velocity = thrusted(ship, input, rules);
    mover_move(rules, shapes, &place, &velocity, bounces);
    ship->heading = turned(ship->heading, input, rules);
    ship->x = place.x;
    ship->y = place.y;
    ship->vx = velocity.x;
    ship->vy = velocity.y;
}

/* ---- Without a world ---- */

struct orr_shapes {
    size_t count;
    shape items[];
};

orr_flight_rules orr_config_flight_rules(const orr_config *config) {
    double tick_rate = (double)config->world.tick_rate;
    return (orr_flight_rules){.revision = config->revision,
                              .dt = 1 / tick_rate,
                              .width = (double)config->world.width,
                              .height = (double)config->world.height,
                              .radius = config->ship.radius,
                              .restitution = config->ship.restitution,
                              .friction = config->ship.friction,
                              .thrust = config->ship.thrust,
                              .max_speed = config->ship.max_speed,
                              .turn_rate = config->ship.turn_rate,
                              .rest_speed = config->world.rest_speed,
                              .drag = power(config->ship.drag, 60 / tick_rate)};
}

orr_shapes *orr_shapes_create(const orr_entity *terrain, size_t count) {
    orr_shapes *shapes = mem_alloc(1, sizeof *shapes + count * sizeof(shape));
    shapes->count = count;
    for (size_t i = 0; i < count; i++) {
        const orr_entity *given = &terrain[i];
        orr_points verts = given->terrain.verts;
        shapes->items[i] = (shape){.id = given->id,
                                   .layer = given->terrain.layer,
                                   .x = given->x,
                                   .y = given->y,
                                   .radius = verts.count ? 0 : given->radius,
                                   .restitution = given->terrain.restitution,
                                   .friction = given->terrain.friction,
                                   .outline = {mem_copy(verts.items, verts.count, sizeof *verts.items), verts.count}};
        shape_derive(&shapes->items[i]);
    }
    return shapes;
}

void orr_shapes_destroy(orr_shapes *shapes) {
    for (size_t i = 0; shapes && i < shapes->count; i++) shape_free(&shapes->items[i]);
    free(shapes);
}

void orr_fly(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const orr_shapes *shapes) {
    bounce_list unwanted;
    flight_step(ship, input, rules, &(shape_set){shapes->items, shapes->count}, &unwanted);
}

#include "sim/systems/ships/ships.h"

#include "sim/flight/step.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/bodies.h"

orr_flight_rules body_flight_rules(const orr_config *config, const orr_body *body) {
    double tick_rate = (double)config->world.tick_rate;
    return (orr_flight_rules){.revision = config->revision,
                              .dt = 1 / tick_rate,
                              .width = (double)config->world.width,
                              .height = (double)config->world.height,
                              .radius = body->radius,
                              .restitution = body->restitution,
                              .friction = body->friction,
                              .thrust = body->thrust,
                              .max_speed = body->max_speed,
                              .turn_rate = body->turn_rate,
                              .rest_speed = config->world.rest_speed,
                              .drag = power(body->drag, 60 / tick_rate),
                              .move = body->move,
                              .solid = body->solid,
                              .grip = body->grip,
                              .mass = body->mass};
}

orr_flight_rules orr_config_flight_rules(const orr_config *config) {
    orr_body body;
    if (!orr_body_at(config, body_number(config, config->ship.body), &body)) orr_body_at(config, 0, &body);
    return body_flight_rules(config, &body);
}

bool orr_world_flight_rules(const orr_world *world, int64_t id, orr_flight_rules *rules) {
    const ship *ship = ship_find(world, id);
    if (!ship) return false;
    *rules = world->rates.bodies[ship->body_number].flight;
    set_arena(world, rules);
    return true;
}

/* Where there are no abilities it leaves most of the flight unwritten, which would cost as much as the step. */
static inline void load_flight(const orr_world *world, ship *ship, orr_flight *flight) {
#define KEPT(member) flight->member = ship->member;
#define GIVEN(member, value) flight->member = (value);
#define HELD(member)
#include "sim/flight/state.def"
    if (world->rates.bodies->flight.abilities) gear_load(world, ship, flight);
}

static void keep_flight(orr_world *world, ship *ship, const orr_flight *flight) {
#define KEPT(member) ship->member = flight->member;
#define GIVEN(member, value)
#define HELD(member)
#include "sim/flight/state.def"
    ship_set_place(world, ship, PLACE_OF(flight));
}

bool orr_world_flight(const orr_world *world, int64_t id, orr_flight *flight) {
    ship *ship = ship_find(world, id);
    if (!ship) return false;
    *flight = (orr_flight){0};
    load_flight(world, ship, flight);
    return true;
}

double ship_lean(const orr_world *world, const ship *ship) {
    const orr_flight_rules *rules = &world->rates.bodies[ship->body_number].flight;
    if (rules->move != ORR_GAIT_WALK) return 0;
    return flight_stride(0, ship->multipliers.speed * factors_of(world, ship->effects).speed, rules);
}

static void announce_bounce(orr_world *world, const ship *ship, const bounce *bounce) {
    if (bounce->approach - ship_lean(world, ship) < world->config->terrain.bounce_event_speed) return;
    vec2 touched = sub2(bounce->place, scale2(bounce->normal, ship->radius));
    orr_event *event = announce(world, ORR_EVENT_BOUNCE, ship->id, in_plane(touched));
    event->target = bounce->shape;
    event->strength = bounce->approach;
    event_set_normal(event, in_plane(bounce->normal));
}

static void use(orr_world *world, ship *ship, const orr_ability *ability, int64_t count) {
    vec2 heading = direction_of(ship->heading);
    ability_use(world, (bearer){ship}, ability, heading, scale2(heading, ability->bullet_speed), count);
}

static void fly(orr_world *world, const shape_set *shapes, ship *ship) {
    const body_rates *body = &world->rates.bodies[ship->body_number];
    orr_flight flight;
    load_flight(world, ship, &flight);
    bounce_list bounces;
    orr_uses used = flight_step(&flight, &ship->input, &body->flight, shapes, &bounces);
    keep_flight(world, ship, &flight);
    if (body->flight.abilities) gear_keep(world, ship, &flight, used);
    for (size_t i = 0; i < bounces.count; i++) announce_bounce(world, ship, &bounces.items[i]);
    for (int i = 0; i < used.shots; i++) use(world, ship, &body->gun, 0);
    for (unsigned left = used.buttons; left; left &= left - 1) {
        const orr_ability_state *button = &flight.buttons[__builtin_ctz(left)];
        use(world, ship, &world->rates.abilities[button->ability], button->uses);
    }
}

static void settle_all(orr_world *world) {
    FOR_EACH (ship, world->ships)
        ship_set_place(world, ship, terrain_settle_circle(world, PLACE_OF(ship), ship->radius));
    world->terrain.disturbed = false;
}

void ships_fly(orr_world *world) {
    if (world->terrain.disturbed) settle_all(world);
    for (size_t i = 0; i <= world->config->bodies.count; i++) set_arena(world, &world->rates.bodies[i].flight);
    shape_set shapes = terrain_shapes(&world->terrain);
    double longest_move = 0;
    FOR_EACH (ship, world->ships) {
        ship->from = PLACE3_OF(ship);
        if (!ship->alive) continue;
        if (ship->shield_end_tick > world->tick && (ship->input.fire || ship->input.move_x || ship->input.move_y))
            ship_cut_join_shield(world, ship);
        shapes.nearby = &ship->nearby;
        fly(world, &shapes, ship);
        longest_move = most(longest_move, most(fabs(ship->x - ship->from.x), fabs(ship->y - ship->from.y)));
    }
    world->ships.longest_move = longest_move;
}

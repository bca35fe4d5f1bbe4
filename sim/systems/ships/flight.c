#include "sim/systems/ships/ships.h"

#include "sim/flight/step.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/bullets.h"
#include "sim/systems/terrain/terrain.h"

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

static inline orr_flight flight_of(const orr_world *world, const ship *ship) {
    return (orr_flight){
#define KEPT(member) .member = ship->member,
#define GIVEN(member, value) .member = (value),
#define HELD(member)
#include "sim/flight/state.def"
    };
}

static void keep_flight(orr_world *world, ship *ship, const orr_flight *flight) {
#define KEPT(member) ship->member = flight->member;
#define GIVEN(member, value)
#define HELD(member)
#include "sim/flight/state.def"
    ship_set_place(world, ship, PLACE_OF(flight));
}

bool orr_world_flight(const orr_world *world, int64_t id, orr_flight *flight) {
    const ship *ship = ship_find(world, id);
    if (ship) *flight = flight_of(world, ship);
    return ship != NULL;
}

static void announce_bounce(orr_world *world, const ship *ship, const bounce *bounce) {
    if (bounce->approach < world->config->terrain.bounce_event_speed) return;
    vec2 touched = sub2(bounce->place, scale2(bounce->normal, world->config->ship.radius));
    orr_event *event = announce(world, ORR_EVENT_BOUNCE, ship->id, in_plane(touched));
    event->target = bounce->shape;
    event->strength = bounce->approach;
    event_set_normal(event, in_plane(bounce->normal));
}

static void shoot(orr_world *world, const ship *ship) {
    vec2 velocity = scale2(direction_of(ship->heading), world->config->ship.bullet_speed);
    bullets_fire(world, ship, in_plane(PLACE_OF(ship)), in_plane(velocity));
}

static void fly(orr_world *world, const orr_flight_rules *rules, const shape_set *shapes, ship *ship) {
    orr_flight flight = flight_of(world, ship);
    bounce_list bounces;
    orr_uses used = flight_step(&flight, &ship->input, rules, shapes, &bounces);
    keep_flight(world, ship, &flight);
    for (size_t i = 0; i < bounces.count; i++) announce_bounce(world, ship, &bounces.items[i]);
    for (int i = 0; i < used.shots; i++) shoot(world, ship);
}

/* A long shield is for a player who has yet to look up, and must not be something to fight behind. */
static void cut_join_shield(const orr_world *world, ship *ship) {
    if (world->config->ship.join_shield_s == 0 || !(ship->input.fire || ship->input.move_x || ship->input.move_y))
        return;
    ship->shield_end_tick =
        least_int(ship->shield_end_tick, world->tick + ticks_in(world, world->config->ship.shield_s));
}

static void settle_all(orr_world *world) {
    FOR_EACH (ship, world->ships) ship_set_place(world, ship, terrain_settle(world, PLACE_OF(ship)));
    world->terrain.disturbed = false;
}

void ships_fly(orr_world *world) {
    if (world->terrain.disturbed) settle_all(world);
    orr_flight_rules rules = terrain_flight_rules(world);
    shape_set shapes = terrain_shapes(&world->terrain, NULL);
    double longest_move = 0;
    FOR_EACH (ship, world->ships) {
        ship->from = PLACE3_OF(ship);
        if (!ship->alive) continue;
        if (ship->shield_end_tick > world->tick) cut_join_shield(world, ship);
        shapes.nearby = &ship->nearby;
        fly(world, &rules, &shapes, ship);
        longest_move = most(longest_move, most(fabs(ship->x - ship->from.x), fabs(ship->y - ship->from.y)));
    }
    world->ships.longest_move = longest_move;
}

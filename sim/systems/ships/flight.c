#include "sim/systems/ships/flight.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/bullets.h"
#include "sim/systems/ships/motion.h"
#include "sim/systems/terrain/placement.h"

#define SHOTS_PER_TICK_MAX 1000

static void announce_bounce(orr_world *world, const ship *ship, const bounce *bounce) {
    if (bounce->approach < world->config->terrain.bounce_event_speed) return;
    vec2 touched = sub2(bounce->place, scale2(bounce->normal, world->config->ship.radius));
    orr_event *event = announce(world, ORR_EVENT_BOUNCE, ship->id, in_plane(touched));
    event->target = bounce->shape;
    event->strength = bounce->approach;
    event_set_normal(event, in_plane(bounce->normal));
}

static void fly(orr_world *world, const orr_flight_rules *rules, ship *ship) {
    orr_flight flight = {ship->x, ship->y, ship->vx, ship->vy, ship->heading, ship->multipliers.speed};
    shape_set shapes = terrain_shapes(&world->terrain, &ship->nearby);
    bounce_list bounces;
    flight_step(&flight, &ship->input, rules, &shapes, &bounces);
    ship->vx = flight.vx;
    ship->vy = flight.vy;
    ship->heading = flight.heading;
    ship_set_place(world, ship, PLACE_OF(&flight));
    for (size_t i = 0; i < bounces.count; i++) announce_bounce(world, ship, &bounces.items[i]);
}

static void fire(orr_world *world, ship *ship) {
    double tick_rate = (double)world->config->world.tick_rate;
    double rate = ship_fire_rate(world, ship);
    /* Time spent with the trigger released is not saved up. */
    if (ship->reload > 0) ship->reload -= least(rate, SHOTS_PER_TICK_MAX * tick_rate);
    if (!ship->input.fire || rate == 0) {
        ship->reload = most(ship->reload, 0);
        return;
    }
    while (ship->reload <= 0) {
        vec2 velocity = scale2(direction_of(ship->heading), world->config->ship.bullet_speed);
        bullets_fire(world, ship, in_plane(PLACE_OF(ship)), in_plane(velocity));
        ship->reload += tick_rate;
    }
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
    double longest_move = 0;
    FOR_EACH (ship, world->ships) {
        ship->from = PLACE3_OF(ship);
        if (!ship->alive) continue;
        if (ship->shield_end_tick > world->tick) cut_join_shield(world, ship);
        fly(world, &rules, ship);
        fire(world, ship);
        longest_move = most(longest_move, most(fabs(ship->x - ship->from.x), fabs(ship->y - ship->from.y)));
    }
    world->ships.longest_move = longest_move;
}

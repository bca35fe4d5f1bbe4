#include "sim/systems/ships/ships.h"

#include "sim/state/events.h"
#include "sim/state/kind.h"
#include "sim/state/ships.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/systems/zones.h"

#define SPAWN_TRIES 64

static bool is_out_of_harm(const orr_world *world, vec2 place, double clearance) {
    const ring_pool *ring = &world->ring;
    orr_box room = box_around(place, clearance, clearance);
    bool in_band = ring->live > 0 && room.max_y >= ring->top && room.min_y <= ring->top + ring->height;
    return !in_band && asteroids_query(&world->asteroids, room, world->asteroids.pool.found) == 0;
}

/* Asks for less room the longer it looks, and in the end only to be outside terrain. */
static vec2 clear_spot(orr_world *world, const ship *ship) {
    vec2 place = {0, 0};
    for (int tries = 0; tries < SPAWN_TRIES; tries++) {
        place = zones_spawn_point(world, ship, terrain_bounds(world, ship->radius));
        double clearance = tries < SPAWN_TRIES / 2 ? world->config->ship.spawn_clearance : 0;
        if (is_out_of_harm(world, place, ship->radius + clearance) && terrain_has_room(world, place, ship->radius))
            return place;
    }
    return terrain_settle_circle(world, place, ship->radius);
}

static void spawn_at(orr_world *world, ship *ship, vec2 place) {
    ship_set_place(world, ship, place);
    ship->from = in_plane(place); /* It has crossed nothing on its way here. */
    ship->alive = true;
    ship->hp = ship_max_hp(world, ship);
    ship->respawn_tick = 0;
}

void ship_spawn(orr_world *world, ship *ship) {
    spawn_at(world, ship, clear_spot(world, ship));
}

void ship_respawn(orr_world *world, ship *ship, const vec2 *place, int64_t first_tick) {
    spawn_at(world, ship, place ? terrain_settle_circle(world, *place, ship->radius) : clear_spot(world, ship));
    ship->shield_end_tick = first_tick + ticks_in(world, world->config->ship.shield_s);
    ship->camera.follow = 0;
    announce(world, ORR_EVENT_RESPAWN, ship->id, in_plane(PLACE_OF(ship)));
}

void ship_kill(orr_world *world, ship *ship, orr_cause cause, int64_t killer, const char *ability) {
    ship->alive = false;
    ship->hp = ship->vx = ship->vy = ship->reload = 0;
    ship->deaths++;
    struct ship *victor = world->config->revision >= 3 ? ship_find(world, killer) : NULL;
    if (victor && victor != ship && (victor->team == 0 || victor->team != ship->team)) victor->kills++;
    ship->shield_end_tick = 0;
    ship->respawn_tick = world->tick + ticks_in(world, world->config->ship.respawn_s);

    orr_event *event = announce(world, ORR_EVENT_DEATH, ship->id, in_plane(PLACE_OF(ship)));
    event->cause = cause;
    event->other = killer;
    event_set_ability(world, event, ability);
    gear_ship_died(world, ship);
    CALL_KINDS(world, ship_died, world, ship);
}

void ship_damage(orr_world *world, ship *ship, double amount, orr_cause cause, int64_t killer, const char *ability) {
    ship->hp -= amount;
    if (ship->hp <= 0) ship_kill(world, ship, cause, killer, ability);
}

void ships_gain_levels(orr_world *world) {
    FOR_EACH (ship, world->ships) {
        while (ship->level < LEVEL_MAX && ship->xp - ship->spent_xp >= world->rates.level_costs[ship->level]) {
            ship->spent_xp += world->rates.level_costs[ship->level++];
            announce(world, ORR_EVENT_LEVEL_UP, ship->id, in_plane(PLACE_OF(ship)))->amount = ship->level;
        }
    }
}

void ships_respawn_due(orr_world *world) {
    if (!world->config->ship.auto_respawn) return;
    FOR_EACH (ship, world->ships) /* This tick's contacts are over, so the shield starts with the next. */
        if (!ship->alive && world->tick >= ship->respawn_tick) ship_respawn(world, ship, NULL, world->tick + 1);
}

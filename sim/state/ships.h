/* What every system needs to know about a ship. */
#pragma once

#include "sim/state/rows.h"

/* Where the ship of this id is, or would go. */
static inline size_t ship_slot_for(const ship_pool *ships, int64_t id) {
    if (id >= 1 && (size_t)id <= ships->pool.count && ships->rows[id - 1].id == id) return (size_t)id - 1;
    return pool_slot_for(&ships->pool, id);
}

/* NULL if there is none. */
static inline ship *ship_find(const orr_world *world, int64_t id) {
    size_t slot = ship_slot_for(&world->ships, id);
    return slot < world->ships.pool.count && world->ships.rows[slot].id == id ? &world->ships.rows[slot] : NULL;
}

static inline void ship_set_place(orr_world *world, ship *ship, vec2 place) {
    ship->x = place.x;
    ship->y = place.y;
    grid_place(&world->ships.grid, (size_t)(ship - world->ships.rows), place);
}

static inline bool any_ship_in(const orr_world *world, orr_box box) {
    return grid_query(&world->ships.grid, box, world->ships.pool.found) > 0;
}

static inline const orr_body *ship_body(const orr_world *world, const ship *ship) {
    return &world->rates.bodies[ship->body_number].type;
}

/* Whether rocks, roids and bullets can touch it. */
static inline bool ship_is_solid(const orr_world *world, const ship *ship) {
    return ship->alive && world->tick >= ship->shield_end_tick && !(ship->effects & world->rates.shields);
}

static inline double ship_level_factor(const orr_world *world, const ship *ship) {
    return 1 + world->config->ship.level_bonus * (double)ship->level;
}

static inline double ship_fire_rate(const orr_world *world, const ship *ship) {
    return ship_body(world, ship)->fire_rate * ship_level_factor(world, ship) * ship->multipliers.fire_rate;
}

static inline double ship_magnet_range(const orr_world *world, const ship *ship) {
    return world->config->orbs.magnet_range * ship_level_factor(world, ship) * ship->multipliers.magnet;
}

/* A long shield is for a player who has yet to look up, and must not be something to fight behind. */
static inline void ship_cut_join_shield(const orr_world *world, ship *ship) {
    if (world->config->ship.join_shield_s == 0 || ship->shield_end_tick <= world->tick) return;
    ship->shield_end_tick =
        least_int(ship->shield_end_tick, world->tick + ticks_in(world, world->config->ship.shield_s));
}

static inline void ship_gain_xp(ship *ship, int64_t xp) {
    ship->xp = least_int(ship->xp + xp, XP_MAX);
}

static inline double ship_max_hp(const orr_world *world, const ship *ship) {
    return ship->max_hp > 0 ? ship->max_hp : ship_body(world, ship)->hp;
}

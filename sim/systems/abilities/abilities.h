/* Bodies, abilities and effects in a world. What a ship does to itself is in sim/flight/. */
#pragma once

#include "sim/flight/abilities.h"
#include "sim/state/kind.h"
#include "sim/systems/abilities/holdings.h"

/* Of all that a ship or an actor bears. */
static inline effect_factors factors_of(const orr_world *world, uint32_t effects) {
    return __builtin_expect(effects, 0) ? effects_multiplied(effects, &world->rates.bodies[0].flight)
                                        : (effect_factors){1, 1, 1};
}

static inline const orr_ability *ability_of(const orr_world *world, const bullet *attack) {
    return &world->rates.abilities[attack->ability];
}

/* ---- gear.c: a ship's body and buttons, and its holdings as the step sees them ---- */

/* Works out a ship's body and abilities from their names. The ships need reindexing if its radius changes. */
void gear_equip(const orr_world *world, ship *ship);
void gear_load(const orr_world *world, ship *ship, orr_flight *flight);
void gear_keep(orr_world *world, ship *ship, const orr_flight *flight, orr_uses used);
void gear_ship_died(orr_world *world, ship *ship);
void gear_ship_left(orr_world *world, ship *ship);

/* ---- effects.c: what lasts for a time ---- */

/* Never shortens one. `giver` is a ship, or 0. At the limit of effects, a new one is lost. */
void effect_give(orr_world *world, bearer bearer, int64_t effect, double seconds, int64_t giver, const char *ability);
void effect_remove(orr_world *world, bearer bearer, int64_t effect);
/* Gives the actors that dash their velocity. */
void actors_dash(orr_world *world);

/* ---- use.c: what comes of a use ---- */

/* The first tick without a bullet that is fired now. */
int64_t bullet_expiry(const orr_world *world, double life_s);
/* What a base damage comes to in a ship's hands. `owner` may be NULL. */
double bullet_damage(const orr_world *world, const ship *owner, double damage);
/* `count` is its number among its user's uses. It does what the step does not: shots, a strike, and the user's effect.
 * The gun and an actor's volley are abilities too, of number 0. `aimed` is the velocity of a shot straight ahead. */
void ability_use(orr_world *world, bearer user, const orr_ability *ability, vec2 heading, vec2 aimed, int64_t count);
/* The same from outside a ship's step, with any dash. */
void ability_use_along(orr_world *world, bearer user, const orr_ability *ability, vec2 heading, int64_t count);

/* ---- shots.c: the bullets of named abilities ---- */

/* Adds a bullet, and its shot if it needs one. With the pool full, it is lost. */
void shots_add(orr_world *world, const bullet *bullet);
/* `cursor` starts at 0, and bullets must come in id order. */
static inline shot *shot_of(const orr_world *world, const bullet *bullet, size_t *cursor) {
    while (world->shots.rows[*cursor].id < bullet->id) ++*cursor;
    assert(*cursor < world->shots.pool.count && world->shots.rows[*cursor].id == bullet->id);
    return &world->shots.rows[*cursor];
}

bool shot_has_pierced(const shot *shot, orr_kind kind, int64_t id);
void shot_pierce(shot *shot, orr_kind kind, int64_t id);
/* After a rebound it may hit again all that it is clear of. */
void shot_rebound(const orr_world *world, shot *shot, const bullet *bullet);

void shots_home(orr_world *world);
/* Drops those whose bullets have gone. */
void shots_sweep(orr_world *world);
/* Gives each bullet its ability's number. */
bool shots_restored(orr_world *world, orr_error *error);
void shots_retuned(orr_world *world);

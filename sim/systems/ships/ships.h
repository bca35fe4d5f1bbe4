/* Ships, from joining to leaving. */
#pragma once

#include "sim/state/world.h"

/* ---- roster.c: who is in the world ---- */

bool ships_restored(orr_world *world, orr_error *error);
void ships_new_round(orr_world *world);

/* The command names a free id, and there is room. */
void ship_join(orr_world *world, const orr_command *join);
void ship_leave(orr_world *world, ship *leaver);

/* ---- ids.c: which id a new ship gets ---- */

/* A game may hold a leaver's id in a timer or a table, so it must not pass to a newcomer. */

bool ship_ids_restored(const orr_world *world, orr_error *error);
/* The lowest id that no ship has or has had. If there is none, it first forgets those of the ships that have left. */
int64_t ship_ids_unused(orr_world *world);
void ship_ids_retire(orr_world *world, int64_t id);

/* ---- life.c: spawning, damage, death and levels ---- */

/* Puts a ship at a clear spot, at rest and whole. */
void ship_spawn(orr_world *world, ship *ship);
/* Brings a dead ship back near `place`, or for NULL at a clear spot, with a shield from `first_tick`. */
void ship_respawn(orr_world *world, ship *ship, const vec2 *place, int64_t first_tick);
/* Every death goes through here. `killer` is a ship, or 0, and `ability` is a name, or NULL. */
void ship_kill(orr_world *world, ship *ship, orr_cause cause, int64_t killer, const char *ability);
void ship_damage(orr_world *world, ship *ship, double amount, orr_cause cause, int64_t killer, const char *ability);

static inline void ship_knock(ship *ship, vec2 velocity) {
    ship->vx = clamp(ship->vx + velocity.x, -SPEED_MAX, SPEED_MAX);
    ship->vy = clamp(ship->vy + velocity.y, -SPEED_MAX, SPEED_MAX);
}

void ships_gain_levels(orr_world *world);
void ships_respawn_due(orr_world *world);

/* ---- flight.c: each ship's step, and what comes of it ---- */

/* With no arena, abilities or effects. */
orr_flight_rules body_flight_rules(const orr_config *config, const orr_body *body);
void ships_fly(orr_world *world);
/* The approach that a walker makes in every tick of leaning on something, which is worth no event. */
double ship_lean(const orr_world *world, const ship *ship);

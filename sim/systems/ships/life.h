/* A ship's life: spawning, damage, death and levels. */
#pragma once

#include "sim/state/world.h"

/* Puts a ship at a clear spot, at rest and whole. */
void ship_spawn(orr_world *world, ship *ship);
/* Brings a dead ship back near `place`, or for NULL at a clear spot, with a shield from `first_tick`. */
void ship_respawn(orr_world *world, ship *ship, const vec2 *place, int64_t first_tick);
/* Every death goes through here. `killer` is a ship, or 0. */
void ship_kill(orr_world *world, ship *ship, orr_cause cause, int64_t killer);
void ship_damage(orr_world *world, ship *ship, double amount, orr_cause cause, int64_t killer);

void ships_gain_levels(orr_world *world);
void ships_respawn_due(orr_world *world);

/* The harm that actors do and take, other than by being shot. */
#pragma once

#include "sim/state/world.h"

typedef __typeof__((orr_command){0}.blast) blast_spec;

/* Fires a volley at a ship, if the actor has reloaded and the ship is in range. */
void actor_fire_at(orr_world *world, actor *actor, const ship *ship);
/* Ship by ship, every actor that its path meets. */
void actors_touch_ships(orr_world *world);
/* Damages the actors and then the ships that a circle touches. `owner` may be NULL. */
void blast(orr_world *world, const blast_spec *spec, const ship *owner, int64_t team);

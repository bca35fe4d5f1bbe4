/* Firing. */
#pragma once

#include "sim/state/world.h"

/* `owner` may be NULL. Returns the new id, or 0 if the pool is full. */
int64_t bullets_fire(orr_world *world, const ship *owner, vec3 place, vec3 velocity);

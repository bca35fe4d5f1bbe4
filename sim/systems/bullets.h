/* Firing. */
#pragma once

#include "sim/state/world.h"

/* The first tick without a bullet that is fired now. */
int64_t bullet_expiry(const orr_world *world, double life_s);
/* A ship's bullet, not yet in the world. `owner` may be NULL. */
bullet bullet_new(const orr_world *world, const ship *owner, vec3 place, vec3 velocity);
/* Adds one. Returns the new id, or 0 if the pool is full. */
int64_t bullets_fire(orr_world *world, const ship *owner, vec3 place, vec3 velocity);

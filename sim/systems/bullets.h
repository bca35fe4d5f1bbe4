/* Firing. */
#pragma once

#include "sim/state/world.h"

/* The first tick without a bullet that is fired now. */
int64_t bullet_expiry(const orr_world *world, double life_s);
/* What a base damage comes to in a ship's hands. `owner` may be NULL. */
double bullet_damage(const orr_world *world, const ship *owner, double damage);

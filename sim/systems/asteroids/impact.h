/* What bullets and ships do to a rock. */
#pragma once

#include "sim/state/world.h"

/* Pushes, spins and chips a rock, and drops its orbs. If that breaks it, another takes its slot. */
void asteroid_take_hit(orr_world *world, size_t slot, const bullet *bullet, vec3 point, vec3 normal);

void asteroid_ripple(orr_world *world, size_t slot, vec3 normal, double amplitude);
/* Those that still show. */
size_t asteroid_live_ripples(const orr_world *world, size_t slot, const orr_ripple **ripples);

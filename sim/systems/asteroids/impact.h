/* What bullets and ships do to a rock. */
#pragma once

#include "sim/base/sweep.h"
#include "sim/state/world.h"

/* When a path over this tick first touches the rock's box, grown by `growth` on every side; or NEVER. */
double asteroid_sweep(const asteroid_pool *rocks, size_t slot, vec3 from, vec3 to, double growth);

typedef struct rock_touch {
    double time; /* NEVER if there is none. */
    size_t slot;
} rock_touch;

/* The same over all rocks. A tie goes to the lowest id. */
rock_touch asteroids_first_on_path(const asteroid_pool *rocks, vec3 from, vec3 to, double growth);
/* Where its centre was at a time within this tick. */
vec3 asteroid_centre_at(const asteroid_pool *rocks, size_t slot, double time);

/* Pushes, spins and chips a rock, and drops its orbs. If that breaks it, another takes its slot. */
void asteroid_take_hit(orr_world *world, size_t slot, const bullet *bullet, vec3 point, vec3 normal);

void asteroid_ripple(orr_world *world, size_t slot, vec3 normal, double amplitude);
/* Those that still show. */
size_t asteroid_live_ripples(const orr_world *world, size_t slot, const orr_ripple **ripples);

/* Which rock a path over this tick touches first. */
#pragma once

#include "sim/state/world.h"
#include "sim/support/sweep.h"
#include "sim/systems/asteroids/ram.h"

/* When the path first touches the rock's box, grown by `growth` on every side; or NEVER. */
double asteroid_sweep(const asteroid_pool *rocks, size_t slot, vec3 from, vec3 to, double growth);
/* Where its centre was at a time within this tick. */
vec3 asteroid_centre_at(const asteroid_pool *rocks, size_t slot, double time);

typedef struct rock_touch {
    double time; /* NEVER if there is none. */
    size_t slot;
} rock_touch;

/* The same over all rocks. Against any solid but the box, it is for a sphere of that radius. A tie goes to the lowest
 * id. */
rock_touch asteroids_first_on_path(const asteroid_pool *rocks, vec3 from, vec3 to, double growth, rock_solid solid);

#define VOLLEY_MAX 64

/* The first rock on a bullet's path, as the rocks stood before its volley struck. */
typedef struct rock_forecast {
    rock_touch touch;
    int64_t id, hits; /* The rock's, to tell whether it has changed since. */
} rock_forecast;

/* Searches for up to VOLLEY_MAX bullets together, in long loops that the processor predicts. */
void asteroids_forecast(const asteroid_pool *rocks, const bullet *volley, size_t count, rock_forecast *forecasts);
/* The first rock on the bullet's path now. */
rock_touch asteroids_confirm(const asteroid_pool *rocks, const bullet *bullet, const rock_forecast *forecast);

/* When a sphere first touches a rock that is more than a box. Paths are in the rock's own frame. */
#pragma once

#include "base/vector.h"

typedef enum rock_solid {
    ROCK_BOX,
    ROCK_ROUNDED, /* |x/hx|³ + |y/hy|³ + |z/hz|³ ≤ 1, which revision 2 takes for the drawn rock. */
    ROCK_DRAWN,   /* That of orr_rock_mesh. */
} rock_solid;

typedef struct sphere_path {
    vec3 from, to;
    double radius;
    double earliest; /* It touches nothing before this time. */
} sphere_path;

/* Each gives NEVER if it does not. */
double ram_rounded(vec3 half, const sphere_path *path);
double ram_drawn(vec3 half, int64_t id, const sphere_path *path);

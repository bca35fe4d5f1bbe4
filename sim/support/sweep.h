/* When a straight path first touches a solid centred on the origin. Time runs from 0 at `from` to 1 at `to`. */
#pragma once

#include "base/vector.h"

/* Later than any touch, so the first of several is simply the least. */
#define NEVER 2.0

typedef struct interval {
    double enter, leave;
} interval;

/* Narrows `during` to the times at which the path is within `half` of zero on one axis. False if none are left. */
static inline bool clip_to_slab(interval *during, double from, double to, double half) {
    double travel = to - from, one_face = (half - from) / travel, other_face = (-half - from) / travel;
    during->enter = travel == 0 ? during->enter : most(least(one_face, other_face), during->enter);
    during->leave = travel == 0 ? during->leave : least(most(one_face, other_face), during->leave);
    return (during->enter <= during->leave) & ((travel != 0) | (fabs(from) <= half));
}

static inline bool stays_outside_slab(double from, double to, double half) {
    return most(least(from, to), -most(from, to)) > half;
}

/* Has no branch, so that a loop around it vectorises. */
static inline double sweep_box_during(interval during, vec3 from, vec3 to, vec3 half) {
    clip_to_slab(&during, from.x, to.x, half.x);
    clip_to_slab(&during, from.y, to.y, half.y);
    clip_to_slab(&during, from.z, to.z, half.z);
    double time = during.enter <= during.leave ? during.enter : NEVER;
    time = stays_outside_slab(from.x, to.x, half.x) ? NEVER : time;
    time = stays_outside_slab(from.y, to.y, half.y) ? NEVER : time;
    return stays_outside_slab(from.z, to.z, half.z) ? NEVER : time;
}

static inline double sweep_box(vec3 from, vec3 to, vec3 half) {
    return sweep_box_during((interval){0, 1}, from, to, half);
}

static inline double sweep_sphere(vec3 from, vec3 to, double radius) {
    if (dot3(from, from) <= radius * radius) return 0;
    vec3 path = sub3(to, from);
    double closing = -dot3(from, path), length_squared = dot3(path, path);
    if (closing <= 0 || length_squared == 0) return NEVER;

    /* Working back from the closest approach keeps its precision on a long path; the discriminant would not. */
    double closest = closing / length_squared;
    vec3 miss = add3(from, scale3(path, closest));
    double depth_squared = radius * radius - dot3(miss, miss);
    if (depth_squared < 0) return NEVER;
    double time = most(0, closest - sqrt(depth_squared / length_squared));
    return time <= 1 ? time : NEVER;
}

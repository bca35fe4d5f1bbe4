/* Convex hulls in one canonical form: on a lattice of 1/256, lowest (x, y) first, turning the positive way, and with
 * no three points in line. On that lattice every cross product is exact, so Chipmunk's answer is the same with or
 * without fused multiply-adds. */
#pragma once

#include "base/vector.h"
#include "sim/tables/limits.h"

/* Returns how many points the hull has: 0 if it has no area. */
size_t hull_build(orr_points points, vec2 hull[VERTS_MAX]);
bool hull_is_canonical(orr_points hull);

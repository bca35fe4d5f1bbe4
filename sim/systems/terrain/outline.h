/* Simple polygons, concave or not, in the canonical form of a hull: on its lattice, where every cross product is exact,
 * lowest (x, y) first, turning the positive way overall, and with no point that lies in line with its neighbours. */
#pragma once

#include "base/vector.h"
#include "sim/tables/limits.h"

/* Returns how many corners it has; or 0, with the cause, if it has no area or meets itself. */
size_t outline_build(orr_points points, vec2 corners[VERTS_MAX], orr_error *error);
bool outline_is_canonical(orr_points outline);

/* The corners of terrain, in the form that state holds them. */
#pragma once

#include "base/vector.h"
#include "sim/tables/limits.h"

/* ---- hull.c ---- */

/* Convex hulls in one canonical form: on a lattice of 1/256, lowest (x, y) first, turning the positive way, and with no
 * three points in line. On that lattice every cross product is exact, so Chipmunk's answer is the same with or without
 * fused multiply-adds. */

static inline double lattice_snap(double coordinate) {
    return (double)round_int(coordinate * 256) / 256;
}

static inline vec2 lattice_point(vec2 point) {
    return (vec2){lattice_snap(point.x), lattice_snap(point.y)};
}

static inline double lattice_turn(vec2 a, vec2 b, vec2 c) {
    return cross2(sub2(b, a), sub2(c, b));
}

static inline bool lattice_sorts_before(vec2 a, vec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

/* Returns how many points the hull has: 0 if it has no area. */
size_t hull_build(orr_points points, vec2 hull[VERTS_MAX]);
bool hull_is_canonical(orr_points hull);
/* Whether the hull leaves a point inside itself by more than rounding explains, and which is the first. */
bool hull_fills(orr_points points, vec2 *dent);

/* ---- outline.c ---- */

/* Simple polygons, concave or not, in the canonical form of a hull: on its lattice, where every cross product is exact,
 * lowest (x, y) first, turning the positive way overall, and with no point that lies in line with its neighbours. */

/* Returns how many corners it has; or 0, with the cause, if it has no area or meets itself. */
size_t outline_build(orr_points points, vec2 corners[VERTS_MAX], orr_error *error);
bool outline_is_canonical(orr_points outline);

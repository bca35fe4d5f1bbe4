#include "sim/systems/terrain/hull.h"

#include <chipmunk/chipmunk.h>

static double snapped(double coordinate) {
    return (double)round_int(coordinate * 256) / 256;
}

static double turn(vec2 a, vec2 b, vec2 c) {
    return cross2(sub2(b, a), sub2(c, b));
}

static bool sorts_before(vec2 a, vec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static vec2 point_of(cpVect vector) {
    return (vec2){vector.x, vector.y};
}

/* Drops the points at which the outline does not turn. */
static size_t keep_corners(const cpVect *outline, size_t count, vec2 *corners) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        vec2 before = kept ? corners[kept - 1] : point_of(outline[count - 1]), here = point_of(outline[i]);
        if (turn(before, here, point_of(outline[(i + 1) % count])) != 0) corners[kept++] = here;
    }
    return kept;
}

size_t hull_build(orr_points points, vec2 hull[VERTS_MAX]) {
    cpVect lattice[VERTS_MAX], outline[VERTS_MAX];
    for (size_t i = 0; i < points.count; i++) lattice[i] = cpv(snapped(points.items[i].x), snapped(points.items[i].y));
    size_t count = (size_t)cpConvexHull((int)points.count, lattice, outline, NULL, 0);

    vec2 corners[VERTS_MAX];
    count = keep_corners(outline, count, corners);
    if (count < 3) return 0;

    size_t first = 0, step = turn(corners[0], corners[1], corners[2]) > 0 ? 1 : count - 1;
    for (size_t i = 1; i < count; i++)
        if (sorts_before(corners[i], corners[first])) first = i;
    for (size_t i = 0; i < count; i++) hull[i] = corners[(first + i * step) % count];
    return count;
}

bool hull_is_canonical(orr_points hull) {
    const vec2 *points = hull.items;
    for (size_t i = 0; i < hull.count; i++) {
        vec2 here = points[i], next = points[(i + 1) % hull.count];
        if (here.x != snapped(here.x) || here.y != snapped(here.y)) return false;
        if (i > 0 && !sorts_before(points[0], here)) return false;
        if (turn(here, next, points[(i + 2) % hull.count]) <= 0) return false;
        /* A star turns the same way at every point too, but does not fan out from its first. */
        if (i > 0 && i + 1 < hull.count && turn(points[0], here, next) <= 0) return false;
    }
    return hull.count >= 3;
}

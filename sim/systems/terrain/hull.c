#include "sim/systems/terrain/polygons.h"

#include <chipmunk/chipmunk.h>

#define DENT_MIN (1.0 / 64)

static vec2 point_of(cpVect vector) {
    return (vec2){vector.x, vector.y};
}

/* Drops the points at which the outline does not turn. */
static size_t keep_corners(const cpVect *outline, size_t count, vec2 *corners) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        vec2 before = kept ? corners[kept - 1] : point_of(outline[count - 1]), here = point_of(outline[i]);
        if (lattice_turn(before, here, point_of(outline[(i + 1) % count])) != 0) corners[kept++] = here;
    }
    return kept;
}

size_t hull_build(orr_points points, vec2 hull[VERTS_MAX]) {
    cpVect lattice[VERTS_MAX], outline[VERTS_MAX];
    for (size_t i = 0; i < points.count; i++)
        lattice[i] = cpv(lattice_snap(points.items[i].x), lattice_snap(points.items[i].y));
    size_t count = (size_t)cpConvexHull((int)points.count, lattice, outline, NULL, 0);

    vec2 corners[VERTS_MAX];
    count = keep_corners(outline, count, corners);
    if (count < 3) return 0;

    size_t first = 0, step = lattice_turn(corners[0], corners[1], corners[2]) > 0 ? 1 : count - 1;
    for (size_t i = 1; i < count; i++)
        if (lattice_sorts_before(corners[i], corners[first])) first = i;
    for (size_t i = 0; i < count; i++) hull[i] = corners[(first + i * step) % count];
    return count;
}

bool hull_is_canonical(orr_points hull) {
    const vec2 *points = hull.items;
    for (size_t i = 0; i < hull.count; i++) {
        vec2 here = points[i], next = points[(i + 1) % hull.count];
        if (here.x != lattice_snap(here.x) || here.y != lattice_snap(here.y)) return false;
        if (i > 0 && !lattice_sorts_before(points[0], here)) return false;
        if (lattice_turn(here, next, points[(i + 2) % hull.count]) <= 0) return false;
        /* A star turns the same way at every point too, but does not fan out from its first. */
        if (i > 0 && i + 1 < hull.count && lattice_turn(points[0], here, next) <= 0) return false;
    }
    return hull.count >= 3;
}

bool hull_fills(orr_points points, vec2 *dent) {
    vec2 hull[VERTS_MAX];
    size_t count = points.count > 3 && points.count <= VERTS_MAX ? hull_build(points, hull) : 0;
    for (size_t i = 0; count > 0 && i < points.count; i++) {
        *dent = points.items[i];
        bool inside = true;
        for (size_t j = 0; inside && j < count; j++)
            inside = cross2(unit2(sub2(hull[(j + 1) % count], hull[j])), sub2(*dent, hull[j])) > DENT_MIN;
        if (inside) return true;
    }
    return false;
}

#include "sim/systems/terrain/polygons.h"

#include "sim/support/refusal.h"

static bool same_point(vec2 a, vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static int side(vec2 from, vec2 to, vec2 point) {
    double turn = lattice_turn(from, to, point);
    return (turn > 0) - (turn < 0);
}

static bool segments_meet(vec2 a, vec2 b, vec2 c, vec2 d) {
    return boxes_touch(box_spanning(a, b), box_spanning(c, d)) && side(a, b, c) * side(a, b, d) <= 0 &&
           side(c, d, a) * side(c, d, b) <= 0;
}

/* Drops repeats, such as a last point that closes the outline. */
static size_t snap_distinct(orr_points points, vec2 *snapped) {
    size_t count = 0;
    for (size_t i = 0; i < points.count; i++) {
        vec2 point = lattice_point(points.items[i]);
        if (count == 0 || !same_point(point, snapped[count - 1])) snapped[count++] = point;
    }
    return count > 1 && same_point(snapped[0], snapped[count - 1]) ? count - 1 : count;
}

static bool check_simple(const vec2 *corners, size_t count, orr_error *error) {
    for (size_t i = 0; i < count; i++) {
        vec2 a = corners[i], b = corners[(i + 1) % count];
        for (size_t j = i + 2; j < count - (i == 0); j++) {
            vec2 c = corners[j], d = corners[(j + 1) % count];
            if (segments_meet(a, b, c, d))
                return REFUSE(error, "outline",
                              "outline crosses or touches itself: the edge from (%g, %g) to (%g, %g) meets the edge "
                              "from (%g, %g) to (%g, %g)",
                              a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
        }
    }
    return true;
}

size_t outline_build(orr_points points, vec2 corners[VERTS_MAX], orr_error *error) {
    vec2 given[VERTS_MAX], kept[VERTS_MAX];
    size_t distinct = snap_distinct(points, given), count = 0, first = 0;
    const vec2 *spike = NULL;
    for (size_t i = 0; i < distinct; i++) {
        vec2 before = given[(i + distinct - 1) % distinct], here = given[i], after = given[(i + 1) % distinct];
        if (side(before, here, after) != 0)
            kept[count++] = here;
        else if (dot2(sub2(here, before), sub2(after, here)) < 0)
            spike = &given[i];
    }
    if (count == 0) return REFUSE(error, "outline", "outline has no area; give 3 or more points that are not in line");
    if (spike) return REFUSE(error, "outline", "outline doubles back on itself at (%g, %g)", spike->x, spike->y);
    if (!check_simple(kept, count, error)) return 0;

    for (size_t i = 1; i < count; i++)
        if (lattice_sorts_before(kept[i], kept[first])) first = i;
    /* The lowest corner is on the hull, so it turns the way that the whole outline does. */
    size_t step = side(kept[(first + count - 1) % count], kept[first], kept[(first + 1) % count]) > 0 ? 1 : count - 1;
    for (size_t i = 0; i < count; i++) corners[i] = kept[(first + i * step) % count];
    return count;
}

bool outline_is_canonical(orr_points outline) {
    vec2 corners[VERTS_MAX];
    size_t count = outline_build(outline, corners, NULL);
    for (size_t i = 0; i < count; i++)
        if (!same_point(corners[i], outline.items[i])) return false;
    return count == outline.count;
}

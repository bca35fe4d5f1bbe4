#include "sim/flight/shape.h"

#include <stdlib.h>

#include "base/memory.h"

/* Sliding along a surface, rounding makes a ship seem to approach it. That is no hit, until it adds up to a dent. */
#define APPROACH_MIN 1e-6
#define DENT_MAX (1.0 / 64)
/* A traced point has this radius, so that rounding cannot let it slip along a seam. */
#define TRACE_RADIUS (1.0 / 1048576)

static orr_points wall_corners(const shape *wall) {
    vec2 corners[] = {{-wall->hx, -wall->hy}, {wall->hx, -wall->hy}, {wall->hx, wall->hy}, {-wall->hx, wall->hy}};
    return (orr_points){mem_copy(corners, COUNT_OF(corners), sizeof *corners), COUNT_OF(corners)};
}

/* An outline's corners are on a lattice, where every cross product is exact. */
static bool is_concave(orr_points outline) {
    const vec2 *corners = outline.items;
    for (size_t i = 0; i < outline.count; i++) {
        vec2 from = corners[i], to = corners[(i + 1) % outline.count], next = corners[(i + 2) % outline.count];
        if (cross2(sub2(to, from), sub2(next, to)) < 0) return true;
    }
    return false;
}

void shape_derive(shape *shape) {
    shape->corners = shape->hx > 0 ? wall_corners(shape) : shape->outline.count ? shape->outline : shape->verts;
    shape->concave = is_concave(shape->outline);
    size_t count = shape->corners.count;
    shape->edges = mem_alloc(count, sizeof *shape->edges);
    shape->bounds = box_around(PLACE_OF(shape), shape->radius, shape->radius);
    for (size_t i = 0; i < count; i++) {
        vec2 start = shape->corners.items[i], span = sub2(shape->corners.items[(i + 1) % count], start);
        vec2 along = unit2(span);
        shape->edges[i] = (edge){along, length2(span)};
        orr_box corner = box_around(add2(PLACE_OF(shape), start), 0, 0);
        shape->bounds = i == 0 ? corner : box_joined(shape->bounds, corner);
    }
}

void shape_free(shape *shape) {
    if (shape->hx > 0) free((void *)shape->corners.items);
    free((void *)shape->outline.items);
    free((void *)shape->verts.items);
    free(shape->edges);
}

static bool is_heading_in(double approach, double gap) {
    return approach > (gap < -DENT_MAX ? 0 : APPROACH_MIN);
}

/* `from` is relative to the corner, or to the centre of a ball. */
static void sweep_corner(contact *first, vec2 from, vec2 move, double radius) {
    if (dot2(from, move) >= 0) return;
    double time = sweep_sphere(in_plane(from), in_plane(add2(from, move)), radius);
    if (time >= first->time) return;
    vec2 touching = add2(from, scale2(move, time)), normal = unit2(touching);
    if (is_heading_in(-dot2(normal, move), length2(touching) - radius)) *first = (contact){time, normal};
}

/* `from` is relative to the start of the edge. */
static void sweep_edge(contact *first, const edge *edge, vec2 from, vec2 move, double radius) {
    double gap = dot2(edge_outward(edge), from) - radius, approach = -dot2(edge_outward(edge), move);
    if (gap > approach || gap < -radius || !is_heading_in(approach, gap)) return;
    double time = most(gap, 0) / approach;
    double along = dot2(edge->along, add2(from, scale2(move, time)));
    if (time < first->time && along >= 0 && along <= edge->length) *first = (contact){time, edge_outward(edge)};
}

contact shape_sweep(const shape *shape, vec2 from, vec2 move, double radius) {
    contact first = {.time = NEVER};
    vec2 local = sub2(from, PLACE_OF(shape));
    const vec2 *corners = shape->corners.items;
    size_t count = shape->corners.count;
    if (count == 0) sweep_corner(&first, local, move, radius + shape->radius);

    /* Most near misses stay wholly outside one edge. */
    for (size_t i = 0; i < count && !shape->concave; i++) {
        double gap = dot2(edge_outward(&shape->edges[i]), sub2(local, corners[i])) - radius;
        if (gap > 0 && gap + dot2(edge_outward(&shape->edges[i]), move) > 0) return first;
    }
    for (size_t i = 0; i < count; i++) sweep_edge(&first, &shape->edges[i], sub2(local, corners[i]), move, radius);
    for (size_t i = 0; i < count; i++) sweep_corner(&first, sub2(local, corners[i]), move, radius);
    return first;
}

/* By counting the edges that cross the ray to the right. */
static bool encloses(orr_points corners, vec2 point) {
    bool inside = false;
    for (size_t i = 0; i < corners.count; i++) {
        vec2 a = sub2(corners.items[i], point), b = sub2(corners.items[(i + 1) % corners.count], point);
        inside ^= (a.y > 0) != (b.y > 0) && (cross2(a, b) > 0) == (b.y > 0);
    }
    return inside;
}

separation shape_separation(const shape *shape, vec2 point) {
    vec2 local = sub2(point, PLACE_OF(shape));
    if (shape->corners.count == 0) {
        double distance = length2(local);
        return (separation){distance - shape->radius, distance > 0 ? unit2(local) : (vec2){1, 0}};
    }
    separation face = {.distance = -INFINITY};
    vec2 from_nearest = {INFINITY, 0}, nearest_outward = {0, 0};
    for (size_t i = 0; i < shape->corners.count; i++) {
        const edge *edge = &shape->edges[i];
        vec2 from_start = sub2(local, shape->corners.items[i]);
        double height = dot2(edge_outward(edge), from_start);
        if (height > face.distance) face = (separation){height, edge_outward(edge)};
        vec2 away = sub2(from_start, scale2(edge->along, clamp(dot2(edge->along, from_start), 0, edge->length)));
        if (dot2(away, away) >= dot2(from_nearest, from_nearest)) continue;
        from_nearest = away;
        nearest_outward = edge_outward(edge);
    }
    separation outside = {length2(from_nearest), unit2(from_nearest)};
    if (!shape->concave) return face.distance <= 0 ? face : outside;
    if (outside.distance < TRACE_RADIUS) return (separation){0, nearest_outward};
    return encloses(shape->corners, local) ? (separation){-outside.distance, scale2(outside.outward, -1)} : outside;
}

contact shape_trace(const shape *shape, vec2 from, vec2 move) {
    if (box_holds(shape->bounds, from)) {
        separation start = shape_separation(shape, from);
        if (start.distance < 0) return (contact){0, start.outward};
    }
    return shape_sweep(shape, from, move, TRACE_RADIUS);
}

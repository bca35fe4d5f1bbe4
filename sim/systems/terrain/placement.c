/* The nearest free spot is sought through each face of the shape that the circle is deepest in, and then on ever wider
 * rings. A spot that only its rim spoils is pushed clear and tried again, which finds the corners of rooms and the gaps
 * that are exactly as wide as the circle.
 *
 * A spot must be on the circle's own side of every wall, which means in sight of a viewpoint. That is its centre,
 * unless the centre is inside a wall or sees no spot. Then it is the nearest spot that is clear of all walls, so that a
 * heap of tiles acts as one wall would. If that sees no spot either, any spot is better than staying buried.
 *
 * Revision 1 pushes no spot clear, always looks from the centre, and may leave a wall only by its own nearer side. */
#include "sim/systems/terrain/terrain.h"

#define RING_DIRECTIONS 32
#define RING_STEP_MIN 4.0
#define RING_GROWTH 1.08
#define DEPTH_MARGIN 1.0 /* Far more than rounding, and than the skin of a concave shape. */

#define PUSHES_MAX 4
#define BLOCKERS_MAX 32

typedef struct search {
    const orr_world *world;
    double radius;
    orr_box bounds;
    bool walls_only;       /* Whether other shapes count as free space. */
    const vec2 *viewpoint; /* NULL if a spot may lie beyond a wall. */
    vec2 start, best;
    double best_distance; /* Infinite until a spot is found. */
    /* The shapes that ruled out the latest spots. In a heap of terrain, they spare most searches of it. */
    const shape *blockers[BLOCKERS_MAX];
    size_t blockers_met;
    double depth; /* Of the spot that was last found blocked, in its blocker. */
} search;

static bool is_revision_1(const search *search) {
    return search->world->config->revision < 2;
}

static bool counts(const search *search, const shape *shape) {
    return !search->walls_only || shape->layer == ORR_WALL;
}

/* The nearest shape to `place`, or the one that it is deepest in, if its distance is under `limit`. */
static const shape *deepest(const search *search, vec2 place, double limit) {
    const terrain_pool *terrain = &search->world->terrain;
    const shape *found = NULL;
    size_t count = terrain_query(terrain, box_around(place, search->radius, search->radius), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        if (!counts(search, shape)) continue;
        double distance = shape_separation(shape, place).distance;
        if (distance < limit || (found && distance == limit && shape->id < found->id)) {
            limit = distance;
            found = shape;
        }
    }
    return found;
}

static bool is_within(search *search, const shape *shape, vec2 place, double limit) {
    if (!boxes_touch(box_around(place, search->radius, search->radius), shape->bounds) || !counts(search, shape))
        return false;
    search->depth = -shape_separation(shape, place).distance;
    return -search->depth < limit;
}

/* Whether any shape is nearer than `limit`. Which one it finds depends on the index, so that may decide nothing. */
static bool any_within(search *search, vec2 place, double limit) {
    for (size_t i = 0; i < BLOCKERS_MAX && search->blockers[i]; i++)
        if (is_within(search, search->blockers[i], place, limit)) return true;
    const terrain_pool *terrain = &search->world->terrain;
    size_t count = terrain_query(terrain, box_around(place, search->radius, search->radius), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        if (!is_within(search, shape, place, limit)) continue;
        search->blockers[search->blockers_met++ % BLOCKERS_MAX] = shape;
        return true;
    }
    return false;
}

bool terrain_has_room(const orr_world *world, vec2 place, double radius) {
    search search = {world, radius};
    return !any_within(&search, place, search.radius - 2 * CONTACT_GAP);
}

/* From inside a wall, one's own side is the near side of its centre line. */
static bool crosses_box(const shape *wall, vec2 from, vec2 to) {
    vec2 start = sub2(from, PLACE_OF(wall)), end = sub2(to, PLACE_OF(wall));
    if (fabs(start.x) > wall->hx || fabs(start.y) > wall->hy)
        return sweep_box(in_plane(start), in_plane(end), (vec3){wall->hx, wall->hy, 1}) != NEVER;
    return wall->hx <= wall->hy ? start.x * end.x < 0 : start.y * end.y < 0;
}

static bool crosses_a_wall(const terrain_pool *terrain, vec2 from, vec2 to) {
    size_t count = terrain_query(terrain, box_spanning(from, to), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        if (shape->layer != ORR_WALL) continue;
        if (shape->hx > 0 ? crosses_box(shape, from, to) : shape_trace(shape, from, sub2(to, from)).time != NEVER)
            return true;
    }
    return false;
}

/* Takes a spot that is clear to `room` and nearer than the best by more than `gain`. False if it is not clear. */
static bool offer(search *search, vec2 spot, double room, double gain) {
    double distance = length2(sub2(spot, search->start));
    if (distance + gain >= search->best_distance) return true;
    if (any_within(search, spot, room)) return false;
    if (search->viewpoint && crosses_a_wall(&search->world->terrain, *search->viewpoint, spot)) return true;
    search->best = spot;
    search->best_distance = distance;
    return true;
}

static void try_pushing_clear(search *search, vec2 spot) {
    double room = search->radius - SQUEEZE;
    if (any_within(search, spot, 0)) return;
    vec2 outward = {0, 0};
    const shape *obstacle;
    for (int pushes = 0; pushes < PUSHES_MAX && (obstacle = deepest(search, spot, room)); pushes++) {
        separation away = shape_separation(obstacle, spot);
        outward = away.outward;
        spot = box_clamp(search->bounds, add2(spot, scale2(outward, search->radius + CONTACT_GAP - away.distance)));
    }
    if (!offer(search, spot, room, 2 * SQUEEZE)) return;
    /* The spot lies against a face, which may come nearer to the start. */
    vec2 foot = add2(search->start, scale2(outward, dot2(outward, sub2(spot, search->start))));
    offer(search, box_clamp(search->bounds, foot), room, 2 * SQUEEZE);
}

/* Returns how much farther that way is sure to be buried. */
static double try_spot(search *search, vec2 direction, double distance) {
    vec2 spot = box_clamp(search->bounds, add2(search->start, scale2(direction, distance)));
    if (offer(search, spot, search->radius - 2 * CONTACT_GAP, 0)) return 0;
    double depth = search->depth;
    if (depth <= 0 && !is_revision_1(search)) try_pushing_clear(search, spot);
    return depth - DEPTH_MARGIN;
}

/* The shortest way out, and the way through each face in case that one is blocked. */
static void try_leaving(search *search, const shape *shape) {
    double clear = search->radius + CONTACT_GAP;
    separation shortest = shape_separation(shape, search->start);
    try_spot(search, shortest.outward, clear - shortest.distance);
    vec2 local = sub2(search->start, PLACE_OF(shape));
    for (size_t i = 0; i < shape->corners.count; i++) {
        vec2 outward = edge_outward(&shape->edges[i]);
        try_spot(search, outward, clear - dot2(outward, sub2(local, shape->corners.items[i])));
    }
}

/* Odd rings take the directions between those of even ones. A spot that is known to be buried is skipped. */
static void try_rings(search *search, double start_depth) {
    double buried_to[2 * RING_DIRECTIONS] = {0};
    orr_box bounds = search->bounds;
    double farthest = 2 * (bounds.max_x - bounds.min_x + bounds.max_y - bounds.min_y);
    double distance = RING_STEP_MIN;
    for (int ring = 0; distance < least(search->best_distance, farthest); ring++) {
        for (int i = ring % 2; distance >= start_depth - DEPTH_MARGIN && i < 2 * RING_DIRECTIONS; i += 2)
            if (distance >= buried_to[i])
                buried_to[i] = distance + try_spot(search, direction_of(i * 0.5 * (TAU / RING_DIRECTIONS)), distance);
        distance = most(distance + RING_STEP_MIN, distance * RING_GROWTH);
    }
}

/* Leaves the spot in `best`, or the start if there is none. */
static bool find_spot(search *search, bool walls_only, const vec2 *viewpoint) {
    search->walls_only = walls_only;
    search->viewpoint = viewpoint;
    search->best = search->start;
    search->best_distance = INFINITY;
    const shape *obstacle = deepest(search, search->start, search->radius - OVERLAP_TOLERATED);
    if (!obstacle) return true;
    try_leaving(search, obstacle);
    try_rings(search, -shape_separation(obstacle, search->start).distance);
    return search->best_distance < INFINITY;
}

vec2 terrain_settle_circle(const orr_world *world, vec2 place, double radius) {
    orr_box bounds = terrain_bounds(world, radius);
    place = box_clamp(bounds, place);
    search search = {world, radius, bounds, .start = place};
    if (!deepest(&search, place, radius - OVERLAP_TOLERATED)) return place;

    search.walls_only = true;
    bool in_a_wall = !is_revision_1(&search) && any_within(&search, place, 2 * SQUEEZE);
    if ((!in_a_wall && find_spot(&search, false, &place)) || is_revision_1(&search)) return search.best;

    if (!find_spot(&search, true, NULL)) return place;
    vec2 outside = search.best;
    search.walls_only = false;
    if (!deepest(&search, outside, radius - 2 * SQUEEZE)) return outside;
    if (!find_spot(&search, false, &outside)) find_spot(&search, false, NULL);
    return search.best;
}

orr_point orr_world_free_place(const orr_world *world, orr_point place, double radius) {
    return terrain_settle_circle(world, place, radius);
}

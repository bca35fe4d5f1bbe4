#include "sim/systems/terrain/placement.h"

#include "sim/systems/terrain/index.h"
#include "sim/systems/terrain/mover.h"
#include "sim/systems/terrain/shape.h"
#include "sim/systems/terrain/terrain.h"

/* Contacts leave overlaps this small, which are no reason to move a ship. */
#define OVERLAP_TOLERATED (1.0 / 16)

#define RING_DIRECTIONS 32
#define RING_STEP_MIN 4.0
#define RING_GROWTH 1.08

#define BLOCKERS_MAX 32

typedef struct search {
    const orr_world *world;
    orr_box bounds;
    vec2 start, best;
    double best_distance; /* Infinite until a spot is found. */
    /* The shapes that ruled out the latest spots. In a heap of terrain, they spare most searches of it. */
    const shape *blockers[BLOCKERS_MAX];
    size_t blockers_met;
} search;

/* The shape that a ship here would be deepest in, if by more than is tolerated. */
static const shape *deepest_overlap(const orr_world *world, vec2 place) {
    const terrain_pool *terrain = &world->terrain;
    double radius = world->config->ship.radius, lowest = radius - OVERLAP_TOLERATED;
    const shape *deepest = NULL;
    size_t count = terrain_query(terrain, box_around(place, radius, radius), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        double distance = shape_separation(shape, place).distance;
        if (distance < lowest || (deepest && distance == lowest && shape->id < deepest->id)) {
            lowest = distance;
            deepest = shape;
        }
    }
    return deepest;
}

static bool blocks(const orr_world *world, const shape *shape, vec2 place) {
    double radius = world->config->ship.radius;
    return boxes_touch(box_around(place, radius, radius), shape->bounds) &&
           shape_separation(shape, place).distance < radius - 2 * CONTACT_GAP;
}

/* Which one depends on the index, so only whether there is one may decide anything. */
static const shape *any_blocker(const orr_world *world, vec2 place) {
    const terrain_pool *terrain = &world->terrain;
    double radius = world->config->ship.radius;
    size_t count = terrain_query(terrain, box_around(place, radius, radius), terrain->pool.found);
    for (size_t i = 0; i < count; i++)
        if (blocks(world, &terrain->rows[terrain->pool.found[i]], place)) return &terrain->rows[terrain->pool.found[i]];
    return NULL;
}

bool terrain_has_room(const orr_world *world, vec2 place) {
    return !any_blocker(world, place);
}

static bool is_blocked(search *search, vec2 spot) {
    for (size_t i = 0; i < BLOCKERS_MAX && search->blockers[i]; i++)
        if (blocks(search->world, search->blockers[i], spot)) return true;
    const shape *blocker = any_blocker(search->world, spot);
    if (blocker) search->blockers[search->blockers_met++ % BLOCKERS_MAX] = blocker;
    return blocker;
}

/* From inside a wall, one's own side is the near side of its centre line. */
static bool crosses(const shape *wall, vec2 from, vec2 to) {
    vec2 start = sub2(from, PLACE_OF(wall)), end = sub2(to, PLACE_OF(wall));
    if (fabs(start.x) > wall->hx || fabs(start.y) > wall->hy)
        return sweep_box(in_plane(start), in_plane(end), (vec3){wall->hx, wall->hy, 1}) != NEVER;
    return wall->hx <= wall->hy ? start.x * end.x < 0 : start.y * end.y < 0;
}

static bool crosses_a_wall(const terrain_pool *terrain, vec2 from, vec2 to) {
    size_t count = terrain_query(terrain, box_spanning(from, to), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        if (shape->layer == ORR_WALL && crosses(shape, from, to)) return true;
    }
    return false;
}

static void try_spot(search *search, vec2 direction, double distance) {
    vec2 spot = box_clamp(search->bounds, add2(search->start, scale2(direction, distance)));
    distance = length2(sub2(spot, search->start));
    if (distance >= search->best_distance || is_blocked(search, spot) ||
        crosses_a_wall(&search->world->terrain, search->start, spot))
        return;
    search->best = spot;
    search->best_distance = distance;
}

/* The shortest way out, and the way through each face in case that one is blocked. */
static void try_leaving(search *search, const shape *shape) {
    double clear = search->world->config->ship.radius + CONTACT_GAP;
    separation shortest = shape_separation(shape, search->start);
    try_spot(search, shortest.outward, clear - shortest.distance);
    vec2 local = sub2(search->start, PLACE_OF(shape));
    for (size_t i = 0; i < shape->outline.count; i++) {
        vec2 outward = shape->edges[i].outward;
        try_spot(search, outward, clear - dot2(outward, sub2(local, shape->outline.items[i])));
    }
}

static void try_rings(search *search) {
    orr_box bounds = search->bounds;
    double farthest = 2 * (bounds.max_x - bounds.min_x + bounds.max_y - bounds.min_y);
    double distance = RING_STEP_MIN;
    for (int ring = 0; distance < least(search->best_distance, farthest); ring++) {
        for (int i = 0; i < RING_DIRECTIONS; i++)
            try_spot(search, direction_of((i + ring % 2 * 0.5) * (TAU / RING_DIRECTIONS)), distance);
        distance = most(distance + RING_STEP_MIN, distance * RING_GROWTH);
    }
}

vec2 terrain_settle(const orr_world *world, vec2 place) {
    orr_box bounds = terrain_ship_bounds(world);
    place = box_clamp(bounds, place);
    const shape *obstacle = deepest_overlap(world, place);
    if (!obstacle) return place;

    search search = {world, bounds, place, place, INFINITY};
    try_leaving(&search, obstacle);
    try_rings(&search);
    return search.best;
}

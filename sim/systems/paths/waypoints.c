/* A shortest way bends only round convex corners, where the circle's centre follows an arc. Each arc is wrapped in a
 * few tangents, and the waypoints are where those meet: one for the corner of a tile, and more for a spike or a ball.
 *
 * The wrapping stands a little off the arc, and so could shut a gap that the circle fits. So wherever other terrain is
 * that near, the arc gets one more tangent, square to the gap. The wrapping then touches the arc there, and every gap
 * of the circle's width stays open, at any angle.
 *
 * A waypoint is known by its place. When the terrain changes, only those nearby are forgotten, with the links of those
 * that could see the spot. */
#include <stdlib.h>

#include "sim/support/random.h"
#include "sim/systems/paths/graph.h"
#include "sim/systems/terrain/polygons.h"

#define STAND_OFF (2 * CONTACT_GAP) /* So that a link along a face does not touch it. */
#define TOUCHING (1.0 / 64)
#define INFLUENCE 4.5 /* In radii: how far from a shape it can move another's waypoints, unless that is a ball. */
#define UNUSED_TOLERATED 4096

/* ---- Storage ---- */

path_graph graph_empty(const orr_world *world, double radius) {
    return (path_graph){&world->terrain, radius, world_box(world), world->terrain.changes};
}

void graph_free(path_graph *graph) {
    for (size_t i = 0; i < graph->count; i++) free(graph->waypoints[i].links);
    for (size_t i = 0; i < graph->leaves; i++) free(graph->by_leaf[i].items);
    free(graph->waypoints);
    free(graph->seen);
    free(graph->by_place);
    free(graph->by_leaf);
    free(graph->queue.entries);
}

static uint32_t *bucket_for(const path_graph *graph, vec2 place) {
    for (uint64_t at = scramble(scramble(lowest_real_first(place.x)) + lowest_real_first(place.y));; at++) {
        uint32_t *bucket = &graph->by_place[at & (2 * graph->capacity - 1)];
        if (*bucket == 0 || distance_squared(graph->waypoints[*bucket - 1].place, place) == 0) return bucket;
    }
}

static void grow(path_graph *graph) {
    graph->capacity = graph->capacity ? 2 * graph->capacity : 64;
    graph->waypoints = mem_resize(graph->waypoints, graph->capacity, sizeof *graph->waypoints);
    graph->seen = mem_resize(graph->seen, graph->capacity, sizeof *graph->seen);
    free(graph->by_place);
    graph->by_place = mem_alloc(2 * graph->capacity, sizeof *graph->by_place);
    for (uint32_t i = 0; i < graph->count; i++) *bucket_for(graph, graph->waypoints[i].place) = i + 1;
}

static void add_waypoint(path_graph *graph, waypoint_list *list, vec2 place) {
    if (graph->count == graph->capacity) grow(graph);
    uint32_t *bucket = bucket_for(graph, place);
    if (*bucket == 0) {
        graph->waypoints[graph->count++] = (waypoint){place};
        *bucket = (uint32_t)graph->count;
    }
    graph->waypoints[*bucket - 1].exists = true;
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = *bucket - 1;
}

/* ---- Wrapping a shape ---- */

typedef struct arc {
    path_graph *graph;
    const shape *shape;
    vec2 centre;
    double radius; /* That the circle's centre keeps. */
} arc;

/* The part of an arc between two outward normals, and the narrowest gap that its wrapping would spoil. */
typedef struct sector {
    vec2 first, last, tip;
    double gap;
    vec2 across;
} sector;

/* `offset` goes from the arc's centre to the nearest point of an edge, or to the centre of a ball. */
static void consider_gap(const arc *arc, sector *sector, vec2 offset, double ball_radius) {
    if (cross2(sector->first, offset) <= 0 || cross2(offset, sector->last) <= 0) return;
    vec2 across = unit2(offset);
    double gap = length2(offset) - ball_radius, radius = arc->graph->radius, taken = dot2(sector->tip, across);
    bool fits = gap - arc->radius >= radius - SQUEEZE;
    if (!fits || taken < arc->radius + CONTACT_GAP || gap - taken > graph_margin(arc->graph)) return;
    if (gap > sector->gap || (gap == sector->gap && !lattice_sorts_before(across, sector->across))) return;
    sector->gap = gap;
    sector->across = across;
}

static void consider_shape(const arc *arc, sector *sector, const shape *shape) {
    vec2 origin = sub2(PLACE_OF(shape), arc->centre);
    if (shape->corners.count == 0) consider_gap(arc, sector, origin, shape->radius);
    for (size_t i = 0; i < shape->corners.count; i++) {
        const edge *edge = &shape->edges[i];
        vec2 start = add2(origin, shape->corners.items[i]);
        double along = clamp(-dot2(edge->along, start), 0, edge->length);
        consider_gap(arc, sector, add2(start, scale2(edge->along, along)), 0);
    }
}

/* Also where two shapes make one flat wall, since nothing bends round their seam. */
static bool rules_out(const arc *arc, const shape *shape, vec2 tip) {
    double room = shape_separation(shape, add2(arc->centre, tip)).distance, radius = arc->graph->radius;
    if (room <= radius - SQUEEZE) return true;
    return shape != arc->shape && arc->shape->corners.count > 0 && room < radius + TOUCHING &&
           room < length2(tip) - TOUCHING && shape_separation(shape, arc->centre).distance < TOUCHING;
}

static void wrap(const arc *arc, vec2 first, vec2 last) {
    path_graph *graph = arc->graph;
    double cosine = dot2(first, last), furthest = arc->radius + OVERHANG * graph->radius;
    sector sector = {first, last, .gap = INFINITY, .across = unit2((vec2){last.y - first.y, first.x - last.x})};
    if (2 * arc->radius * arc->radius <= (1 + cosine) * furthest * furthest) {
        sector.tip = scale2(add2(first, last), arc->radius / (1 + cosine));
        vec2 place = add2(arc->centre, sector.tip);
        double near = length2(sub2(sector.tip, scale2(first, arc->radius))) + 2 * graph->radius;
        bool has_room = box_holds(box_grown(graph->world, SQUEEZE - graph->radius), place);
        orr_box edges = graph->world;
        for (int side = 0; side < 2; side++) {
            consider_gap(arc, &sector, (vec2){(side ? edges.max_x : edges.min_x) - arc->centre.x, 0}, 0);
            consider_gap(arc, &sector, (vec2){0, (side ? edges.max_y : edges.min_y) - arc->centre.y}, 0);
        }
        const terrain_pool *terrain = graph->terrain;
        size_t count = terrain_query(terrain, box_around(place, near, near), terrain->pool.found);
        for (size_t i = 0; i < count; i++) {
            const shape *other = &terrain->rows[terrain->pool.found[i]];
            consider_shape(arc, &sector, other);
            has_room = has_room && !rules_out(arc, other, sector.tip);
        }
        if (sector.gap == INFINITY) {
            if (has_room) add_waypoint(graph, &graph->by_leaf[arc->shape->leaf], place);
            return;
        }
    }
    wrap(arc, first, sector.across);
    wrap(arc, sector.across, last);
}

static void wrap_shape(path_graph *graph, const shape *shape) {
    static const vec2 quarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    arc arc = {graph, shape, PLACE_OF(shape), shape->radius + graph->radius + STAND_OFF};
    size_t count = shape->corners.count;
    for (size_t i = 0; count == 0 && i < 4; i++) wrap(&arc, quarters[i], quarters[i + 1]);
    for (size_t i = 0; i < count; i++) {
        vec2 first = edge_outward(&shape->edges[(i + count - 1) % count]), last = edge_outward(&shape->edges[i]);
        arc.centre = add2(PLACE_OF(shape), shape->corners.items[i]);
        if (cross2(first, last) > 0) wrap(&arc, first, last);
    }
}

const waypoint_list *graph_waypoints_of(path_graph *graph, const shape *shape) {
    if (shape->leaf >= graph->leaves) {
        size_t leaves = graph->terrain->tree.capacity;
        graph->by_leaf = mem_resize(graph->by_leaf, leaves, sizeof *graph->by_leaf);
        while (graph->leaves < leaves) graph->by_leaf[graph->leaves++] = (waypoint_list){0};
    }
    waypoint_list *list = &graph->by_leaf[shape->leaf];
    if (list->made) return list;
    list->count = 0;
    list->made = true;
    wrap_shape(graph, shape);
    return list;
}

static uint32_t find_existing(const path_graph *graph, vec2 place) {
    uint32_t found = graph->count ? *bucket_for(graph, place) : 0;
    return found && graph->waypoints[found - 1].exists ? found - 1 : NO_WAYPOINT;
}

uint32_t graph_find(path_graph *graph, vec2 place) {
    uint32_t found = find_existing(graph, place);
    if (found != NO_WAYPOINT) return found;
    const terrain_pool *terrain = graph->terrain;
    double margin = graph_margin(graph);
    size_t count = terrain_query(terrain, box_around(place, margin, margin), terrain->pool.found);
    uint32_t *slots = mem_copy(terrain->pool.found, count, sizeof *slots); /* Wrapping has queries of its own. */
    for (size_t i = 0; i < count; i++) graph_waypoints_of(graph, &terrain->rows[slots[i]]);
    free(slots);
    return find_existing(graph, place);
}

/* ---- Changes to the terrain ---- */

/* Returns how many waypoints no longer exist. */
static size_t forget_around(path_graph *graph, orr_box changed) {
    const terrain_pool *terrain = graph->terrain;
    orr_box area = box_grown(changed, INFLUENCE * graph->radius + 1);
    size_t count = terrain_query(terrain, area, terrain->pool.found), unused = 0;
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        if (shape->corners.count == 0) area = box_joined(area, box_grown(shape->bounds, graph_margin(graph)));
    }
    count = terrain_query(terrain, box_grown(area, graph_margin(graph)), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        uint32_t leaf = terrain->rows[terrain->pool.found[i]].leaf;
        if (leaf < graph->leaves) graph->by_leaf[leaf].made = false;
    }
    for (size_t i = 0; i < graph->count; i++) {
        waypoint *point = &graph->waypoints[i];
        point->exists &= !box_holds(area, point->place);
        unused += !point->exists;
        if (!point->links || !boxes_touch(graph->seen[i], area)) continue;
        free(point->links);
        point->links = NULL;
    }
    return unused;
}

bool graph_catch_up(path_graph *graph, const orr_world *world) {
    const terrain_pool *terrain = &world->terrain;
    orr_box whole = world_box(world);
    bool afresh = terrain->changes - graph->changes > TERRAIN_CHANGES_KEPT || whole.max_x != graph->world.max_x ||
                  whole.max_y != graph->world.max_y;
    if (!afresh && graph->changes == terrain->changes) return false;
    for (; !afresh && graph->changes < terrain->changes; graph->changes++)
        afresh = forget_around(graph, terrain->changed[graph->changes % TERRAIN_CHANGES_KEPT]) >
                 graph->count / 2 + UNUSED_TOLERATED;
    if (!afresh) return true;
    graph_free(graph);
    *graph = graph_empty(world, graph->radius);
    return true;
}

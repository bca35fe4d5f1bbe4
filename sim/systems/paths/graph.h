/* The waypoints of one radius, and the links between them. Both are made when a search first needs them. Waypoints are
 * numbered in that order, so a number may decide nothing: a tie goes by place. */
#pragma once

#include "sim/systems/paths/heap.h"
#include "sim/systems/terrain/terrain.h"

enum { CONES = 32, BINS = 256, COST_PER_UNIT = 64 };

#define NO_WAYPOINT UINT32_MAX
/* A waypoint is further from its shape than the circle needs, by at most this share of the radius. */
#define OVERHANG 0.45

typedef struct waypoint_link {
    uint32_t to, cost;
} waypoint_link;

typedef struct waypoint {
    vec2 place;
    waypoint_link *links; /* NULL until they are needed. */
    uint32_t link_count;
    bool exists; /* False from a change nearby until a shape has it again. */
} waypoint;

typedef struct waypoint_list {
    uint32_t *items;
    size_t count, capacity;
    bool made;
} waypoint_list;

typedef struct path_graph {
    const terrain_pool *terrain;
    double radius;
    orr_box world;
    uint64_t changes; /* Of the terrain, that it has caught up with. */
    waypoint *waypoints;
    orr_box *seen; /* For each: no terrain beyond this had a say in its links. */
    size_t count, capacity;
    uint32_t *by_place;     /* Open addressing, with twice the capacity: 1 + a waypoint, or 0. */
    waypoint_list *by_leaf; /* Those of each shape. */
    size_t leaves;
    heap queue; /* Scratch for graph_look. */
} path_graph;

/* Rounded up by enough that a link always costs more than a straight-line estimate can fall along it. */
static inline uint32_t link_cost(vec2 from, vec2 to) {
    return (uint32_t)(length2(sub2(to, from)) * COST_PER_UNIT) + 3;
}

/* The mover squeezes a circle through a gap of its own width, and so does a path. */
static inline bool graph_is_clear(const path_graph *graph, vec2 from, vec2 to) {
    return terrain_lets_pass(graph->terrain, from, to, graph->radius - SQUEEZE);
}

/* How far from its shape a waypoint can be. */
static inline double graph_margin(const path_graph *graph) {
    return graph->radius * (1 + OVERHANG) + SQUEEZE;
}

/* ---- waypoints.c ---- */

path_graph graph_empty(const orr_world *world, double radius);
void graph_free(path_graph *graph);
/* Forgets what changes to the terrain may have made wrong. False if there were none. */
bool graph_catch_up(path_graph *graph, const orr_world *world);
const waypoint_list *graph_waypoints_of(path_graph *graph, const shape *shape);
/* The waypoint at exactly this place, or NO_WAYPOINT. */
uint32_t graph_find(path_graph *graph, vec2 place);

/* ---- links.c ---- */

/* Links a place that has room to the nearest waypoint in each cone that the circle can go straight to. */
size_t graph_look(path_graph *graph, vec2 from, waypoint_link links[CONES], orr_box *seen);
/* With its links made. The pointer lasts until the graph is next used. */
const waypoint *graph_linked(path_graph *graph, uint32_t index);
/* Against a graph that is made afresh. */
void graph_validate(path_graph *graph, const orr_world *world);

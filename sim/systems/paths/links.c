/* Linking every pair of waypoints that see each other would cost the square of their number in an open world. So the
 * view from a place is cut into cones, and it is linked to the nearest visible waypoint in each. That is Clarkson's
 * graph, whose ways are within a few percent of the shortest before they are straightened. It needs no grid, and so
 * suits a level of any size and grain.
 *
 * The terrain's tree is searched outwards from the place. Each narrow bin of directions has a horizon, which comes in
 * when a wall covers the bin or its cone has a link, and whatever lies beyond the horizon is skipped. A shadow is
 * narrower than what really stops the circle, and a sweep has the last word, so the order of the search decides
 * nothing.
 *
 * Distances are |x| + |y|, and directions are steps round that diamond, which needs no roots or angles. */

#include "sim/systems/paths/graph.h"
#include "sim/systems/terrain/polygons.h"
#include "sim/systems/terrain/tree.h"

enum { QUARTER = BINS / 4, BINS_PER_CONE = BINS / CONES, NEAR_RADII = 16 };

#define IS_WAYPOINT (UINT32_C(1) << 31) /* In the queue, which otherwise holds nodes of the tree. */
#define SHADOW_SHARE 0.8                /* Of the radius, by which a wall's shadow passes its ends. */

typedef struct outlook {
    path_graph *graph;
    vec2 from;
    double margin;
    double horizon[BINS];
    uint32_t nearest[CONES];
} outlook;

static inline double taxicab(vec2 offset) {
    return fabs(offset.x) + fabs(offset.y);
}

/* From 0 to BINS. */
static inline double bearing_of(vec2 offset) {
    double share = offset.y / taxicab(offset);
    return QUARTER * (offset.x < 0 ? 2 - share : share < 0 ? 4 + share : share);
}

static inline vec2 direction_at(uint32_t bearing) {
    double along = fabs((double)(bearing % BINS) / QUARTER - 2) - 1;
    return (vec2){along, bearing % BINS < BINS / 2 ? 1 - fabs(along) : fabs(along) - 1};
}

/* The wall runs the positive way round the viewer. */
static void cast_shadow(outlook *outlook, vec2 start, vec2 end) {
    double first = bearing_of(start), last = bearing_of(end), height = cross2(start, end), before = INFINITY;
    if (last < first) last += BINS;
    if (height <= 0 || last - first > 2 * QUARTER) return;
    for (uint32_t bearing = (uint32_t)(first + 1.001); bearing < last - 0.001; bearing++) {
        double depth = height / cross2(direction_at(bearing), sub2(end, start));
        double *horizon = &outlook->horizon[(bearing - 1) % BINS];
        *horizon = least(*horizon, most(before, depth));
        before = depth;
    }
}

/* From the chord between its tangents. */
static void cast_round_shadow(outlook *outlook, vec2 centre, double radius) {
    double share = radius * radius / dot2(centre, centre);
    if (share >= 1) return;
    vec2 middle = scale2(centre, 1 - share), across = scale2((vec2){-centre.y, centre.x}, sqrt(share * (1 - share)));
    cast_shadow(outlook, sub2(middle, across), add2(middle, across));
}

/* A near corner stops the circle far to the side of its edges. Without its own shadow, those cones would stay open to
 * the end of the world. */
static void cast_shadows(outlook *outlook, const shape *shape) {
    vec2 origin = sub2(PLACE_OF(shape), outlook->from);
    double beyond = SHADOW_SHARE * outlook->graph->radius, solid = outlook->graph->radius - 2 * SQUEEZE;
    if (shape->corners.count == 0) cast_round_shadow(outlook, origin, shape->radius + solid);
    for (size_t i = 0; i < shape->corners.count; i++) {
        const edge *edge = &shape->edges[i];
        vec2 corner = add2(origin, shape->corners.items[i]);
        if (taxicab(corner) < NEAR_RADII * solid) cast_round_shadow(outlook, corner, solid);
        if (dot2(edge_outward(edge), corner) >= 0) continue;
        cast_shadow(outlook, add2(corner, scale2(edge->along, edge->length + beyond)),
                    sub2(corner, scale2(edge->along, beyond)));
    }
}

/* How far away the waypoints under a node may be, or INFINITY if they are all beyond the horizon. */
static double distance_if_open(const outlook *outlook, const terrain_node *node) {
    vec2 low = sub2((vec2){node->box.min_x - outlook->margin, node->box.min_y - outlook->margin}, outlook->from);
    vec2 high = sub2((vec2){node->box.max_x + outlook->margin, node->box.max_y + outlook->margin}, outlook->from);
    vec2 near = {clamp(0, low.x, high.x), clamp(0, low.y, high.y)};
    double distance = taxicab(near);
    if (distance == 0) return 0;
    vec2 first = {near.y > 0 ? high.x : near.y < 0 ? low.x : near.x, near.x > 0 ? low.y : near.x < 0 ? high.y : near.y};
    vec2 last = {near.y > 0 ? low.x : near.y < 0 ? high.x : near.x, near.x > 0 ? high.y : near.x < 0 ? low.y : near.y};
    uint32_t bin = (uint32_t)bearing_of(first), end = (uint32_t)bearing_of(last);
    for (end += end < bin ? BINS : 0; bin <= end; bin++)
        if (distance <= outlook->horizon[bin % BINS]) return distance;
    return INFINITY;
}

/* Its bin, or BINS if it is beyond the horizon or right here. */
static uint32_t bin_if_open(const outlook *outlook, vec2 offset) {
    uint32_t bin = taxicab(offset) > 0 ? (uint32_t)bearing_of(offset) % BINS : BINS;
    return bin < BINS && taxicab(offset) <= outlook->horizon[bin] ? bin : BINS;
}

static void try_waypoint(outlook *outlook, uint32_t index) {
    const waypoint *waypoints = outlook->graph->waypoints;
    vec2 place = waypoints[index].place, offset = sub2(place, outlook->from);
    uint32_t bin = bin_if_open(outlook, offset), cone = bin / BINS_PER_CONE;
    if (bin == BINS) return;
    if (outlook->nearest[cone] != NO_WAYPOINT) {
        vec2 rival = waypoints[outlook->nearest[cone]].place;
        if (taxicab(sub2(rival, outlook->from)) == taxicab(offset) && !lattice_sorts_before(place, rival)) return;
    }
    if (!graph_is_clear(outlook->graph, outlook->from, place)) return;
    outlook->nearest[cone] = index;
    for (bin = cone * BINS_PER_CONE; bin < (cone + 1) * BINS_PER_CONE; bin++)
        outlook->horizon[bin] = least(outlook->horizon[bin], taxicab(offset));
}

static void open_node(outlook *outlook, const terrain_node *node) {
    path_graph *graph = outlook->graph;
    if (distance_if_open(outlook, node) == INFINITY) return;
    if (!is_leaf(node)) {
        for (size_t i = 0; i < 2; i++) {
            double distance = distance_if_open(outlook, &graph->terrain->tree.nodes[node->children[i]]);
            if (distance != INFINITY) heap_push(&graph->queue, (int64_t)(distance * COST_PER_UNIT), node->children[i]);
        }
        return;
    }
    const shape *shape = &graph->terrain->rows[node->slot];
    cast_shadows(outlook, shape);
    const waypoint_list *list = graph_waypoints_of(graph, shape);
    for (size_t i = 0; i < list->count; i++) {
        vec2 offset = sub2(graph->waypoints[list->items[i]].place, outlook->from);
        if (bin_if_open(outlook, offset) < BINS)
            heap_push(&graph->queue, (int64_t)(taxicab(offset) * COST_PER_UNIT), list->items[i] | IS_WAYPOINT);
    }
}

static orr_box area_seen(const outlook *outlook) {
    orr_box seen = {0};
    for (uint32_t bearing = 0; bearing < BINS; bearing++) {
        double depth = most(outlook->horizon[bearing], outlook->horizon[(bearing - 1) % BINS]);
        seen = box_joined(seen, box_around(scale2(direction_at(bearing), depth), 0, 0));
    }
    return box_spanning(add2(outlook->from, (vec2){seen.min_x, seen.min_y}),
                        add2(outlook->from, (vec2){seen.max_x, seen.max_y}));
}

size_t graph_look(path_graph *graph, vec2 from, waypoint_link links[CONES], orr_box *seen) {
    const terrain_tree *tree = &graph->terrain->tree;
    outlook outlook = {graph, from, graph_margin(graph) + rounding_within(box_grown(graph->world, graph->radius))};
    for (size_t bin = 0; bin < BINS; bin++) outlook.horizon[bin] = graph->world.max_x + graph->world.max_y;
    for (size_t cone = 0; cone < CONES; cone++) outlook.nearest[cone] = NO_WAYPOINT;
    if (tree->root != NO_NODE) heap_push(&graph->queue, 0, tree->root);
    while (graph->queue.count > 0) {
        uint32_t item = heap_pop(&graph->queue);
        if (item & IS_WAYPOINT)
            try_waypoint(&outlook, item & ~IS_WAYPOINT);
        else
            open_node(&outlook, &tree->nodes[item]);
    }
    size_t count = 0;
    for (size_t cone = 0; cone < CONES; cone++) {
        uint32_t to = outlook.nearest[cone];
        if (to != NO_WAYPOINT) links[count++] = (waypoint_link){to, link_cost(from, graph->waypoints[to].place)};
    }
    if (seen) *seen = area_seen(&outlook);
    return count;
}

const waypoint *graph_linked(path_graph *graph, uint32_t index) {
    assert(index < graph->count && graph->waypoints[index].exists);
    if (graph->waypoints[index].links) return &graph->waypoints[index];
    waypoint_link links[CONES];
    orr_box seen;
    size_t count = graph_look(graph, graph->waypoints[index].place, links, &seen);
    graph->seen[index] = seen;
    graph->waypoints[index].links = mem_copy(links, count, sizeof *links);
    graph->waypoints[index].link_count = (uint32_t)count;
    return &graph->waypoints[index];
}

void graph_validate(path_graph *graph, const orr_world *world) {
    path_graph fresh = graph_empty(world, graph->radius);
    for (const waypoint *kept = graph->waypoints; kept && kept < graph->waypoints + graph->count; kept++) {
        assert(!kept->exists || graph_find(&fresh, kept->place) != NO_WAYPOINT);
        if (!kept->links) continue;
        const waypoint *made = graph_linked(&fresh, graph_find(&fresh, kept->place));
        assert(made->link_count == kept->link_count);
        for (size_t i = 0; i < made->link_count; i++)
            assert(distance_squared(fresh.waypoints[made->links[i].to].place,
                                    graph->waypoints[kept->links[i].to].place) == 0);
    }
    graph_free(&fresh);
}

/* Each radius has a graph, and fields over it. A field is found again by its goals, so a whole horde shares one, and
 * losing it costs only time. A way is straightened as it is followed: the circle heads for the last of the coming stops
 * that it can go straight to. */
#include "sim/systems/paths/paths.h"

#include <stdlib.h>

#include "base/validation.h"
#include "sim/systems/paths/fields.h"

enum {
    PLANNERS_MAX = ACTOR_TYPES_MAX + ORR_BODIES_MAX,
    FIELDS_MAX = 1024,
    FIELDS_MIN = 4,
    FIELD_ENTRIES_MAX = 1 << 21, /* For all the fields of one radius, beyond the least number. */
};

#define DOUBLING_BACK_COSINE (-0.5)

typedef struct planner {
    path_graph graph;
    path_field *fields, single; /* The last is for orr_world_path, whose work must not depend on what is kept. */
    size_t field_count, field_capacity;
} planner;

typedef struct paths {
    planner *planners[PLANNERS_MAX]; /* The last to be used comes first. */
    size_t count;
    vec2 *points; /* Scratch, and the last answer of orr_world_path. */
    size_t point_capacity;
} paths;

/* ---- What is kept ---- */

paths *paths_create(void) {
    return mem_alloc(1, sizeof(paths));
}

static void planner_destroy(planner *planner) {
    for (size_t i = 0; i < planner->field_count; i++) field_free(&planner->fields[i]);
    field_free(&planner->single);
    graph_free(&planner->graph);
    free(planner->fields);
    free(planner);
}

void paths_destroy(paths *paths) {
    for (size_t i = 0; i < paths->count; i++) planner_destroy(paths->planners[i]);
    free(paths->points);
    free(paths);
}

static void catch_up(planner *planner, const orr_world *world) {
    if (!graph_catch_up(&planner->graph, world)) return;
    for (size_t i = 0; i < planner->field_count; i++) {
        planner->fields[i].goal_count = 0;
        planner->fields[i].used_tick = INT64_MIN;
    }
}

static planner *planner_for(const orr_world *world, double radius) {
    paths *paths = world->paths;
    size_t at = 0;
    while (at < paths->count && paths->planners[at]->graph.radius != radius) at++;
    if (at == paths->count) {
        if (at == PLANNERS_MAX) planner_destroy(paths->planners[--at]);
        planner *made = paths->planners[at] = mem_alloc(1, sizeof *made);
        made->graph = graph_empty(world, radius);
        made->single.graph = &made->graph;
        paths->count = at + 1;
    }
    planner *found = paths->planners[at];
    for (; at > 0; at--) paths->planners[at] = paths->planners[at - 1];
    catch_up(paths->planners[0] = found, world);
    return found;
}

static vec2 *room_for_points(paths *paths, size_t count) {
    return paths->points = mem_grow(paths->points, &paths->point_capacity, count, sizeof *paths->points);
}

/* As much overlap as a contact can leave. */
static bool has_room(const orr_world *world, vec2 place, double radius) {
    radius -= OVERLAP_TOLERATED - 2 * CONTACT_GAP;
    return box_holds(box_grown(world_box(world), -radius), place) && terrain_has_room(world, place, radius);
}

/* One that has not been used for a second, or else a new one, or else the one unused for longest. */
static path_field *spare_field(planner *planner, const orr_world *world) {
    path_field *oldest = planner->fields;
    for (size_t i = 0; i < planner->field_count; i++)
        if (planner->fields[i].used_tick < oldest->used_tick) oldest = &planner->fields[i];
    size_t count = planner->field_count;
    bool full = count == FIELDS_MAX || (count >= FIELDS_MIN && count * planner->graph.capacity >= FIELD_ENTRIES_MAX);
    if (full || (count > 0 && oldest->used_tick < world->tick - world->config->world.tick_rate)) return oldest;
    planner->fields = mem_grow(planner->fields, &planner->field_capacity, count + 1, sizeof *planner->fields);
    planner->fields[planner->field_count++] = (path_field){&planner->graph};
    return &planner->fields[count];
}

static path_field *field_for(const orr_world *world, double radius, orr_points goals, size_t reach, vec2 asker) {
    planner *planner = planner_for(world, radius);
    path_field *field = NULL;
    for (size_t i = 0; !field && i < planner->field_count; i++) {
        path_field *kept = &planner->fields[i];
        bool suits = reach == ANY_WORK || (!kept->aimed && kept->work <= reach);
        if (suits && kept->goal_count == goals.count && kept->goals->x == goals.items->x &&
            memcmp((const char *)kept->goals, (const char *)goals.items, goals.count * sizeof *goals.items) == 0)
            field = kept;
    }
    if (!field) {
        vec2 *spots = room_for_points(world->paths, goals.count);
        for (size_t i = 0; i < goals.count; i++) {
            spots[i] = terrain_settle_circle(world, goals.items[i], radius);
            if (!has_room(world, spots[i], radius)) spots[i].x = NAN;
        }
        field_begin(field = spare_field(planner, world), goals, spots, asker, reach);
    }
    field->work_max = reach;
    field->used_tick = world->tick;
    return field;
}

void paths_validate(const orr_world *world) {
    for (size_t i = 0; i < world->paths->count; i++) {
        planner *planner = world->paths->planners[i];
        if (!validation_due(world->tick, planner->graph.count * CONES)) continue;
        catch_up(planner, world);
        graph_validate(&planner->graph, world);
        for (size_t f = 0; f < planner->field_count; f++)
            if (planner->fields[f].goal_count > 0) field_validate(&planner->fields[f]);
    }
}

/* ---- Following a field ---- */

/* A waypoint within `arrival` is left behind in any case. */
static uint32_t straightened(const path_field *field, vec2 from, uint32_t stop, double arrival) {
    for (; !(stop & IS_GOAL); stop = field_next(field, stop))
        if (distance_squared(from, field_place(field, stop)) >= arrival * arrival &&
            !graph_is_clear(field->graph, from, field_place(field, field_next(field, stop))))
            break;
    return stop;
}

static way way_to(const path_field *field, uint32_t stop) {
    vec2 place = field_place(field, stop);
    return (way){stop & IS_GOAL ? WAY_LAST : WAY_ROUND, place.x, place.y};
}

static way way_barred(path_field *field, vec2 in_view) {
    return (way){field_falls_short(field, INFINITY) ? WAY_PENDING : WAY_NONE, in_view.x, in_view.y};
}

/* Most often the last waypoint is still in view and still on the way. If not, the kind is WAY_LOST. */
static way carried_on(path_field *field, vec2 from, way last) {
    path_graph *graph = field->graph;
    vec2 place = PLACE_OF(&last);
    uint32_t known = graph_find(graph, place);
    if (known == NO_WAYPOINT) return (way){WAY_LOST};
    bool has_way = field_cost(field, known, NO_WAY) != NO_WAY;
    uint32_t stop = has_way ? straightened(field, from, known, ARRIVAL_SHARE * graph->radius) : known;
    if (stop != known) return way_to(field, stop);
    if (!graph_is_clear(graph, from, place)) return (way){WAY_LOST};
    if (!has_way) return way_barred(field, place);
    vec2 onward = sub2(field_place(field, field_next(field, known)), place);
    return dot2(unit2(sub2(place, from)), unit2(onward)) < DOUBLING_BACK_COSINE ? (way){WAY_LOST}
                                                                                : way_to(field, known);
}

way paths_onward(const orr_world *world, vec2 from, double radius, orr_points goals, size_t reach, way last) {
    if (goals.count == 0) return (way){WAY_LOST};
    path_field *field = field_for(world, radius, goals, reach, from);
    bool has_waypoint = last.kind == WAY_ROUND || last.kind == WAY_NONE || last.kind == WAY_PENDING;
    way next = has_waypoint ? carried_on(field, from, last) : (way){WAY_LOST};
    if (next.kind != WAY_LOST || !has_room(world, from, radius)) return next;

    uint32_t stop = NO_WAYPOINT;
    double nearest = INFINITY;
    for (uint32_t i = 0; i < goals.count; i++) {
        if (!(distance_squared(from, field->spots[i]) < nearest)) continue;
        nearest = distance_squared(from, field->spots[i]);
        stop = IS_GOAL | i;
    }
    if (stop == NO_WAYPOINT) return next;
    if (graph_is_clear(field->graph, from, field_place(field, stop))) return way_to(field, stop);
    if (field_falls_short(field, sqrt(nearest))) return (way){WAY_PENDING};
    if (field_enter(field, from, &stop)) return way_to(field, straightened(field, from, stop, ARRIVAL_SHARE * radius));
    return stop == NO_WAYPOINT ? next : way_barred(field, field_place(field, stop));
}

orr_path orr_world_path(const orr_world *world, orr_point from, orr_point to, double radius) {
    radius = most(radius, SHIP_RADIUS_MIN);
    if (!has_room(world, from, radius) || !has_room(world, to, radius)) return (orr_path){0};
    if (terrain_lets_pass(&world->terrain, from, to, radius - SQUEEZE)) {
        *room_for_points(world->paths, 1) = to;
        return (orr_path){{world->paths->points, 1}};
    }
    path_field *field = &planner_for(world, radius)->single;
    field_begin(field, (orr_points){&to, 1}, &to, from, ANY_WORK);
    uint32_t stop;
    if (!field_enter(field, from, &stop)) return (orr_path){.work = field->work + 1};
    for (size_t count = 1;; count++, stop = field_next(field, stop)) {
        stop = straightened(field, from, stop, 0);
        from = room_for_points(world->paths, count)[count - 1] = field_place(field, stop);
        if (stop & IS_GOAL) return (orr_path){{world->paths->points, count}, field->work + 1};
    }
}

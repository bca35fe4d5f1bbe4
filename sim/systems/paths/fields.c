/* A field is a search outwards from its goals, which goes only as far as the questions so far have needed and is taken
 * up again for the next. With one goal and no limit on its work it is A* towards the first to ask, and otherwise it is
 * Dijkstra's, which always settles waypoints in the same order.
 *
 * Costs are whole numbers, and a waypoint's key is always above that of the stop before it. So when one is settled it
 * has met every stop that could be its best, and has the same cost and the same next stop however the search was aimed
 * or interrupted. */
#include "sim/systems/paths/fields.h"

#include <stdlib.h>

#include "sim/systems/terrain/polygons.h"

typedef struct progress {
    int64_t cost;
    uint64_t search;
    uint32_t next;
    bool settled;
} progress;

/* It must follow whatever may add waypoints. */
static void keep_up(path_field *field) {
    size_t capacity = field->graph->capacity;
    if (field->capacity >= capacity) return;
    field->progress = mem_resize(field->progress, capacity, sizeof *field->progress);
    while (field->capacity < capacity) field->progress[field->capacity++] = (progress){0};
}

static int64_t estimate(const path_field *field, uint32_t index) {
    if (!field->aimed) return 0;
    return (int64_t)(length2(sub2(field->graph->waypoints[index].place, field->aim)) * COST_PER_UNIT);
}

static bool is_settled(const path_field *field, uint32_t index) {
    return field->progress[index].search == field->search && field->progress[index].settled;
}

vec2 field_place(const path_field *field, uint32_t stop) {
    return stop & IS_GOAL ? field->spots[stop & ~IS_GOAL] : field->graph->waypoints[stop].place;
}

static void relax(path_field *field, uint32_t stop, int64_t so_far, const waypoint_link *links, size_t count) {
    keep_up(field);
    for (const waypoint_link *link = links; link < links + count; link++) {
        progress *known = &field->progress[link->to];
        int64_t cost = so_far + link->cost;
        if (known->search != field->search || cost < known->cost) {
            assert(!is_settled(field, link->to));
            *known = (progress){cost, field->search, stop};
            heap_push(&field->open, cost + estimate(field, link->to), link->to);
        } else if (cost == known->cost &&
                   lattice_sorts_before(field_place(field, stop), field_place(field, known->next))) {
            known->next = stop;
        }
    }
}

void field_begin(path_field *field, orr_points goals, const vec2 *spots, vec2 aim, size_t work_max) {
    free(field->goals);
    free(field->spots);
    field->goals = mem_copy(goals.items, goals.count, sizeof *field->goals);
    field->spots = mem_copy(spots, goals.count, sizeof *field->spots);
    field->goal_count = goals.count;
    field->aimed = goals.count == 1 && work_max == ANY_WORK;
    field->work_max = work_max;
    field->aim = aim;
    field->search++;
    field->open.count = field->work = 0;
    for (uint32_t i = 0; i < goals.count; i++) {
        waypoint_link links[CONES];
        if (!isnan(spots[i].x)) relax(field, IS_GOAL | i, 0, links, graph_look(field->graph, spots[i], links, NULL));
    }
}

void field_free(path_field *field) {
    free(field->goals);
    free(field->spots);
    free(field->progress);
    free(field->open.entries);
}

static void settle_nearest(path_field *field) {
    uint32_t nearest = heap_pop(&field->open);
    field->progress[nearest].settled = true;
    field->work++;
    const waypoint *point = graph_linked(field->graph, nearest);
    relax(field, nearest, field->progress[nearest].cost, point->links, point->link_count);
    /* Entries that were bettered go at once, so that the lowest key depends on the work alone. */
    while (field->open.count > 0 && field->progress[field->open.entries[0].item].settled) heap_pop(&field->open);
}

bool field_falls_short(path_field *field, double distance) {
    if (field->work_max == ANY_WORK) return false;
    for (; field->open.count > 0 && (double)field->open.entries[0].key < distance * COST_PER_UNIT;
         settle_nearest(field))
        if (field->work == field->work_max) return true;
    return false;
}

int64_t field_cost(path_field *field, uint32_t index, int64_t limit) {
    keep_up(field);
    while (!is_settled(field, index)) {
        if (field->open.count == 0 || field->work == field->work_max) return NO_WAY;
        if (field->open.entries[0].key - estimate(field, index) > limit) return NO_WAY;
        settle_nearest(field);
    }
    return field->progress[index].cost;
}

uint32_t field_next(const path_field *field, uint32_t index) {
    assert(is_settled(field, index));
    return field->progress[index].next;
}

bool field_enter(path_field *field, vec2 from, uint32_t *stop) {
    waypoint_link links[CONES];
    size_t count = graph_look(field->graph, from, links, NULL);
    int64_t best = NO_WAY;
    *stop = count ? links[0].to : NO_WAYPOINT;
    for (size_t i = 0; i < count; i++) {
        int64_t cost = field_cost(field, links[i].to, best - links[i].cost);
        if (cost >= best - links[i].cost) continue;
        best = cost + links[i].cost;
        *stop = links[i].to;
    }
    for (uint32_t i = 0; i < field->goal_count; i++) {
        vec2 spot = field->spots[i];
        if (isnan(spot.x) || link_cost(from, spot) >= best || !graph_is_clear(field->graph, from, spot)) continue;
        best = link_cost(from, spot);
        *stop = IS_GOAL | i;
    }
    return best != NO_WAY;
}

void field_validate(const path_field *field) {
    assert(field->work <= field->work_max);
    for (uint32_t index = 0; index < field->capacity; index++) {
        if (!is_settled(field, index)) continue;
        const progress *known = &field->progress[index];
        const waypoint *point = &field->graph->waypoints[index];
        int64_t rest = known->next & IS_GOAL ? 0 : field->progress[known->next].cost;
        assert(known->cost == rest + link_cost(field_place(field, known->next), point->place));
        for (const waypoint_link *link = point->links; link < point->links + point->link_count; link++)
            assert(field->progress[link->to].cost <= known->cost + link->cost);
    }
}

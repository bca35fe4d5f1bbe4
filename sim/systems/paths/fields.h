/* A field says, for each waypoint, how far the nearest of some goals is and which way to go. */
#pragma once

#include "sim/systems/paths/graph.h"

/* A stop on a way is a waypoint, or with this bit one of the goals. */
#define IS_GOAL (UINT32_C(1) << 31)
#define NO_WAY INT64_MAX
#define ANY_WORK SIZE_MAX

typedef struct path_field {
    path_graph *graph;
    vec2 *goals, *spots; /* As they were asked for, and where the circle fits. A spot's x is NAN if it fits nowhere. */
    size_t goal_count;
    bool aimed;
    vec2 aim;
    struct progress *progress; /* By waypoint. */
    size_t capacity;
    uint64_t search; /* Progress of any other is out of date. */
    heap open;
    size_t work, work_max; /* Waypoints settled. Its keeper may raise the limit. */
    int64_t used_tick;     /* For its keeper. */
} path_field;

/* `field` is zeroed but for its graph, or has been used before. Searching is quickest near `aim`, and right anywhere.
 * A field with a limit on its work is not aimed, since that would decide which waypoints are within the limit. */
void field_begin(path_field *field, orr_points goals, const vec2 *spots, vec2 aim, size_t work_max);
void field_free(path_field *field);
void field_validate(const path_field *field);

/* Whether the limit on its work stops it before it has come `distance` from the goals, which may be INFINITY. */
bool field_falls_short(path_field *field, double distance);
/* From a waypoint to the nearest goal. It says NO_WAY beyond the limit on its work, and may if that is over `limit`. */
int64_t field_cost(path_field *field, uint32_t index, int64_t limit);
/* The stop after a waypoint that has a way. */
uint32_t field_next(const path_field *field, uint32_t index);
vec2 field_place(const path_field *field, uint32_t stop);
/* The best first stop from a place that has room. If there is no way, it says so and gives any waypoint in view, or
 * NO_WAYPOINT. */
bool field_enter(path_field *field, vec2 from, uint32_t *stop);

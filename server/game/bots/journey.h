/* Getting to a place. Among terrain a pilot follows the first few points of a path, so it seldom has to search. */
#pragma once

#include "server/game/bots/sight.h"

#define JOURNEY_POINTS 8

/* Starts as {0}. */
typedef struct journey {
    vec2 goal, points[JOURNEY_POINTS];
    size_t next, count; /* A count of 0 means that there was no way. */
    int64_t stale_tick;
} journey;

/* The velocity that follows a way to `goal`, or to the nearest spot where the ship fits. False if there is none. */
bool journey_follow(journey *journey, sight *sight, vec2 goal, vec2 *velocity);
/* The velocity that brings it right onto `goal`, moving at `final`, in open ground. It goes round a ball that is in the
 * way, unless the goal is on that ball. */
vec2 journey_arrive(sight *sight, vec2 goal, vec2 final);

/* Ways for a circle among the terrain. All that is kept here is derived: an answer depends only on the terrain and the
 * question, and never on what was asked before. */
#pragma once

#include "sim/state/world.h"

struct paths *paths_create(void);
void paths_destroy(struct paths *paths);
void paths_validate(const orr_world *world);

/* Within this share of its radius, a circle has reached a waypoint. It slides round whatever that leaves in its way. */
#define ARRIVAL_SHARE 0.5

/* Where a circle should head next, to reach whichever of the goals has the shortest way. A goal with no room for it
 * stands for the nearest spot that has. `last` is the previous answer, which spares most of the search.
 * Only the `reach` waypoints nearest to the goals are searched, or all for SIZE_MAX. Beyond them it is WAY_PENDING. */
way paths_onward(const orr_world *world, vec2 from, double radius, orr_points goals, size_t reach, way last);

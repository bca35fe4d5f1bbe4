/* The last stretch to a place that a game has named, where being nearly there is not enough. */
#pragma once

#include "server/game/bots/sight.h"

/* The velocity that brings it to `goal`, moving at `final`, in open ground. It goes round a ball that is in the way,
 * unless the goal is on that ball. */
vec2 arrival_velocity(sight *sight, vec2 goal, vec2 final);

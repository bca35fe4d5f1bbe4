/* The three merge passes: offscreen, soft cap and nearby. */
#pragma once

#include "sim/state/world.h"

/* The most XP that a merge may put in one orb. */
int64_t orbs_merge_cap(const orr_world *world);
/* Runs the passes that are due this tick. */
void orbs_merge(orr_world *world);

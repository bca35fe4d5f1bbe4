/* Where new rocks come from. */
#pragma once

#include "sim/state/world.h"

void asteroids_new_round(orr_world *world);
/* Replaces the rocks that have been gone long enough. */
void asteroids_replace_due(orr_world *world);
/* Fills the field at once. */
void asteroids_refill(orr_world *world);

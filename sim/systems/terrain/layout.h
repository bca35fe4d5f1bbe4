/* The terrain that a round starts with. */
#pragma once

#include "sim/state/world.h"

/* Replaces all terrain: the config's shapes, then those made from the seed, then any arena. */
void terrain_lay_out(orr_world *world);

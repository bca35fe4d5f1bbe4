/* How a config reaches a world: at its creation, and by `set`. */
#pragma once

#include "sim/state/world.h"

/* Takes ownership of a checked config, and works out what follows from it. */
void tuning_adopt(orr_world *world, orr_config *config);
bool tuning_set(orr_world *world, const char *key, orr_value value, orr_error *error);

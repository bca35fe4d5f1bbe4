/* Every index and cache that a world keeps from one tick to the next, against the state that it was made from. */
#pragma once

#include "sim/state/world.h"

/* Between steps. It asserts, and checks a large pool only at some ticks. */
void world_validate(const orr_world *world);

/* What the passing of a tick does to effects, dashes and cooldowns. */
#pragma once

#include "sim/state/world.h"

/* Effects heal and hurt, and then all that no ship's step has counted down loses a tick. */
void holdings_step(orr_world *world);

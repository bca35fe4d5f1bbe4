/* What bullets strike. Each takes the first thing on its path, and sees what older bullets did this tick. */
#pragma once

#include "sim/state/world.h"

void resolve_bullet_hits(orr_world *world);

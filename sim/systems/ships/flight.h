/* What ships do with their input: steer, move and fire. */
#pragma once

#include "sim/state/world.h"

void ships_fly(orr_world *world);

/* What actors do of their own accord. */
#pragma once

#include "sim/state/world.h"

void actors_move_and_fire(orr_world *world);

/* What each orb does in a tick: snap, pull, lock-on, drift and contact. */
#pragma once

#include "sim/state/world.h"

void orbs_move(orr_world *world);

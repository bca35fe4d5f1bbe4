/* Terrain that stops bullets. It stands at every height, so only a bullet's path across the plane counts. */
#pragma once

#include "sim/state/kind.h"

void cover_search(const orr_world *world, const bullet *bullet, target *first);

/* Terrain that stops bullets. It stands at every height, so only a bullet's path across the plane counts. */
#pragma once

#include "sim/state/kind.h"

void cover_search(const orr_world *world, const bullet *bullet, target *first);
/* Whether there is cover between a point and the nearest part of a body. */
bool cover_shelters(const orr_world *world, const body *body, vec2 point);

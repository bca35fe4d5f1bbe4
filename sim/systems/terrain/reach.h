/* Keeps what ships collect within their reach: an orb or a pickup may pass through terrain, but not rest deep in it. */
#pragma once

#include "sim/state/world.h"

/* Where one that comes to rest at `place` is put. That is `place` itself if a ship can get it there. */
vec2 reach_for_orb(const orr_world *world, vec2 place);
vec2 reach_for_pickup(const orr_world *world, vec2 place);

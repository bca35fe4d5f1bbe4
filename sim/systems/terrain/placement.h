/* Finds room for a ship among the terrain. */
#pragma once

#include "sim/state/world.h"

bool terrain_has_room(const orr_world *world, vec2 place);
/* `place` if a ship may be there, else the nearest free spot on its own side of every wall. If terrain leaves no
 * such spot, the nearest place within bounds. */
vec2 terrain_settle(const orr_world *world, vec2 place);

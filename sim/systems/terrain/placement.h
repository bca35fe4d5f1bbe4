/* Finds room for a ship, or any other circle, among the terrain. */
#pragma once

#include "sim/state/world.h"

bool terrain_has_room(const orr_world *world, vec2 place);
/* `place` if the circle may be there, else the nearest free spot, on its own side of every wall if that has one. If
 * terrain leaves no spot, the nearest place within bounds. */
vec2 terrain_settle_circle(const orr_world *world, vec2 place, double radius);

static inline vec2 terrain_settle(const orr_world *world, vec2 place) {
    return terrain_settle_circle(world, place, world->config->ship.radius);
}

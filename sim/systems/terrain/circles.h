/* The mover, on a world's terrain. */
#pragma once

#include "sim/state/world.h"

/* `nearby` starts zeroed and is kept between ticks for speed, or is NULL. */
shape_set terrain_shapes(const terrain_pool *terrain, neighbourhood *nearby);

static inline orr_flight_rules terrain_flight_rules(const orr_world *world) {
    orr_flight_rules rules = world->rates.flight;
    rules.arena_x = world->terrain.arena.x;
    rules.arena_y = world->terrain.arena.y;
    rules.arena_half = world->terrain.arena.half;
    return rules;
}

/* Moves any circle for one tick, inside the world and the arena, with no events. One that starts inside terrain needs
 * terrain_settle_circle first. */
void terrain_move_circle(const orr_world *world, neighbourhood *nearby, double radius, vec2 *place, vec2 *velocity);

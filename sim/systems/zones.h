/* Zones: who is in them, and spawning there. */
#pragma once

#include "sim/state/world.h"

static inline bool zone_holds(const zone *zone, vec2 point) {
    if (zone->circle > 0) return distance_squared(point, PLACE_OF(zone)) <= zone->circle * zone->circle;
    return box_holds(box_around(PLACE_OF(zone), zone->hx, zone->hy), point);
}

/* At least all that it holds. */
static inline orr_box zone_bounds(const zone *zone) {
    return box_around(PLACE_OF(zone), zone->hx + zone->circle + 1, zone->hy + zone->circle + 1);
}

/* From an add_zone command. There must be room. */
int64_t zones_add(orr_world *world, const orr_command *command);
/* From a set_zone command that suits its shape. */
void zones_set(orr_world *world, zone *zone, const orr_command *command);
void zones_move(orr_world *world);
/* Its occupants exit. */
void zones_remove(orr_world *world, size_t slot);
/* It exits at the end of the step, even if another ship has its id by then. */
void zones_ship_left(orr_world *world, const ship *ship);
/* Lays out terrain.zones. */
void zones_new_round(orr_world *world);

/* Announces who has entered and left since the last step. Nothing may move after it. */
void zones_step(orr_world *world);
/* Works out the occupants without announcing any. */
void zones_find_occupants(orr_world *world);

/* A random point for a ship: in a spawn zone of its team, or else of none, or else anywhere; and within `bounds`. */
vec2 zones_spawn_point(orr_world *world, const ship *ship, orr_box bounds);

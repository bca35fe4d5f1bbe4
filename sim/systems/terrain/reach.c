
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/bodies.h"

/* What lies outside a sealed arena stays there, for when it opens. */
static bool is_shut_out(const orr_world *world, vec2 place) {
    const arena_state *arena = &world->terrain.arena;
    return arena->half > 0 && !box_holds(box_around(PLACE_OF(arena), arena->half, arena->half), place);
}

/* Of the widest ship, and so of all. */
static vec2 within_reach(const orr_world *world, vec2 place, double radius, double reach) {
    if (world->config->revision < 3 || is_shut_out(world, place) || terrain_has_room(world, place, radius))
        return place;
    /* Most lie near the surface, and these few tries spare them the search. */
    static const vec2 ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        vec2 stand = add2(place, scale2(ways[i], reach));
        if (box_holds(terrain_bounds(world, radius), stand) && terrain_has_room(world, stand, radius)) return place;
    }
    vec2 spot = terrain_settle_circle(world, place, radius);
    return distance_squared(spot, place) <= reach * reach ? place : spot;
}

/* Short of the magnet's whole range, which would need a ship at one exact spot. */
vec2 reach_for_orb(const orr_world *world, vec2 place) {
    double radius = widest_ship_radius(world->config);
    return within_reach(world, place, radius, most(world->config->orbs.magnet_range - radius, radius));
}

vec2 reach_for_pickup(const orr_world *world, vec2 place) {
    double radius = widest_ship_radius(world->config);
    return within_reach(world, place, radius, radius);
}

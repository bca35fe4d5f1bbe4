#include "sim/systems/actors/actors.h"
#include "sim/systems/terrain/terrain.h"

const ship *actor_nearest_seen(const orr_world *world, const actor *actor, double range) {
    const ship *seen = NULL;
    double nearest = range * range;
    FOR_EACH (ship, world->ships) {
        double squared = distance_squared(PLACE_OF(ship), PLACE_OF(actor));
        if (squared > nearest || (seen && squared == nearest) || !ship->alive || ship->team == actor_side(actor))
            continue;
        if (!terrain_sees(&world->terrain, PLACE_OF(actor), PLACE_OF(ship))) continue;
        seen = ship;
        nearest = squared;
    }
    return seen;
}

const ship *actor_aim(const orr_world *world, const actor *actor, const ship *quarry, double range) {
    if (length2(sub2(PLACE_OF(quarry), PLACE_OF(actor))) > range) return NULL;
    if (world->config->revision < 3 || world->terrain.cover == 0) return quarry;
    if (quarry->id != actor->target) return actor_nearest_seen(world, actor, range);
    return terrain_sees(&world->terrain, PLACE_OF(actor), PLACE_OF(quarry)) ? quarry : NULL;
}

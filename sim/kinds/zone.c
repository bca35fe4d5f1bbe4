/* Zones: boxes and circles that stop nothing. Their rules are in sim/systems/zones.c. */
#include <stdlib.h>

#include "sim/kinds/declare.h"
#include "sim/systems/zones.h"

#define SYSTEM SYSTEM_OF(ORR_ZONE)

static bool add_zone(const command_call *call) {
    if (!needs_space(call, call->world->zones.pool.count, ZONES_MAX, "zones")) return false;
    *call->created = zones_add(call->world, call->command);
    return true;
}

static bool is_one_shape(double hx, double hy, double radius) {
    return radius > 0 ? hx == 0 && hy == 0 : hx > 0 && hy > 0;
}

static bool check_zone(const orr_command *command, orr_error *error) {
    return is_one_shape(command->add_zone.hx, command->add_zone.hy, command->add_zone.radius) ||
           REFUSE(error, "radius", "a zone needs either hx and hy, or a radius");
}

static int64_t capacity(const orr_config *config) {
    (void)config;
    return ZONES_MAX;
}

static double radius(const orr_world *world, const void *row) {
    (void)world;
    const zone *zone = row;
    return zone->circle + length2((vec2){zone->hx, zone->hy});
}

static void destroy(orr_world *world) {
    free(world->occupants.items);
    free(world->next_occupants.items);
}

static bool restored(orr_world *world, orr_error *error) {
    for (size_t slot = 0; slot < world->zones.pool.count; slot++) {
        const zone *zone = &world->zones.rows[slot];
        if (!is_one_shape(zone->hx, zone->hy, zone->circle))
            return REFUSE(error, "zones", "zone %" PRId64 " needs either hx and hy, or a radius", zone->id);
    }
    return true;
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const zone *zone = &world->zones.rows[slot];
    entity->zone = (__typeof__(entity->zone)){zone->name, zone->hx, zone->hy, zone->team, zone->spawn, zone->visible};
}

/* clang-format off */
static const command_def commands[] = {
    [ORR_CMD_ADD_ZONE] = {add_zone, check_zone, .schema = SCHEMA("add_zone",
        "Adds a box or a circle that reports who enters and leaves it.",
        ARGUMENT(add_zone, name, UP_TO(ORR_NAME_SIZE, "Its name, which its events repeat. Zones may share one.")),
        PLACE(add_zone, x, 0, "Centre."), PLACE(add_zone, y, 0, "Centre."),
        NUMBER(add_zone, hx, 0, 0, PLACE_MAX, "Box: half its width."),
        NUMBER(add_zone, hy, 0, 0, PLACE_MAX, "Box: half its height."),
        NUMBER(add_zone, radius, 0, 0, PLACE_MAX, "Circle: its radius."),
        ARGUMENT(add_zone, spawn, .doc = "Whether ships join and respawn in it."),
        TEAM(add_zone, "The team that spawns in it, and whose colour it has; 0 for none."),
        ARGUMENT(add_zone, visible, .doc = "Whether clients draw it."),
        ARGUMENT(add_zone, actors, .doc = "Whether it reports actors as well as ships."))},
};

static const field tunables[] = {
    {{"terrain.zones", "Zones for every level, in the fields of add_zone.", ORR_SHAPES,
      .length_max = ZONES_MAX, .since = 2, .timing = ORR_NEXT_ROUND,
      .item = &commands[ORR_CMD_ADD_ZONE].schema.info, .item_type = ORR_CMD_ADD_ZONE},
     .offset = offsetof(orr_config, terrain.zones)},
};

static const field zone_fields[] = {
    ROW(zones, id, ENTITY_ID),
    ROW(zones, name, UP_TO(ORR_NAME_SIZE, "Its name.")),
    ROW(zones, x, WITHIN(-PLACE_MAX, PLACE_MAX, "Centre.")), ROW(zones, y, WITHIN(-PLACE_MAX, PLACE_MAX, "Centre.")),
    ROW(zones, hx, WITHIN(0, PLACE_MAX, "Half a box's width; otherwise 0.")),
    ROW(zones, hy, WITHIN(0, PLACE_MAX, "Half a box's height; otherwise 0.")),
    ROW_AS("radius", zones, circle, WITHIN(0, PLACE_MAX, "A circle's radius; otherwise 0.")),
    ROW(zones, spawn, .doc = "Whether ships spawn in it."),
    ROW(zones, team, ITS_TEAM),
    ROW(zones, visible, .doc = "Whether clients draw it."),
    ROW(zones, actors, .doc = "Whether it reports actors."),
};

static const field zone_system[] = {LATE_NEXT_ID(zones, 2)};

static const table tables[] = {
    MANY("zones", zone_fields, zones, ZONES_MAX, REHASHED, "Zones."),
    SINGLE("systems.zones", zone_system, "Bookkeeping for zones."),
};

#define CROSSING HAS(ship, "The ship, or 0."), AS("actor", other, "The actor, or 0."), AS("zone", target, "The zone."), \
    HAS(name, "The zone's name."), HAS(team, "The ship's or the actor's team."), HAS(tag, "The actor's tag."), EVENT_PLACE
static const schema events[] = {
    [ORR_EVENT_ENTER] = SCHEMA("enter", "The centre of a living ship, or of an actor, came into a zone.", CROSSING),
    [ORR_EVENT_EXIT] = SCHEMA("exit", "It moved out, died or left, or the zone was removed.", CROSSING),
};
/* clang-format on */

const kind zone_kind = {
    .declares = {"zones", 2, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)},
    .pool = offsetof(orr_world, zones),
    .row_size = sizeof(zone),
    .cell_size = 1024,
    .capacity = capacity,
    .lazy = true,
    .radius = radius,
    .destroy = destroy,
    .restored = restored,
    .new_round = zones_new_round,
    .remove = zones_remove,
    .describe = describe,
    .ship_left = zones_ship_left,
};

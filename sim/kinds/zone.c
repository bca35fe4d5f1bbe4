/* Zones: boxes and circles that stop nothing. Their rules are in sim/systems/zones.c. */
#include <stdlib.h>

#include "sim/kinds/declare.h"
#include "sim/systems/zones.h"

#define SYSTEM SYSTEM_OF(ORR_ZONE)

static bool add_zone(const command_call *call) {
    if (!needs_space(call, call->world->zones.pool.count, ZONES_MAX, "zones")) return false;
    if (!needs_sprite(call, call->command->add_zone.sprite)) return false;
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

static bool set_zone(const command_call *call) {
    const __typeof__(call->command->set_zone) *given = &call->command->set_zone;
    zone *zone = pool_find(&call->world->zones.pool, given->id);
    if (!zone) return REFUSE(call->error, "id", "there is no zone %" PRId64, given->id);
    if (zone->circle > 0 && (given->hx != ORR_AUTO || given->hy != ORR_AUTO))
        return REFUSE(call->error, "hx", "zone %" PRId64 " is a circle, so give it a radius", zone->id);
    if (zone->circle == 0 && given->radius != ORR_AUTO)
        return REFUSE(call->error, "radius", "zone %" PRId64 " is a box, so give it hx and hy", zone->id);
    zones_set(call->world, zone, call->command);
    return true;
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
    FOR_EACH (zone, world->zones) {
        bool keeps_shape = is_one_shape(zone->goal_hx, zone->goal_hy, zone->goal_circle) &&
                           (zone->goal_circle > 0) == (zone->circle > 0);
        if (!is_one_shape(zone->hx, zone->hy, zone->circle) || (zone->size_ticks > 0 && !keeps_shape))
            return REFUSE(error, "zones", "zone %" PRId64 " needs either hx and hy, or a radius", zone->id);
    }
    return true;
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const zone *zone = &world->zones.rows[slot];
    entity->sprite = look_of(world, ZONE_LOOKS, zone->id);
    entity->zone = (__typeof__(entity->zone)){
        zone->name, zone->hx, zone->hy, zone->team, zone->spawn, zone->visible || entity->sprite, zone->conceals};
    if (zone->place_ticks == 0) return;
    double seconds_left = (double)zone->place_ticks * world->rates.dt;
    entity->vx = (zone->goal_x - zone->x) / seconds_left;
    entity->vy = (zone->goal_y - zone->y) / seconds_left;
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
        ARGUMENT(add_zone, actors, .doc = "Whether it reports actors as well as ships."),
        ARGUMENT(add_zone, conceals, .doc = "Whether what is inside it is hidden from players outside.", .since = 3),
        SPRITE(add_zone, ", drawn in place of its outline. It makes the zone visible."))},
    [ORR_CMD_SET_ZONE] = {set_zone, .since = 3, .schema = SCHEMA("set_zone",
        "Moves a zone or changes its size, at a steady rate. What is left out stays as it is, or goes on changing.",
        NUMBER(set_zone, id, 0, 1, ORR_INT_MAX, "Its id.", .required = true),
        PLACE(set_zone, x, ORR_AUTO, "Centre."), PLACE(set_zone, y, ORR_AUTO, "Centre."),
        NUMBER(set_zone, hx, ORR_AUTO, 0, PLACE_MAX, "Box: half its width."),
        NUMBER(set_zone, hy, ORR_AUTO, 0, PLACE_MAX, "Box: half its height."),
        NUMBER(set_zone, radius, ORR_AUTO, 0, PLACE_MAX, "Circle: its radius."),
        NUMBER(set_zone, seconds, 0, 0, DURATION_MAX_S, "How long it takes; 0 for a jump."))},
};

static const field tunables[] = {
    {{"terrain.zones", "Zones for every level, in the fields of add_zone.", ORR_SHAPES,
      .length_max = ZONES_MAX, .since = 2, .timing = ORR_NEXT_ROUND,
      .item = &commands[ORR_CMD_ADD_ZONE].schema.info, .item_type = ORR_CMD_ADD_ZONE},
     .offset = offsetof(orr_config, terrain.zones)},
};

#define GOAL(name, member, low) ROW_AS(name, zones, member, WITHIN(low, PLACE_MAX, "From set_zone; 0 at rest."), .since = 3)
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
    ROW(zones, place_ticks, WHOLE("Ticks until its centre is at its goal; 0 at rest."), .since = 3),
    ROW(zones, size_ticks, WHOLE("Ticks until its size is its goal; 0 at rest."), .since = 3),
    GOAL("goal_x", goal_x, -PLACE_MAX), GOAL("goal_y", goal_y, -PLACE_MAX),
    GOAL("goal_hx", goal_hx, 0), GOAL("goal_hy", goal_hy, 0), GOAL("goal_radius", goal_circle, 0),
    ROW(zones, conceals, .doc = "Whether it hides what is inside.", .since = 3),
};

static const field zone_system[] = {LATE_NEXT_ID(zones, 2)};

static const field look_fields[] = LOOK_FIELDS(ZONE_LOOKS);

static const table tables[] = {
    MANY("zones", zone_fields, zones, ZONES_MAX, REHASHED, "Zones."),
    LOOKS("zone", ZONE_LOOKS, ZONES_MAX),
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
    .move = zones_move,
    .ship_left = zones_ship_left,
};

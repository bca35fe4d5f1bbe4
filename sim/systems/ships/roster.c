#include "sim/systems/ships/ships.h"

#include <inttypes.h>

#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/state/ships.h"
#include "sim/support/refusal.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/screen.h"
#include "sim/tables/bodies.h"

#define CONNECTING_SHIELD_S 30

bool ships_restored(orr_world *world, orr_error *error) {
    FOR_EACH (ship, world->ships) {
        if (!box_holds(world_box(world), PLACE_OF(ship)))
            return REFUSE(error, "ships", "ship %" PRId64 " is outside the world", ship->id);
        if (ship->alive != (ship->hp > 0) || ship->spent_xp > ship->xp)
            return REFUSE(error, "ships", "ship %" PRId64 " has hp or XP that contradict its other fields", ship->id);
        orr_error cause;
        if (!body_check(world->config, "body", ship->body_name, &cause))
            return REFUSE(error, "ships", "ship %" PRId64 ": %s", ship->id, cause.message);
        gear_equip(world, ship);
    }
    return ship_ids_restored(world, error);
}

static ship newcomer(const orr_world *world, const char *body, int64_t id, const char name[ORR_NAME_SIZE],
                     const char user[ORR_USER_SIZE], bool bot, int64_t team) {
    ship fresh = {.id = id, .bot = bot, .team = team, .multipliers = {1, 1, 1, 1, 1}};
    memcpy(fresh.name, name, strlen(name) + 1);
    memcpy(fresh.user, user, strlen(user) + 1);
    memcpy(fresh.body_name, body, strlen(body) + 1);
    gear_equip(world, &fresh);
    return fresh;
}

/* Only a join gives a shield that is longer than a respawn's. */
static bool has_yet_to_play(const orr_world *world, const ship *ship) {
    return world->config->revision >= 3 &&
           ship->shield_end_tick > world->tick + 1 + ticks_in(world, world->config->ship.shield_s);
}

void ships_new_round(orr_world *world) {
    FOR_EACH (veteran, world->ships) {
        orr_input input = veteran->input;
        int64_t shield_end_tick = has_yet_to_play(world, veteran) ? veteran->shield_end_tick : 0;
        *veteran =
            newcomer(world, veteran->body_name, veteran->id, veteran->name, veteran->user, veteran->bot, veteran->team);
        veteran->input = input;
        veteran->shield_end_tick = shield_end_tick;
        ship_spawn(world, veteran);
    }
    rows_reindex(world, &world->ships.any);
}

static orr_event *announce_ship(orr_world *world, orr_event_type type, const ship *ship) {
    orr_event *event = announce(world, type, ship->id, in_plane(PLACE_OF(ship)));
    memcpy(event->name, ship->name, sizeof ship->name);
    return event;
}

void ship_join(orr_world *world, const orr_command *join) {
    ship_pool *ships = &world->ships;
    size_t slot = ship_slot_for(ships, join->ship);
    pool_insert(&ships->pool, slot);
    const char *body = name_is_left_out(join->join.body) ? world->config->ship.body : join->join.body;
    ships->rows[slot] =
        newcomer(world, body, join->ship, join->join.name, join->join.user, join->join.bot, join->join.team);
    world->screen_edits++;
    rows_reindex(world, &world->ships.any);
    ship_spawn(world, &ships->rows[slot]);
    double shield_s = world->config->ship.join_shield_s;
    int64_t shield_ticks = ticks_in(world, shield_s >= 0 ? shield_s : join->join.connected ? CONNECTING_SHIELD_S : 0);
    if (shield_ticks > 0) ships->rows[slot].shield_end_tick = world->tick + shield_ticks;
    orr_event *event = announce_ship(world, ORR_EVENT_JOIN, &ships->rows[slot]);
    event->tag = join->join.identity;
    event_set_table(world, event, join->join.saved);
}

void ship_leave(orr_world *world, ship *leaver) {
    ship_pool *ships = &world->ships;
    announce_ship(world, ORR_EVENT_LEAVE, leaver);
    CALL_KINDS(world, ship_left, world, leaver);
    screen_forget_ship(world, leaver);
    gear_ship_left(world, leaver);
    ship_ids_retire(world, leaver->id);
    rows_remove(&ships->any, (size_t)(leaver - ships->rows), 1);
}

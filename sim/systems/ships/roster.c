#include "sim/systems/ships/roster.h"

#include <inttypes.h>

#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/state/ships.h"
#include "sim/support/refusal.h"
#include "sim/systems/screen.h"
#include "sim/systems/ships/life.h"

bool ships_restored(orr_world *world, orr_error *error) {
    FOR_EACH (ship, world->ships) {
        if (!box_holds(world_box(world), PLACE_OF(ship)))
            return REFUSE(error, "ships", "ship %" PRId64 " is outside the world", ship->id);
        if (ship->alive != (ship->hp > 0) || ship->spent_xp > ship->xp)
            return REFUSE(error, "ships", "ship %" PRId64 " has hp or XP that contradict its other fields", ship->id);
    }
    return true;
}

static ship newcomer(int64_t id, const char name[ORR_NAME_SIZE], const char user[ORR_USER_SIZE], bool bot,
                     int64_t team) {
    ship fresh = {.id = id, .bot = bot, .team = team, .multipliers = {1, 1, 1, 1, 1}};
    memcpy(fresh.name, name, strlen(name) + 1);
    memcpy(fresh.user, user, strlen(user) + 1);
    return fresh;
}

void ships_new_round(orr_world *world) {
    FOR_EACH (veteran, world->ships) {
        orr_input input = veteran->input;
        *veteran = newcomer(veteran->id, veteran->name, veteran->user, veteran->bot, veteran->team);
        veteran->input = input;
        ship_spawn(world, veteran);
    }
    rows_reindex(world, &world->ships.any);
}

int64_t ships_lowest_free_id(const orr_world *world) {
    int64_t id = 1;
    FOR_EACH (ship, world->ships) id += ship->id == id;
    return id;
}

static void announce_ship(orr_world *world, orr_event_type type, const ship *ship) {
    memcpy(announce(world, type, ship->id, in_plane(PLACE_OF(ship)))->name, ship->name, sizeof ship->name);
}

void ship_join(orr_world *world, const orr_command *join) {
    ship_pool *ships = &world->ships;
    size_t slot = ship_slot_for(ships, join->ship);
    memmove(&ships->rows[slot + 1], &ships->rows[slot], (ships->pool.count++ - slot) * sizeof(ship));
    ships->rows[slot] = newcomer(join->ship, join->join.name, join->join.user, join->join.bot, join->join.team);
    world->screen_edits++;
    rows_reindex(world, &world->ships.any);
    ship_spawn(world, &ships->rows[slot]);
    int64_t shield_ticks = ticks_in(world, world->config->ship.join_shield_s);
    if (shield_ticks > 0) ships->rows[slot].shield_end_tick = world->tick + shield_ticks;
    announce_ship(world, ORR_EVENT_JOIN, &ships->rows[slot]);
}

void ship_leave(orr_world *world, ship *leaver) {
    ship_pool *ships = &world->ships;
    announce_ship(world, ORR_EVENT_LEAVE, leaver);
    CALL_KINDS(world, ship_left, world, leaver);
    screen_forget_ship(world, leaver->id);
    rows_remove(&ships->any, (size_t)(leaver - ships->rows), 1);
}

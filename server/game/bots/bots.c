#include "server/game/bots/bots.h"

#include "base/memory.h"
#include "proto/wire/message.h"
#include "server/game/bots/pilot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct bot {
    pilot pilot;
    char name[ORR_NAME_SIZE];
} bot;

struct bots {
    size_t size;
    uint64_t seed;
    bot *items; /* In order of ship id. */
    size_t count, capacity;
    orr_command *commands;
    size_t command_count, command_capacity;
    sight sight;
    commander commander;
    int64_t bot_tunables_age_ticks;
};

bots *bots_create(size_t size, uint64_t seed) {
    bots *created = mem_alloc(1, sizeof *created);
    created->seed = seed;
    bots_resize(created, size);
    return created;
}

void bots_destroy(bots *bots) {
    if (!bots) return;
    free(bots->items);
    free(bots->commands);
    sight_free(&bots->sight);
    free(bots);
}

void bots_resize(bots *bots, size_t size) {
    bots->size = size < BOTS_MAX ? size : BOTS_MAX;
}

size_t bots_wanted(const bots *bots) {
    return bots->size;
}

void bots_obey(bots *bots, commander commander) {
    bots->commander = commander;
}

static orr_command *add_command(bots *bots, orr_command_type type) {
    bots->commands = mem_grow(bots->commands, &bots->command_capacity, bots->command_count + 1, sizeof *bots->commands);
    orr_command *command = &bots->commands[bots->command_count++];
    *command = orr_command_new(type);
    return command;
}

/* The world is the only record of who is aboard, so refusals, kicks and restores need no special case. Both lists are
 * in order of id. */
static void sync_with_world(bots *bots, const orr_world *world) {
    size_t kept = 0;
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++) {
        if (!ship.ship.bot || strcmp(ship.ship.user, BOT_USER) != 0) continue;
        while (kept < bots->count && bots->items[kept].pilot.ship < ship.id)
            memmove(&bots->items[kept], &bots->items[kept + 1], (--bots->count - kept) * sizeof(bot));
        if (kept == bots->count || bots->items[kept].pilot.ship != ship.id) {
            bots->items = mem_grow(bots->items, &bots->capacity, bots->count + 1, sizeof(bot));
            memmove(&bots->items[kept + 1], &bots->items[kept], (bots->count++ - kept) * sizeof(bot));
            bots->items[kept] = (bot){.pilot = pilot_new(ship.id, bots->seed)};
            snprintf(bots->items[kept].name, ORR_NAME_SIZE, "%s", ship.ship.name);
        }
        kept++;
    }
    bots->count = kept;
}

/* "Io", "Europa"… and then "Io 2". */
static void write_name(size_t number, char name[ORR_NAME_SIZE]) {
    static const char *const moons[] = {
        "Io",   "Europa", "Titan", "Triton", "Phobos", "Miranda", "Callisto", "Oberon",
        "Rhea", "Charon", "Mimas", "Ariel",  "Deimos", "Tethys",  "Nereid",   "Dione",
    };
    const char *moon = moons[number % COUNT_OF(moons)];
    if (number < COUNT_OF(moons)) {
        snprintf(name, ORR_NAME_SIZE, "%s", moon);
    } else {
        snprintf(name, ORR_NAME_SIZE, "%s %zu", moon, number / COUNT_OF(moons) + 1);
    }
}

static bool name_taken(const bots *bots, const char *name) {
    for (size_t i = 0; i < bots->count; i++) {
        if (strcmp(bots->items[i].name, name) == 0) return true;
    }
    return false;
}

static void add_missing(bots *bots, const orr_world *world) {
    if (bots->count >= bots->size) return;
    size_t capacity = (size_t)orr_config_number(orr_world_config(world), "ship.capacity");
    size_t ships = orr_world_slots(world, ORR_SHIP);
    if (ships > 0 && orr_world_status(world).closed) return;
    size_t number = 0;
    for (size_t joined = 0; bots->count + joined < bots->size && ships + joined < capacity; joined++) {
        orr_command *join = add_command(bots, ORR_CMD_JOIN);
        join->join.bot = true;
        snprintf(join->join.user, sizeof join->join.user, "%s", BOT_USER);
        do {
            write_name(number++, join->join.name);
        } while (name_taken(bots, join->join.name));
    }
}

/* Tunables can change at any tick; a second's delay in noticing does a pilot no harm. */
static void refresh_sight(bots *bots, const orr_world *world) {
    sight *sight = &bots->sight;
    if ((double)++bots->bot_tunables_age_ticks >= sight->rules.tick_rate) {
        sight->rules = bot_tunables_read(orr_world_config(world));
        secrecy_configure(&sight->secrecy, orr_world_config(world));
        bots->bot_tunables_age_ticks = 0;
    }
    sight->world = world;
    sight->path_work = 0;
    sight->status = orr_world_status(world);
    if (bots->count > 0) secrecy_update(&sight->secrecy, world, &sight->status);
}

static void answer_question(bots *bots, pilot *pilot, const orr_question *question, const orders *orders) {
    int64_t choice = pilot_answer(pilot, &bots->sight, question, orders);
    if (choice == 0) return;
    orr_command *command = add_command(bots, ORR_CMD_CHOOSE);
    command->ship = pilot->ship;
    command->choose.choice = choice;
    snprintf(command->choose.key, sizeof command->choose.key, "%s", question->key);
}

/* Pilots take turns by ship id, which spreads their cost evenly over the ticks. */
static void fly(bots *bots) {
    sight *sight = &bots->sight;
    for (size_t i = 0; i < bots->count; i++) {
        pilot *pilot = &bots->items[i].pilot;
        if ((sight->status.tick + pilot->ship) % sight->rules.think_ticks != 0) continue;
        if (!sight_enter(sight, pilot->ship)) continue;
        orr_question question;
        bool asked = orr_world_question(sight->world, pilot->ship, &question);
        orders orders = {0};
        if (bots->commander.think && (asked || sight->self.ship.alive))
            orders = bots->commander.think(bots->commander.context, sight, pilot_draw(pilot));
        if (asked) answer_question(bots, pilot, &question, &orders);
        orr_input input = pilot_think(pilot, sight, &orders);
        if (wire_inputs_equal(&input, &sight->self.ship.input)) continue;
        orr_command *command = add_command(bots, ORR_CMD_INPUT);
        command->ship = pilot->ship;
        command->input = input;
    }
}

bot_commands bots_think(bots *bots, const orr_world *world) {
    bots->command_count = 0;
    sync_with_world(bots, world);
    while (bots->count > bots->size) add_command(bots, ORR_CMD_LEAVE)->ship = bots->items[--bots->count].pilot.ship;
    add_missing(bots, world);
    refresh_sight(bots, world);
    fly(bots);
    return (bot_commands){bots->commands, bots->command_count};
}

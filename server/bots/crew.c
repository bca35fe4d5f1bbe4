#include "server/bots/crew.h"

#include "base/memory.h"
#include "server/bots/pilot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct member {
    pilot pilot;
    char name[ORR_NAME_SIZE];
    bool present;
} member;

struct crew {
    size_t size;
    uint64_t seed;
    member *members; /* In order of ship id. */
    size_t member_count, member_capacity;
    orr_command *commands;
    size_t command_count, command_capacity;
    sight sight;
    int64_t handbook_age_ticks;
};

crew *crew_create(size_t size, uint64_t seed) {
    crew *created = mem_alloc(1, sizeof *created);
    created->seed = seed;
    crew_resize(created, size);
    return created;
}

void crew_destroy(crew *crew) {
    if (!crew) return;
    free(crew->members);
    free(crew->commands);
    free(crew->sight.slots);
    free(crew);
}

void crew_resize(crew *crew, size_t size) {
    crew->size = size < CREW_SIZE_MAX ? size : CREW_SIZE_MAX;
}

size_t crew_size(const crew *crew) {
    return crew->size;
}

static orr_command *add_command(crew *crew, orr_command_type type) {
    crew->commands = mem_grow(crew->commands, &crew->command_capacity, crew->command_count + 1, sizeof *crew->commands);
    orr_command *command = &crew->commands[crew->command_count++];
    *command = orr_command_new(type);
    return command;
}

/* The member that flies `ship`, who is signed on if new. */
static member *member_for(crew *crew, const orr_entity *ship) {
    size_t low = 0;
    size_t high = crew->member_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (crew->members[middle].pilot.ship == ship->id) return &crew->members[middle];
        if (crew->members[middle].pilot.ship < ship->id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    crew->members = mem_grow(crew->members, &crew->member_capacity, crew->member_count + 1, sizeof *crew->members);
    member *added = &crew->members[low];
    memmove(added + 1, added, (crew->member_count++ - low) * sizeof *added);
    *added = (member){.pilot = pilot_new(ship->id, crew->seed)};
    snprintf(added->name, sizeof added->name, "%s", ship->ship.name);
    return added;
}

/* The world is the only record of who is aboard, so refusals, kicks and restores need no special case. */
static void call_roll(crew *crew, const orr_world *world) {
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++) {
        if (ship.ship.bot && strcmp(ship.ship.user, CREW_USER) == 0) member_for(crew, &ship)->present = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < crew->member_count; i++) {
        if (!crew->members[i].present) continue;
        crew->members[i].present = false;
        if (kept != i) crew->members[kept] = crew->members[i];
        kept++;
    }
    crew->member_count = kept;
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

static bool name_taken(const crew *crew, const char *name) {
    for (size_t i = 0; i < crew->member_count; i++) {
        if (strcmp(crew->members[i].name, name) == 0) return true;
    }
    return false;
}

static void recruit(crew *crew, const orr_world *world) {
    if (crew->member_count >= crew->size) return;
    size_t capacity = (size_t)orr_config_number(orr_world_config(world), "ship.capacity");
    size_t ships = orr_world_slots(world, ORR_SHIP);
    size_t number = 0;
    for (size_t joined = 0; crew->member_count + joined < crew->size && ships + joined < capacity; joined++) {
        orr_command *join = add_command(crew, ORR_CMD_JOIN);
        join->join.bot = true;
        snprintf(join->join.user, sizeof join->join.user, "%s", CREW_USER);
        do {
            write_name(number++, join->join.name);
        } while (name_taken(crew, join->join.name));
    }
}

static void retire_surplus(crew *crew) {
    while (crew->member_count > crew->size) {
        add_command(crew, ORR_CMD_LEAVE)->ship = crew->members[--crew->member_count].pilot.ship;
    }
}

static bool same_input(const orr_input *a, const orr_input *b) {
    return a->move_x == b->move_x && a->move_y == b->move_y && a->aim == b->aim && a->fire == b->fire &&
           a->compress == b->compress;
}

/* Tunables can change at any tick; a second's delay in noticing does a pilot no harm. */
static void refresh_sight(crew *crew, const orr_world *world) {
    sight *sight = &crew->sight;
    if ((double)++crew->handbook_age_ticks >= sight->rules.tick_rate) {
        sight->rules = handbook_read(orr_world_config(world));
        crew->handbook_age_ticks = 0;
    }
    sight->world = world;
    sight->status = orr_world_status(world);
}

/* Pilots take turns by ship id, which spreads their cost evenly over the ticks. */
static void fly(crew *crew, const orr_world *world) {
    sight *sight = &crew->sight;
    for (size_t i = 0; i < crew->member_count; i++) {
        pilot *pilot = &crew->members[i].pilot;
        if ((sight->status.tick + pilot->ship) % sight->rules.think_ticks != 0) continue;
        if (!orr_world_ship(world, pilot->ship, &sight->self)) continue;
        orr_input input = pilot_think(pilot, sight);
        if (same_input(&input, &sight->self.ship.input)) continue;
        orr_command *command = add_command(crew, ORR_CMD_INPUT);
        command->ship = pilot->ship;
        command->input = input;
    }
}

crew_commands crew_think(crew *crew, const orr_world *world) {
    crew->command_count = 0;
    call_roll(crew, world);
    retire_surplus(crew);
    recruit(crew, world);
    refresh_sight(crew, world);
    fly(crew, world);
    return (crew_commands){crew->commands, crew->command_count};
}

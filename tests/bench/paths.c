/* 10,000 blocked chasers and 8 wandering ships in a dungeon, whose doors shut and open. Revision 2 has no paths, and so
 * plays the baseline. Every tick counts, from the one that spawns them. Each is taken as its median over the passes,
 * which removes the machine's hiccups. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/harness.h"

enum { TILE = 32, ROOM = 8, ROOMS = 32, CHASERS = 10000, SHIPS = 8, DOORS = 16 };
enum { TICKS = 660, DOOR_TICKS = 50, PASSES = 3 };

static orr_command wall(double x, double y, double length, bool upright) {
    orr_command made = orr_command_new(ORR_CMD_ADD_TERRAIN);
    made.add_terrain.layer = ORR_WALL;
    made.add_terrain.stops_bullets = true;
    made.add_terrain.hx = (upright ? 1 : length) * TILE / 2;
    made.add_terrain.hy = (upright ? length : 1) * TILE / 2;
    made.add_terrain.x = (upright ? y : x) * TILE + made.add_terrain.hx;
    made.add_terrain.y = (upright ? x : y) * TILE + made.add_terrain.hy;
    return made;
}

/* Rooms of 7 by 7 tiles. Four walls in five have a doorway of one tile, and some of those get one of `doors`. */
static void build_dungeon(orr_world *world, dice *dice, orr_command doors[DOORS]) {
    static orr_command walls[4 * ROOMS * ROOMS];
    size_t count = 0, doorways = 0;
    for (int i = 0; i < 2 * ROOMS * ROOMS; i++) {
        int along = i / 2 % ROOMS * ROOM, across = i / 2 / ROOMS * ROOM;
        int gap = across > 0 && roll_chance(dice, 0.8) ? (int)roll_int(dice, 2, ROOM - 2) : ROOM;
        walls[count++] = wall(along, across, gap, i % 2);
        if (gap == ROOM) continue;
        walls[count++] = wall(along + gap + 1, across, ROOM - gap - 1, i % 2);
        if (++doorways % 90 == 0 && doorways / 90 <= DOORS) {
            doors[doorways / 90 - 1] = wall(along + gap, across, 1, i % 2);
            doors[doorways / 90 - 1].add_terrain.id = (int64_t)doorways;
        }
    }
    assert(doorways / 90 >= DOORS);
    step(world, walls, count);
}

static orr_world *empty_dungeon(uint32_t revision) {
    static const setting settings[] = {{"world.width", TILE * ROOM * ROOMS},
                                       {"world.height", TILE * ROOM * ROOMS},
                                       {"terrain.pieces", 0},
                                       {"terrain.floaters", 0},
                                       {"ring.count", 0},
                                       {"asteroids.count", 0},
                                       {"ship.radius", 12}};
    orr_config *config = orr_config_create_at(revision);
    bool good = orr_config_set(config, "actors.a.move", (orr_value){ORR_TEXT, .text = "chase"}, NULL) &&
                orr_config_set(config, "actors.a.blocked", (orr_value){ORR_BOOL, .boolean = true}, NULL);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        good &= orr_config_set(config, settings[i].key, (orr_value){ORR_REAL, .real = settings[i].value}, NULL);
    orr_world *world = orr_world_create(config, NULL);
    if (!good || !world) abort();
    orr_config_destroy(config);
    return world;
}

static double in_a_room(dice *dice) {
    double room = (double)roll_int(dice, 0, ROOMS - 1);
    return (room * ROOM + roll_real(dice, 1.5, ROOM - 0.5)) * TILE;
}

static void queue_chasers(orr_command commands[CHASERS], dice *dice) {
    for (size_t i = 0; i < CHASERS; i++) {
        commands[i] = orr_command_new(ORR_CMD_SPAWN_ACTOR);
        snprintf(commands[i].spawn_actor.type, ORR_NAME_SIZE, "a");
        commands[i].spawn_actor.x = in_a_room(dice);
        commands[i].spawn_actor.y = in_a_room(dice);
    }
}

/* The chasers within two rooms of each ship, summed. */
static size_t count_near_ships(const orr_world *world) {
    static uint32_t slots[CHASERS];
    size_t count = 0;
    orr_entity ship;
    for (int64_t id = 1; id <= SHIPS && orr_world_ship(world, id, &ship); id++)
        count += orr_world_in_circle(world, ORR_ACTOR, (orr_point){ship.x, ship.y}, 2 * ROOM * TILE, slots);
    return count;
}

/* Each ship follows paths to places far away, at a run. */
static orr_command steer(const orr_world *world, int64_t id, orr_point *goal, dice *dice) {
    orr_entity ship;
    orr_world_find(world, ORR_SHIP, id, &ship);
    orr_points way = orr_world_path(world, (orr_point){ship.x, ship.y}, *goal, 13).points;
    orr_command input = orr_command_new(ORR_CMD_INPUT);
    input.ship = id;
    if (way.count <= 1) goal->x = in_a_room(dice), goal->y = in_a_room(dice);
    orr_point to = way.count ? way.items[0] : *goal;
    double angle = atan2(to.y - ship.y - ship.vy / 4, to.x - ship.x - ship.vx / 4);
    input.input.move_x = (int64_t)(127 * cos(angle));
    input.input.move_y = (int64_t)(127 * sin(angle));
    return input;
}

/* The ships' inputs are worked out in a world with no chasers, so that they warm nothing in the one that is timed.
 * Returns how many chasers end near a ship. */
static size_t play(uint32_t revision, double spent_us[TICKS]) {
    static orr_command commands[CHASERS + SHIPS + 1];
    orr_world *worlds[] = {empty_dungeon(revision), empty_dungeon(revision)};
    orr_command doors[DOORS];
    orr_point goals[SHIPS] = {0};
    dice dice;
    for (size_t i = 0; i < 2; i++) {
        dice = (struct dice){1};
        build_dungeon(worlds[i], &dice, doors);
        for (size_t ship = 0; ship < SHIPS; ship++) commands[ship] = orr_command_new(ORR_CMD_JOIN);
        step(worlds[i], commands, SHIPS);
    }
    for (int tick = 0; tick < TICKS; tick++) {
        size_t count = 0, door = (size_t)tick / DOOR_TICKS / 2 % DOORS;
        for (int64_t id = 1; id <= SHIPS; id++)
            if ((tick + id) % 4 == 0) commands[count++] = steer(worlds[1], id, &goals[id - 1], &dice);
        if (tick % (2 * DOOR_TICKS) == 0) commands[count++] = doors[door];
        if (tick % (2 * DOOR_TICKS) == DOOR_TICKS) {
            commands[count] = orr_command_new(ORR_CMD_REMOVE);
            commands[count].remove.kind = ORR_TERRAIN;
            commands[count++].remove.id = doors[door].add_terrain.id;
        }
        step(worlds[1], commands, count);
        if (tick == 0) queue_chasers(commands + count, &dice);
        double start = cpu_us();
        step(worlds[0], commands, tick == 0 ? count + CHASERS : count);
        orr_world_hash(worlds[0]);
        spent_us[tick] = cpu_us() - start;
    }
    size_t near = count_near_ships(worlds[0]);
    for (size_t i = 0; i < 2; i++) orr_world_destroy(worlds[i]);
    return near;
}

void bench_paths(void) {
    static double spent[2][PASSES][TICKS];
    size_t near[2];
    for (size_t i = 0; i < 2 * PASSES; i++) near[i % 2] = play(i % 2 ? 2 : orr_rules_revision(), spent[i % 2][i / 2]);
    bool closed_in = 4 * near[0] > 5 * near[1];
    double mean[2] = {0}, slowest = 0;
    for (size_t i = 0; i < 2 * TICKS; i++) {
        double passes[PASSES];
        for (size_t pass = 0; pass < PASSES; pass++) passes[pass] = spent[i % 2][pass][i / 2] / 1000;
        double tick = median(passes, PASSES);
        mean[i % 2] += tick / TICKS;
        if (i % 2 == 0) slowest = fmax(slowest, tick);
        if (getenv("TRACE")) fprintf(stderr, "%.1f%c", tick, i % 2 ? '\n' : ' ');
    }
    report_ratio("10,000 chasers finding 8 ships in a dungeon", "ms a tick", mean[0], "with no paths", mean[1], 1 / 1.5,
                 closed_in);
    report_ratio("Their slowest tick, from the spawn on", "ms", slowest, "a mean one with no paths", mean[1], 1.0 / 3,
                 closed_in);
}

/* 64 predicting players who roam and shoot in a dungeon of rooms, doors and pillars, among orbs and guards. Only the
 * stream is timed, with line of sight and without. The answer is where the ships end up. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/game/stream/stream.h"
#include "tests/bench/harness.h"

enum { PLAYERS = 64, ROOMS = 16, ROOM = 384, TILE = 32, DOOR = 96, ORBS = 600, GUARDS = 200, TICKS = 600 };

static void order(orr_world *world, orr_command command) {
    step(world, &command, 1);
}

static void add_wall(orr_world *world, double x, double y, double width, double height) {
    orr_command wall = orr_command_new(ORR_CMD_ADD_TERRAIN);
    wall.add_terrain.x = x + (wall.add_terrain.hx = width / 2);
    wall.add_terrain.y = y + (wall.add_terrain.hy = height / 2);
    wall.add_terrain.layer = ORR_WALL;
    wall.add_terrain.stops_bullets = true;
    order(world, wall);
}

static void add_room(orr_world *world, dice *dice, double x, double y) {
    double door = TILE * floor(roll_real(dice, 2, 8));
    add_wall(world, x, y, door, TILE);
    add_wall(world, x + door + DOOR, y, ROOM - door - DOOR, TILE);
    door = TILE * floor(roll_real(dice, 2, 8));
    add_wall(world, x, y + TILE, TILE, door - TILE);
    add_wall(world, x, y + door + DOOR, TILE, ROOM - door - DOOR);
    add_wall(world, x + TILE * floor(roll_real(dice, 3, 9)), y + TILE * floor(roll_real(dice, 3, 9)), TILE, TILE);
}

static orr_world *dungeon(int teams, bool line_of_sight) {
    orr_world *world = empty_world((setting[]){{"world.width", ROOMS * ROOM},
                                               {"world.height", ROOMS * ROOM},
                                               {"ship.capacity", PLAYERS},
                                               {"actors.guard.hp", 1e6},
                                               {0}});
    dice dice = {1};
    for (int y = 0; y < ROOMS; y++)
        for (int x = 0; x < ROOMS; x++) add_room(world, &dice, x * ROOM, y * ROOM);
    orr_command command = orr_command_new(ORR_CMD_SET);
    snprintf(command.set.key, sizeof command.set.key, "world.line_of_sight");
    command.set.value = (orr_value){ORR_BOOL, .boolean = line_of_sight};
    order(world, command);
    for (int i = 0; i < ORBS + GUARDS; i++) {
        double x = roll_real(&dice, 0, ROOMS * ROOM), y = roll_real(&dice, 0, ROOMS * ROOM);
        command = orr_command_new(i < ORBS ? ORR_CMD_SPAWN_ORB : ORR_CMD_SPAWN_ACTOR);
        if (i >= ORBS) snprintf(command.spawn_actor.type, ORR_NAME_SIZE, "guard");
        *(i < ORBS ? &command.spawn_orb.x : &command.spawn_actor.x) = x;
        *(i < ORBS ? &command.spawn_orb.y : &command.spawn_actor.y) = y;
        order(world, command);
    }
    for (int i = 0; i < PLAYERS; i++) {
        command = orr_command_new(ORR_CMD_JOIN);
        command.ship = i + 1;
        command.join.team = teams > 0 ? 1 + i % teams : 0;
        order(world, command);
    }
    return world;
}

/* Each player takes a new course at full thrust about once a second, and fires on half of them. */
static size_t steer(dice *dice, orr_input *held, orr_command *commands) {
    size_t count = 0;
    for (int i = 0; i < PLAYERS; i++) {
        if (roll_real(dice, 0, 60) > 1) continue;
        double turn = roll_real(dice, 0, 1);
        held[i] = (orr_input){lround(127 * cos(turn * 2 * M_PI)), lround(127 * sin(turn * 2 * M_PI)),
                              (int64_t)(turn * 65535), roll_real(dice, 0, 2) < 1};
        commands[count++] = (orr_command){ORR_CMD_INPUT, i + 1, .input = held[i]};
    }
    return count;
}

static trial stream(int teams, bool line_of_sight) {
    orr_world *world = dungeon(teams, line_of_sight);
    publisher *publisher = publisher_create(world);
    subscriber *players[PLAYERS];
    wire_hello hello = {.particles = true, .ids = true, .predict = true, .step = 3};
    for (int i = 0; i < PLAYERS; i++) players[i] = subscriber_create(publisher, &hello, i + 1);
    orr_input held[PLAYERS] = {0};
    orr_command commands[PLAYERS];
    dice dice = {2};
    buffer out = {0};
    trial result = {0};
    for (int tick = -TICKS / 4; tick < TICKS; tick++) {
        step(world, commands, steer(&dice, held, commands));
        double start = cpu_us();
        publisher_update(publisher);
        for (int i = 0; i < PLAYERS; i++) {
            out.size = 0;
            subscriber_report_inputs(players[i], &(wire_input_report){.held = held[i]});
            subscriber_write(players[i], 0, &out);
        }
        if (tick >= 0) result.cpu_us += (cpu_us() - start) / (TICKS * PLAYERS);
    }
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++) result.answer += ship.x + ship.y;
    for (int i = 0; i < PLAYERS; i++) subscriber_destroy(players[i]);
    buffer_free(&out);
    publisher_destroy(publisher);
    orr_world_destroy(world);
    return result;
}

static trial run_hiding(const void *teams) {
    return stream(*(const int *)teams, true);
}

static trial run_open(const void *teams) {
    return stream(*(const int *)teams, false);
}

void bench_sight(void) {
    side hiding = {"ours", run_hiding}, open = {"without", run_open};
    compare((comparison){"Stream alone with sight, 64 players", "µs a snapshot", &(int){0}, hiding, open, 1 / 1.3});
    compare((comparison){"Stream alone with sight, two teams", "µs a snapshot", &(int){2}, hiding, open, 1 / 1.3});
}

/* Chasers of radius 12 gather round 8 ships that fly in circles. A tick is the whole step and the hash. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/harness.h"

enum { SHIPS = 8, RADIUS = 12, SPEED = 90, GATHER_TICKS = 1500, TICKS = 60 };

static inline orr_point home_of(int64_t ship, double width, double height) {
    int64_t column = (ship - 1) % 4, row = (ship - 1) / 4;
    return (orr_point){width * ((double)column + 0.5) / 4, height * ((double)row + 0.5) / 2};
}

static inline void set_text(orr_command *set, const char *key, const char *text) {
    *set = orr_command_new(ORR_CMD_SET);
    snprintf(set->set.key, sizeof set->set.key, "%s", key);
    set->set.value = (orr_value){ORR_TEXT, .text = text};
}

/* Steers the ships, applies `extra` and takes the hash. Returns the time. `commands` has room for the inputs too. */
static inline double play_tick(orr_world *world, orr_command *commands, size_t extra) {
    double angle = (double)orr_world_tick(world) / 60;
    for (int64_t ship = 1; ship <= SHIPS; ship++) {
        orr_command *input = &commands[extra++];
        *input = orr_command_new(ORR_CMD_INPUT);
        input->ship = ship;
        input->input.move_x = lround(40 * cos(angle));
        input->input.move_y = lround(40 * sin(angle));
    }
    double start = cpu_us();
    step(world, commands, extra);
    orr_world_hash(world);
    return cpu_us() - start;
}

static inline double play(orr_world *world, int ticks) {
    orr_command commands[SHIPS];
    double total = 0;
    for (int tick = 0; tick < ticks; tick++) total += play_tick(world, commands, 0);
    return total / ticks;
}

/* Beyond 10,000 the world grows, so that they start as far apart. */
static inline orr_world *gathered_horde(size_t actors) {
    double scale = sqrt(fmax(1, (double)actors / 10000)), width = round(6144 * scale), height = round(4096 * scale);
    orr_world *world = empty_world((setting[]){{"world.width", width},
                                               {"world.height", height},
                                               {"world.actor_capacity", fmax(16384, (double)actors)},
                                               {"ship.hp", 1e9},
                                               {"actors.grunt.radius", RADIUS},
                                               {"actors.grunt.speed", SPEED},
                                               {"actors.grunt.contact_damage", 10},
                                               {"actors.grunt.xp", 5},
                                               {0}});
    orr_command *commands = mem_alloc(actors + 2 * (size_t)SHIPS + 1, sizeof *commands), *next = commands;
    set_text(next++, "actors.grunt.move", "chase");
    for (int64_t ship = 1; ship <= SHIPS; ship++) {
        *next++ = orr_command_new(ORR_CMD_JOIN);
        *next = orr_command_new(ORR_CMD_PLACE_SHIP);
        next->ship = ship;
        next->place_ship.x = home_of(ship, width, height).x;
        next++->place_ship.y = home_of(ship, width, height).y;
    }
    dice dice = {1};
    for (size_t i = 0; i < actors; i++, next++) {
        *next = orr_command_new(ORR_CMD_SPAWN_ACTOR);
        snprintf(next->spawn_actor.type, ORR_NAME_SIZE, "grunt");
        next->spawn_actor.x = roll_real(&dice, 0, width);
        next->spawn_actor.y = roll_real(&dice, 0, height);
    }
    step(world, commands, (size_t)(next - commands));
    free(commands);
    play(world, GATHER_TICKS);
    return world;
}

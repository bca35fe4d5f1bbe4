/* Shots that pierce and bounce, in a box of cover among 2,000 actors: the cost of one among 20,000 and among 2,000.
 * The cost of a tick with no shots is taken off both. */
#include <assert.h>
#include <stdio.h>

#include "tests/bench/harness.h"

enum { ACTORS = 2000, VOLLEY = 100, SETTLING_TICKS = 60, TICKS = 60, WIDTH = 6144, HEIGHT = 4096 };

static void build_box(orr_world *world) {
    for (int side = 0; side < 4; side++) {
        orr_command wall = orr_command_new(ORR_CMD_ADD_TERRAIN);
        wall.add_terrain.layer = ORR_WALL;
        wall.add_terrain.stops_bullets = true;
        wall.add_terrain.x = side < 2 ? side * WIDTH : WIDTH / 2;
        wall.add_terrain.y = side < 2 ? HEIGHT / 2 : (side - 2) * HEIGHT;
        wall.add_terrain.hx = side < 2 ? 20 : WIDTH;
        wall.add_terrain.hy = side < 2 ? HEIGHT : 20;
        step(world, &wall, 1);
    }
}

static double tick_us(size_t shots) {
    orr_world *world = empty_world((setting[]){{"world.width", WIDTH},
                                               {"world.height", HEIGHT},
                                               {"ship.bullet_capacity", 20000},
                                               {"actors.post.hp", 1e9},
                                               {"abilities.ray.shots", VOLLEY},
                                               {"abilities.ray.spread", 6.283},
                                               {"abilities.ray.pierce", 1000},
                                               {"abilities.ray.bounces", 1000},
                                               {"abilities.ray.bullet_life_s", 60},
                                               {0}});
    build_box(world);
    dice dice = {1};
    static orr_command commands[ACTORS];
    for (size_t i = 0; i < ACTORS; i++) {
        commands[i] = orr_command_new(ORR_CMD_SPAWN_ACTOR);
        snprintf(commands[i].spawn_actor.type, ORR_NAME_SIZE, "post");
        commands[i].spawn_actor.x = roll_real(&dice, 50, WIDTH - 50);
        commands[i].spawn_actor.y = roll_real(&dice, 50, HEIGHT - 50);
        commands[i].spawn_actor.team = 1 + (int64_t)i % ORR_TEAM_MAX;
    }
    step(world, commands, ACTORS);
    for (size_t i = 0; i < shots / VOLLEY; i++) {
        commands[i] = orr_command_new(ORR_CMD_USE);
        snprintf(commands[i].use.ability, ORR_NAME_SIZE, "ray");
        commands[i].use.actor = (int64_t)i + 1;
    }
    step(world, commands, shots / VOLLEY);
    for (int tick = 0; tick < SETTLING_TICKS; tick++) step(world, NULL, 0);

    double start = cpu_us();
    for (int tick = 0; tick < TICKS; tick++) step(world, NULL, 0);
    double spent = (cpu_us() - start) / TICKS;
    assert(orr_world_slots(world, ORR_BULLET) > shots * 99 / 100 || shots == 0);
    orr_world_destroy(world);
    return spent;
}

void bench_shots(void) {
    double many[REPEATS], few[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        double idle = tick_us(0);
        many[i] = (tick_us(20000) - idle) * 1000 / 20000;
        few[i] = (tick_us(2000) - idle) * 1000 / 2000;
    }
    report_ratio("A shot among 20,000 that pierce and bounce, with 2,000 actors", "ns a tick", median(many, REPEATS),
                 "ours among 2,000", median(few, REPEATS), 1 / 1.5, true);
}

/* Hordes. Chipmunk gets the same circles at the same places, and only cpSpaceStep is timed, not the steering. */
#include <chipmunk/chipmunk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/horde.h"

enum { HORDE = 10000, DYING = 1000 };

static orr_world *copy_of(const orr_world *world) {
    orr_state *state = orr_world_save(world);
    orr_world *copy = orr_world_restore(orr_world_config(world), state, NULL);
    orr_state_destroy(state);
    return copy;
}

static orr_point nearest_ship(const orr_world *world, cpVect place) {
    orr_point nearest = {INFINITY, INFINITY};
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++)
        if (hypot(ship.x - place.x, ship.y - place.y) < hypot(nearest.x - place.x, nearest.y - place.y))
            nearest = (orr_point){ship.x, ship.y};
    return nearest;
}

static trial run_ours(const void *workload) {
    orr_world *world = copy_of(workload);
    play(world, 2);
    trial result = {play(world, TICKS), (double)orr_world_slots(world, ORR_ACTOR)};
    orr_world_destroy(world);
    return result;
}

/* With its spatial hash, which is quicker here than its default tree. It runs few steps, since a longer run would let
 * its crowd pack tighter than ours and so cost it more. */
static trial run_chipmunk(const void *workload) {
    enum { WARM_STEPS = 2, STEPS = 6 };
    size_t count = orr_world_slots(workload, ORR_ACTOR);
    cpSpace *space = cpSpaceNew();
    cpSpaceUseSpatialHash(space, 2 * RADIUS, 10 * (int)count);
    cpShape **circles = mem_alloc(count, sizeof *circles);
    orr_entity actor;
    for (size_t slot = 0; orr_world_entity(workload, ORR_ACTOR, slot, &actor); slot++) {
        cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
        cpBodySetPosition(body, cpv(actor.x, actor.y));
        circles[slot] = cpSpaceAddShape(space, cpCircleShapeNew(body, RADIUS, cpvzero));
    }
    trial result = {0, (double)count};
    for (int tick = -WARM_STEPS; tick < STEPS; tick++) {
        for (size_t i = 0; i < count; i++) {
            cpBody *body = cpShapeGetBody(circles[i]);
            orr_point ship = nearest_ship(workload, cpBodyGetPosition(body));
            cpBodySetVelocity(body, cpvmult(cpvnormalize(cpvsub(cpv(ship.x, ship.y), cpBodyGetPosition(body))), SPEED));
        }
        double start = cpu_us();
        cpSpaceStep(space, 1.0 / 60);
        if (tick >= 0) result.cpu_us += (cpu_us() - start) / STEPS;
    }
    cpSpaceFree(space);
    for (size_t i = 0; i < count; i++) {
        cpBody *body = cpShapeGetBody(circles[i]);
        cpShapeFree(circles[i]);
        cpBodyFree(body);
    }
    free(circles);
    return result;
}

static void compare_sizes(const orr_world *large, const orr_world *small) {
    double each_large[REPEATS], each_small[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        trial a = run_ours(large), b = run_ours(small);
        each_large[i] = 1000 * a.cpu_us / a.answer;
        each_small[i] = 1000 * b.cpu_us / b.answer;
    }
    report_ratio("An actor among 10,000", "ns a tick", median(each_large, REPEATS), "ours among 1,000",
                 median(each_small, REPEATS), 1 / 1.5, true);
}

/* The first DYING actors are killed in equal shares over `ticks`, and the second after that is watched as well. Each
 * tick's time is its median over the repeats. */
static void compare_deaths(const char *name, const orr_world *horde, int ticks) {
    enum { BEFORE = 10, WATCHED = BEFORE + 2 * TICKS };
    static double times[WATCHED][REPEATS];
    static orr_command commands[DYING + SHIPS];
    bool merged = false, died = true;
    for (size_t repeat = 0; repeat < REPEATS; repeat++) {
        orr_world *world = copy_of(horde);
        int64_t killed = 0;
        for (int tick = 0; tick < WATCHED; tick++) {
            size_t count = 0;
            for (; killed < DYING && killed < (tick - BEFORE + 1) * DYING / ticks; count++) {
                commands[count] = orr_command_new(ORR_CMD_SET_ACTOR);
                commands[count].set_actor.id = ++killed;
                commands[count].set_actor.hp = 0;
            }
            times[tick][repeat] = play_tick(world, commands, count);
            orr_events events = orr_world_events(world);
            for (size_t i = 0; i < events.count; i++) merged |= events.items[i].type == ORR_EVENT_MERGE;
        }
        died &= orr_world_slots(world, ORR_ACTOR) + DYING == orr_world_slots(horde, ORR_ACTOR);
        orr_world_destroy(world);
    }
    double slowest = 0;
    for (int tick = BEFORE; tick < WATCHED; tick++) slowest = fmax(slowest, median(times[tick], REPEATS));
    report_ratio(name, "µs, the slowest tick", slowest, "the tick before", median(times[BEFORE - 1], REPEATS), 1.0 / 3,
                 merged && died);
}

/* One tick that takes `count` commands, which add actors on one spot, or labels that it then takes down again. */
static double heap_ns_each(orr_command_type type, size_t count) {
    orr_world *world = empty_world((setting[]){{"actors.grunt.radius", RADIUS}, {0}});
    orr_command *commands = mem_alloc(count, sizeof *commands);
    set_text(commands, "actors.grunt.move", "chase");
    step(world, commands, 1);
    for (size_t i = 0; i < count; i++) {
        commands[i] = orr_command_new(type);
        if (type == ORR_CMD_SPAWN_ACTOR) {
            snprintf(commands[i].spawn_actor.type, ORR_NAME_SIZE, "grunt");
        } else {
            snprintf(commands[i].show.key, ORR_NAME_SIZE, "%zu", i % (count / 2));
            commands[i].show.text[0] = i < count / 2 ? 'x' : '\0';
        }
    }
    double start = cpu_us();
    step(world, commands, count);
    double each = 1000 * (cpu_us() - start) / (double)count;
    free(commands);
    orr_world_destroy(world);
    return each;
}

static void compare_heaps(const char *name, orr_command_type type) {
    double large[REPEATS], small[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        large[i] = heap_ns_each(type, 16000);
        small[i] = heap_ns_each(type, 1000);
    }
    report_ratio(name, "ns each", median(large, REPEATS), "ours with 1,000", median(small, REPEATS), 1.0 / 3, true);
}

void bench_actors(void) {
    orr_world *large = gathered_horde(HORDE), *small = gathered_horde(DYING);
    compare((comparison){
        "10,000 chasers round 8 ships", "µs a tick", large, {"ours", run_ours}, {"cpSpaceStep", run_chipmunk}, 10});
    compare_sizes(large, small);
    compare_deaths("All of 1,000 actors dying over a second", small, TICKS);
    compare_deaths("1,000 of 10,000 actors dying in one tick", large, 1);
    compare_deaths("All of 1,000 actors dying in one tick", small, 1);
    compare_heaps("16,000 actors spawning on one spot", ORR_CMD_SPAWN_ACTOR);
    compare_heaps("16,000 changes to labels in one tick", ORR_CMD_SHOW);
    orr_world_destroy(large);
    orr_world_destroy(small);
}

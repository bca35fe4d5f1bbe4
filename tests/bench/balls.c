/* Balls in a box of four walls, a quarter of which they cover. They keep all their speed, so that neither side can
 * let them sleep. Our tick is the whole step and the hash. Chipmunk gets the same balls, with no turning, and the
 * spatial hash that was quickest of those tried. The answer is the energy that is left. */
#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/harness.h"

enum { BALLS = 5000, COLUMNS = 71, SPACING = 35, RADIUS = 10, SPEED = 150, HALF = 1250, CENTRE = 2000, TICKS = 120 };

static orr_world *mixed_balls(void) {
    orr_world *world = empty_world((setting[]){{"actors.ball.radius", RADIUS},
                                               {"actors.ball.drag", 1},
                                               {"actors.ball.restitution", 1},
                                               {"world.rest_speed", 0},
                                               {0}});
    orr_command *commands = mem_alloc(BALLS + 3, sizeof *commands), *next = commands;
    *next = orr_command_new(ORR_CMD_SET);
    snprintf(next->set.key, sizeof next->set.key, "actors.ball.move");
    next++->set.value = (orr_value){ORR_TEXT, .text = "roll"};
    *next = orr_command_new(ORR_CMD_SET);
    snprintf(next->set.key, sizeof next->set.key, "actors.ball.blocked");
    next++->set.value = (orr_value){ORR_BOOL, .boolean = true};
    *next = orr_command_new(ORR_CMD_SEAL_ARENA);
    next->seal_arena.x = next->seal_arena.y = CENTRE;
    next++->seal_arena.half = HALF;
    dice dice = {1};
    for (int i = 0; i < BALLS; i++, next++) {
        int spot = i * 1009 % BALLS, row = spot / COLUMNS; /* So that neighbours are not neighbours in memory. */
        *next = orr_command_new(ORR_CMD_SPAWN_ACTOR);
        snprintf(next->spawn_actor.type, ORR_NAME_SIZE, "ball");
        next->spawn_actor.x = CENTRE - HALF + 2 * RADIUS + spot % COLUMNS * SPACING;
        next->spawn_actor.y = CENTRE - HALF + 2 * RADIUS + row * SPACING;
        next->spawn_actor.vx = roll_real(&dice, -SPEED, SPEED);
        next->spawn_actor.vy = roll_real(&dice, -SPEED, SPEED);
    }
    step(world, commands, BALLS + 3);
    free(commands);
    for (int tick = 0; tick < TICKS; tick++) step(world, NULL, 0);
    return world;
}

static trial run_ours(const void *workload) {
    orr_state *state = orr_world_save(workload);
    orr_world *world = orr_world_restore(orr_world_config(workload), state, NULL);
    orr_state_destroy(state);
    step(world, NULL, 0);
    double start = cpu_us();
    for (int tick = 0; tick < TICKS; tick++) {
        step(world, NULL, 0);
        orr_world_hash(world);
    }
    trial result = {(cpu_us() - start) / TICKS};
    orr_entity ball;
    for (size_t slot = 0; orr_world_entity(world, ORR_ACTOR, slot, &ball); slot++)
        result.answer += ball.vx * ball.vx + ball.vy * ball.vy;
    orr_world_destroy(world);
    return result;
}

static trial run_chipmunk(const void *workload) {
    cpSpace *space = cpSpaceNew();
    cpSpaceUseSpatialHash(space, 4 * RADIUS, 4 * BALLS);
    cpShape **shapes = mem_alloc(BALLS + 4, sizeof *shapes);
    orr_entity ball;
    for (size_t slot = 0; orr_world_entity(workload, ORR_ACTOR, slot, &ball); slot++) {
        cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
        cpBodySetPosition(body, cpv(ball.x - CENTRE, ball.y - CENTRE));
        cpBodySetVelocity(body, cpv(ball.vx, ball.vy));
        shapes[slot] = cpCircleShapeNew(body, RADIUS, cpvzero);
    }
    cpVect corner = cpv(HALF + RADIUS, HALF + RADIUS);
    for (size_t i = BALLS; i < BALLS + 4; i++, corner = cpvperp(corner))
        shapes[i] = cpSegmentShapeNew(cpSpaceGetStaticBody(space), corner, cpvperp(corner), RADIUS);
    for (size_t i = 0; i < BALLS + 4; i++) cpShapeSetElasticity(cpSpaceAddShape(space, shapes[i]), 1);

    cpSpaceStep(space, 1.0 / 60);
    double start = cpu_us();
    for (int tick = 0; tick < TICKS; tick++) cpSpaceStep(space, 1.0 / 60);
    trial result = {(cpu_us() - start) / TICKS};
    cpSpaceFree(space);
    for (size_t i = 0; i < BALLS + 4; i++) {
        cpBody *body = cpShapeGetBody(shapes[i]);
        cpShapeFree(shapes[i]);
        if (i >= BALLS) continue;
        result.answer += cpvlengthsq(cpBodyGetVelocity(body));
        cpBodyFree(body);
    }
    free(shapes);
    return result;
}

void bench_balls(void) {
    orr_world *world = mixed_balls();
    compare((comparison){
        "5,000 rolling balls in a box", "µs a tick", world, {"ours", run_ours}, {"cpSpaceStep", run_chipmunk}, 4, 0.1});
    orr_world_destroy(world);
}

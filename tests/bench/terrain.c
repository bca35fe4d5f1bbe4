/* Ships thrusting among 2,000 hulls, against Chipmunk's own step. peers/rapier.mjs plays the same scene.
 * Bounces are chaotic, so the answer compared is the ships' mean speed. */
#include <chipmunk/chipmunk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/harness.h"

enum { COLUMNS = 50, ROWS = 40, HULLS = COLUMNS * ROWS, PITCH = 300, CORNERS = 8, SECONDS = 10, THRUST = 400 };

#define DRAG (1 / (1 + 1.0 / 60))

/* MINSTD, which JavaScript can follow exactly. */
static double next_random(uint64_t *state) {
    return (double)(*state = *state * 48271 % 2147483647) / 2147483647;
}

static orr_point next_hull(uint64_t *random, int index, orr_point corners[CORNERS]) {
    double across = 30 + 50 * next_random(random), down = 30 + 50 * next_random(random);
    for (int k = 0; k < CORNERS; k++) {
        double angle = (k + next_random(random) / 2) * M_PI / 4;
        corners[k] = (orr_point){across * cos(angle), down * sin(angle)};
    }
    int column = index % COLUMNS, row = index / COLUMNS;
    double x = column * PITCH + (next_random(random) - 0.5) * 100;
    return (orr_point){x, row * PITCH + (next_random(random) - 0.5) * 100};
}

static orr_point next_berth(uint64_t *random) {
    double x = floor(4 + next_random(random) * 42) * PITCH + PITCH / 2.0;
    return (orr_point){x, floor(4 + next_random(random) * 32) * PITCH + PITCH / 2.0};
}

static orr_point next_heading(uint64_t *random) {
    double angle = next_random(random) * 2 * M_PI;
    return (orr_point){cos(angle), sin(angle)};
}

static orr_world *our_scene(uint64_t *random, int ships, orr_command *commands) {
    orr_world *world = empty_world((setting[]){{"world.width", COLUMNS * PITCH},
                                               {"world.height", ROWS * PITCH},
                                               {"ship.capacity", ships},
                                               {"ship.thrust", THRUST},
                                               {"ship.drag", DRAG},
                                               {"ship.max_speed", 1000},
                                               {0}});
    static orr_point corners[HULLS][CORNERS];
    size_t count = 0;
    for (int i = 0; i < HULLS; i++) {
        orr_point place = next_hull(random, i, corners[i]);
        orr_command *add = &commands[count++];
        *add = orr_command_new(ORR_CMD_ADD_TERRAIN);
        add->add_terrain.x = place.x;
        add->add_terrain.y = place.y;
        add->add_terrain.verts = (orr_points){corners[i], CORNERS};
    }
    for (int ship = 1; ship <= ships; ship++) {
        orr_point berth = next_berth(random);
        commands[count++] = orr_command_new(ORR_CMD_JOIN);
        commands[count++] = (orr_command){ORR_CMD_PLACE_SHIP, ship, .place_ship = {berth.x, berth.y}};
    }
    step(world, commands, count);
    return world;
}

/* The whole of orr_world_step, inputs included. */
static trial run_ours(const void *workload) {
    int ships = *(const int *)workload;
    uint64_t random = 1;
    orr_command *commands = mem_alloc(HULLS + 2 * (size_t)ships, sizeof *commands);
    orr_world *world = our_scene(&random, ships, commands);
    trial result = {0};
    for (int second = 0; second < SECONDS; second++) {
        for (int i = 0; i < ships; i++) {
            orr_point heading = next_heading(&random);
            commands[i] =
                (orr_command){ORR_CMD_INPUT, i + 1, .input = {lround(127 * heading.x), lround(127 * heading.y)}};
        }
        double start = cpu_us();
        for (int tick = 0; tick < 60; tick++) step(world, commands, tick == 0 ? (size_t)ships : 0);
        result.cpu_us += (cpu_us() - start) / (60 * SECONDS);
        orr_entity ship;
        for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++)
            result.answer += hypot(ship.vx, ship.vy) / (ships * SECONDS);
    }
    orr_world_destroy(world);
    free(commands);
    return result;
}

static cpShape *add_hull(cpSpace *space, uint64_t *random, int index) {
    orr_point corners[CORNERS], place = next_hull(random, index, corners);
    cpVect verts[CORNERS];
    for (int k = 0; k < CORNERS; k++) verts[k] = cpv(corners[k].x, corners[k].y);
    cpShape *hull =
        cpPolyShapeNew(cpSpaceGetStaticBody(space), CORNERS, verts, cpTransformTranslate(cpv(place.x, place.y)), 0);
    cpShapeSetElasticity(hull, 0.09);
    cpShapeSetFriction(hull, 0.005);
    return cpSpaceAddShape(space, hull);
}

/* Chipmunk multiplies the two shapes' coefficients, and ships of one group pass through each other. */
static cpShape *add_ship(cpSpace *space, uint64_t *random) {
    orr_point berth = next_berth(random);
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
    cpBodySetPosition(body, cpv(berth.x, berth.y));
    cpShape *ball = cpCircleShapeNew(body, 14, cpvzero);
    cpShapeSetElasticity(ball, 1);
    cpShapeSetFriction(ball, 1);
    cpShapeSetFilter(ball, cpShapeFilterNew(1, CP_ALL_CATEGORIES, CP_ALL_CATEGORIES));
    return cpSpaceAddShape(space, ball);
}

static trial run_chipmunk(const void *workload) {
    int ships = *(const int *)workload;
    uint64_t random = 1;
    cpSpace *space = cpSpaceNew();
    cpSpaceSetDamping(space, pow(DRAG, 60));
    cpShape **shapes = mem_alloc(HULLS + (size_t)ships, sizeof *shapes), **balls = shapes + HULLS;
    for (int i = 0; i < HULLS; i++) shapes[i] = add_hull(space, &random, i);
    for (int i = 0; i < ships; i++) balls[i] = add_ship(space, &random);

    orr_point *headings = mem_alloc((size_t)ships, sizeof *headings);
    trial result = {0};
    for (int second = 0; second < SECONDS; second++) {
        for (int i = 0; i < ships; i++) headings[i] = next_heading(&random);
        double start = cpu_us();
        for (int tick = 0; tick < 60; tick++) {
            for (int i = 0; i < ships; i++)
                cpBodySetForce(cpShapeGetBody(balls[i]), cpv(THRUST * headings[i].x, THRUST * headings[i].y));
            cpSpaceStep(space, 1.0 / 60);
        }
        result.cpu_us += (cpu_us() - start) / (60 * SECONDS);
        for (int i = 0; i < ships; i++)
            result.answer += cpvlength(cpBodyGetVelocity(cpShapeGetBody(balls[i]))) / (ships * SECONDS);
    }
    cpSpaceFree(space);
    for (int i = 0; i < ships; i++) cpBodyFree(cpShapeGetBody(balls[i]));
    for (int i = 0; i < HULLS + ships; i++) cpShapeFree(shapes[i]);
    free(shapes);
    free(headings);
    return result;
}

void bench_terrain(void) {
    static const int fleets[] = {64, 1024};
    for (size_t i = 0; i < COUNT_OF(fleets); i++) {
        char name[64], speed_name[80];
        snprintf(name, sizeof name, "Terrain, %d ships", fleets[i]);
        compare(
            (comparison){name, "µs a step", &fleets[i], {"ours", run_ours}, {"cpSpaceStep", run_chipmunk}, 1, 0.05});
        snprintf(speed_name, sizeof speed_name, "%s: mean speed", name);
        report_figure(speed_name, "units/s", run_ours(&fleets[i]).answer, "the answer that a peer must match");
    }
}

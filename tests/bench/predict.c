/* Prediction's targets, in virtual time, as rows for scripts/bench. `bench-predict FOLDER` writes the conformance files
 * instead, and `bench-predict flight|duel NEAR FAR` measures a served game.json at a near and a far address. */
#include <stdlib.h>

#include "client/core/picture/rock_mesh.h"
#include "tests/bench/predict.h"

static const line lossy = {0.15, 0.02, 0.02};

/* The sum over one match for each seed. A rival is the same pilot with no delay. */
static tally fly(const trial_setting *settings, line line, trial_pilot *pilot, bool thin, uint16_t seeds) {
    tally sum = {0};
    for (uint16_t seed = 1; seed <= seeds; seed++) {
        trial *room = trial_create(seed, settings);
        room->now_s = room->next_tick_s = 100.0 * seed; /* Pilots choose their courses by the time. */
        seat *seat = trial_join(room, line, pilot, (orrc_options){.thin = thin});
        if (pilot == wanderer) seat->twin = subscriber_create(room->publisher, &(wire_hello){.ids = true}, seat->ship);
        if (pilot == duellist) trial_join(room, near, pilot, (orrc_options){0});
        trial_run(room, 2);
        seat->tally = sum;
        trial_run(room, 60);
        sum = seat->tally;
        trial_destroy(room);
    }
    return sum;
}

void row(const char *name, double value, const char *unit, const char *target, bool met) {
    printf("{\"workload\": \"Prediction: %s\", \"ours\": %g, \"unit\": \"%s\", \"note\": \"target: %s; %s\"}\n", name,
           value, unit, target, met ? "met" : "NOT MET");
    fflush(stdout);
}

double percent(size_t part, size_t whole) {
    return 100 * (double)part / (double)whole;
}

static void measure_response(void) {
    trial *room = trial_create(1, SETTINGS(NO_RING, NO_TERRAIN, {"asteroids.count", 0}));
    seat *seat = trial_join(room, far, NULL, (orrc_options){0});
    trial_run(room, 2);
    double x = seat->view->centre_x;
    seat->input = (orrc_input){1, 0, 0, ORRC_FIRE};
    int frames = 0;
    for (; frames < 100 && (frames == 0 || seat->view->centre_x == x || seat->view->entity_count < 2); frames++)
        trial_frame(room, seat);
    row("from a key to a moved ship and a shot", frames, "frames", "1", frames == 1);
    trial_destroy(room);
}

static void measure_flight(void) {
    tally flight = fly(SETTINGS(NO_RING, SIDES(2000), {"asteroids.count", 0}), far, wanderer, false, 10);
    double share = percent(flight.corrected, flight.checked);
    row("corrections of 0.1 unit or more, among terrain", share, "%", "at most 1%", share <= 1);
    share = percent(flight.late, flight.timed);
    row("late inputs", share, "%", "under 1%", share < 1);

    tally full = fly(NULL, far, wanderer, false, 5);
    double bytes = ((double)full.bytes - (double)full.twin_bytes) / (double)full.snapshots;
    row("added to a snapshot", bytes, "bytes", "under 40", bytes < 40);
    size_t frozen = fly(NULL, lossy, wanderer, false, 5).frozen_frames;
    row("frozen with 2% loss", (double)frozen, "frames", "0", frozen == 0);
}

static void measure_loss(void) {
    const trial_setting *terrain = SETTINGS(NO_RING, SIDES(2000), {"asteroids.count", 0});
    tally clean = fly(terrain, (line){0.08, 0.02}, wanderer, false, 20);
    tally stalled = fly(terrain, (line){0.08, 0.02, 0.02}, wanderer, false, 20);
    double ratio = median_latency_ms(&stalled) / median_latency_ms(&clean);
    row("median latency of an input at 80 ms with 2% loss, beside no loss", ratio, "×", "at most 1.3×", ratio <= 1.3);
    double share = percent(stalled.jolted, stalled.checked);
    row("corrections of 1 unit or more, with that loss", share, "%", "at most 1%", share <= 1);
    fprintf(stderr, "with no loss: a median latency of %g ms\n", median_latency_ms(&clean));
}

static void measure_duel(void) {
    const trial_setting *duel =
        SETTINGS(NO_RING, NO_TERRAIN, SIDES(1200), {"asteroids.count", 0}, {"ship.pvp", 1}, {"ship.damage", 0.001});
    size_t local_hits = fly(duel, near, duellist, false, 20).ship_hits;
    double share = percent(fly(duel, far, duellist, false, 20).ship_hits, local_hits);
    row("hits in a duel, of those with no delay", share, "%", "65% or more", share >= 65);
    share = percent(fly(duel, far, duellist, true, 20).ship_hits, local_hits);
    printf("{\"workload\": \"The same without prediction\", \"ours\": %g, \"unit\": \"%%\"}\n", share);
}

static void measure_rocks(void) {
    const trial_setting *field = SETTINGS(NO_RING, NO_TERRAIN, SIDES(2000), {"asteroids.count", 80},
                                          {"asteroids.hit_xp", 0}, {"asteroids.break_orbs", 0}, {"ship.shield_s", 0});
    tally local = fly(field, near, miner, false, 100), distant = fly(field, far, miner, false, 100);
    double share = percent(distant.rock_deaths, local.rock_deaths);
    row("deaths by rock, of those with no delay", share, "%", "90 to 110%", fabs(share - 100) <= 10);
    share = percent(distant.rock_hits, local.rock_hits);
    row("hits on rocks, of those with no delay", share, "%", "90 to 110%", fabs(share - 100) <= 10);
    fprintf(stderr, "with no delay: %zu deaths by rock\n", local.rock_deaths);
}

static FILE *create(const char *folder, const char *name) {
    char *path = mem_format("%s/%s.jsonl", folder, name);
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(2);
    }
    free(path);
    return file;
}

static void record(FILE *file, trial *room, line line, trial_pilot *pilot, bool thin) {
    seat *seat = trial_join(room, line, pilot, (orrc_options){.thin = thin});
    seat->record = file;
    if (pilot == duellist) trial_join(room, near, duellist, (orrc_options){0});
    if (pilot == acrobat) trial_join(room, near, fighter, (orrc_options){0});
    trial_run(room, 3);
    orr_command upgrade = orr_command_new(ORR_CMD_SET_SHIP);
    upgrade.ship = 1;
    upgrade.set_ship.multipliers.speed = 1.5;
    trial_command(room, upgrade);
    trial_run(room, 2);
    trial_pause(room, true);
    trial_run(room, 0.3);
    trial_pause(room, false);
    trial_run(room, 0.7);
    fprintf(stderr, "recorded %zu bounces and %zu hits\n", seat->tally.bounces,
            seat->tally.rock_hits + seat->tally.ship_hits);
    trial_destroy(room);
    fclose(file);
}

static void record_rocks(FILE *file) {
    orrc_ripple ripple = {10, 0.5F, 0, 1, 0};
    for (int id = 7, tick = 0; tick <= 30; id *= 1001, tick += 30) {
        orrc_entity rock = {.id = id, .hx = 60, .hy = 30, .hz = 40, .ripples = &ripple, 1};
        rock_mesh mesh;
        rock_mesh_build(&mesh, &rock, tick, 60);
        fprintf(file, "{\"id\":%d,\"half\":[60,30,40],\"ripple\":[10,0.5,0,1,0],\"tick\":%d,\"vertices\":[", id, tick);
        for (size_t i = 0; i < ORRC_ROCK_VERTICES; i++) {
            vec3 at = mesh.vertices[i];
            fprintf(file, "%s[%.3f,%.3f,%.3f]", i ? "," : "", 60 * at.x, 30 * at.y, 40 * at.z);
        }
        fputs("],\"faces\":[", file);
        for (size_t i = 0; i < ORRC_ROCK_FACES; i++)
            fprintf(file, "%s[%d,%d,%d]", i ? "," : "", mesh.faces[i][0], mesh.faces[i][1], mesh.faces[i][2]);
        fputs("]}\n", file);
    }
    fclose(file);
}

int main(int argc, char **argv) {
    if (argc == 1) {
        measure_response();
        measure_flight();
        measure_loss();
        measure_duel();
        measure_rocks();
        measure_abilities();
        measure_ball();
        return 0;
    }
    if (argc == 4) {
        if (strcmp(argv[1], "ball") == 0)
            measure_served_ball(argv[3]);
        else
            measure_served(argv[1], argv[2], argv[3]);
        return 0;
    }
    const trial_setting *battle = SETTINGS(NO_RING, NO_TERRAIN, SIDES(1000), {"asteroids.count", 6}, {"ship.pvp", 1});
    const trial_setting *terrain =
        SETTINGS(NO_RING, SIDES(1000), {"asteroids.count", 0}, {"terrain.pieces", 14}, {"terrain.floaters", 14},
                 {"ship.friction", 0.3}, {"ship.max_speed", 500}, {"ship.thrust", 2500});
    record(create(argv[1], "thin"), trial_create(3, battle), (line){0.1, 0.06}, duellist, true);
    record(create(argv[1], "terrain"), trial_create(3, terrain), far, wanderer, false);
    record(create(argv[1], "battle"), trial_create(3, battle), lossy, duellist, false);
    record(create(argv[1], "abilities"), trial_create_game(3, "knight", NULL), far, acrobat, false);
    record_rocks(create(argv[1], "rocks"));
    return 0;
}

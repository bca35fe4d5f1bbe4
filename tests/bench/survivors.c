/* Whole rounds of the shipped games, played by bots. A tick is everything: the bots, the step and its hash,
 * and the mode. The mode's share includes its bindings and the checking of its state.
 *
 * And a mode that changes one number in a large state, beside the same with a small one. */
#include <stdio.h>
#include <stdlib.h>

#include "proto/json/nest.h"
#include "proto/pack/pack.h"
#include "server/game/content/content.h"
#include "server/game/match/bot_source.h"
#include "server/game/mode/load.h"
#include "server/game/mode/mode.h"
#include "tests/bench/harness.h"

enum { SEEDS = 4, TICK_RATE = 60 };

typedef struct totals {
    double ticks, all_us, mode_us, actors_max;
    command_source mode; /* Of the round being played. */
} totals;

static void timed_gather(void *context, match *match) {
    totals *sum = context;
    double start = cpu_us();
    sum->mode.gather(sum->mode.context, match);
    sum->mode_us += cpu_us() - start;
}

static void timed_stepped(void *context, const match *match, const orr_result *results) {
    totals *sum = context;
    double start = cpu_us();
    sum->mode.stepped(sum->mode.context, match, results);
    sum->mode_us += cpu_us() - start;
}

static void require(bool done, const orr_error *error) {
    if (done) return;
    fprintf(stderr, "bench-sim: %s\n", error->message);
    exit(3);
}

static void hear(void *context, mode_message kind, const char *message) {
    (void)context;
    fprintf(stderr, "bench-sim: %s\n", message);
    if (kind == MODE_MISTAKE) exit(3);
}

static orr_world *world_for(const mode_code *code, uint64_t seed) {
    orr_error error;
    orr_config *config = orr_config_create();
    overrides given = {0}, map = {0}, levels = {0}; /* Art changes no match, so only the map is read. */
    problems found = {0};
    overrides_merge(&given, &code->config);
    for (const override *item = given.items; item < given.items + given.count; item++)
        if (dotted_within(item->key, "map")) overrides_put(&map, item->key, item->value, item->place);
    bool loaded = content_load(&map, &levels, &found);
    content_lay_over(&given, &levels);
    loaded = loaded && overrides_apply(&given, config, &found);
    if (!loaded) problems_to_error(&found, &error);
    require(loaded, &error);
    overrides_free(&given);
    overrides_free(&map);
    overrides_free(&levels);
    require(orr_config_set(config, "world.seed", (orr_value){ORR_BITS, .bits = seed}, &error), &error);
    orr_world *world = orr_world_create(config, &error);
    require(world, &error);
    orr_config_destroy(config);
    return world;
}

static void play_round(mode_code *code, uint32_t bot_count, uint64_t seed, totals *sum) {
    orr_error error;
    match match = {.world = world_for(code, seed)};
    mode *mode = mode_open(code, match.world, NULL, (mode_listener){hear}, &error);
    require(mode, &error);
    mode_attach(mode, &match);
    sum->mode = match.mode.source;
    match.mode.source = (command_source){timed_gather, timed_stepped, sum};
    bots *bots = bots_create(bot_count, seed);
    match_add_source(&match, bot_source(bots));

    double start = cpu_us();
    for (; orr_world_status(match.world).phase == ORR_PLAYING; sum->ticks++) {
        require(match_step(&match, &error), &error);
        orr_world_hash(match.world);
        double actors = (double)orr_world_slots(match.world, ORR_ACTOR);
        if (actors > sum->actors_max) sum->actors_max = actors;
    }
    sum->all_us += cpu_us() - start;

    bots_destroy(bots);
    mode_close(mode);
    match_free(&match);
    orr_world_destroy(match.world);
}

static totals play_rounds(const char *path, uint32_t bot_count) {
    problems found = {0};
    orr_error error = {0};
    mode_code *code = mode_load(path, NULL, &found);
    if (!code) problems_to_error(&found, &error);
    require(code, &error);
    totals sum = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) play_round(code, bot_count, seed, &sum);
    mode_code_release(code);
    return sum;
}

static void time_game(const char *title, const char *path, uint32_t bot_count) {
    totals sum = play_rounds(path, bot_count);
    report_ratio(title, "µs a tick", sum.all_us / sum.ticks, "real time", 1e6 / TICK_RATE, 100, true);
}

void bench_games(void) {
    time_game("Crypt, 4 bots", SOURCE_ROOT "/modes/crypt.lua", 4);
    time_game("Football, 6 bots", SOURCE_ROOT "/modes/football.lua", 6);
    time_game("Royale, 12 bots", SOURCE_ROOT "/modes/royale.lua", 12);
}

void bench_survivors(void) {
    totals sum = play_rounds(SOURCE_ROOT "/modes/survivors.lua", 4);
    double tick_us = sum.all_us / sum.ticks;
    report_ratio("Survivors, 4 bots", "µs a tick", tick_us, "real time", 1e6 / TICK_RATE, 200, true);
    report_ratio("Survivors: its Lua", "µs a tick", sum.mode_us / sum.ticks, "the whole tick", tick_us, 5, true);
    char note[64];
    snprintf(note, sizeof note, "in %d rounds of %.0f s on average", SEEDS, sum.ticks / TICK_RATE / SEEDS);
    report_figure("Survivors: most actors", "actors", sum.actors_max, note);
}

/* Only the mode's part of the tick, so that the world's cannot hide it. */
static trial change_one_number(int keys) {
    enum { TICKS = 20000 };
    buffer source = {0}, files = {0};
    buffer_format(&source,
                  "for i = 1, %d do state['k' .. i] = 0 end\n"
                  "function on.tick() state.k7 = state.k7 + 1 if state.k7 == %d then report{} end end",
                  keys, TICKS);
    pack_array(&files, 1);
    pack_array(&files, 2);
    pack_text(&files, "large.lua");
    pack_bytes(&files, source.data, source.size);
    orr_error error;
    mode_code *code = mode_load_packed(&files, &error);
    require(code, &error);
    orr_world *world = world_for(code, 1);
    mode *mode = mode_open(code, world, NULL, (mode_listener){hear}, &error);
    require(mode, &error);

    double start = cpu_us();
    for (int tick = 0; tick < TICKS; tick++) mode_observe(mode, world);
    trial result = {(cpu_us() - start) / TICKS, mode_report(mode)->size > 0};

    mode_close(mode);
    orr_world_destroy(world);
    mode_code_release(code);
    buffer_free(&source);
    buffer_free(&files);
    return result;
}

static trial with_large_state(const void *workload) {
    (void)workload;
    return change_one_number(50000);
}

static trial with_small_state(const void *workload) {
    (void)workload;
    return change_one_number(500);
}

void bench_mode_state(void) {
    compare((comparison){"One change to 50,000 keys of state",
                         "µs a tick",
                         NULL,
                         {"50,000 keys", with_large_state},
                         {"500 keys", with_small_state},
                         1.0 / 3});
}

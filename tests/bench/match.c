/* Whole ticks of bot matches: the slowest ones, and what ten times as much of each thing costs. A tick is the step
 * and its hash, as a recording server pays for them; the bots' thinking is left out. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/game/bots/bots.h"
#include "tests/bench/harness.h"

enum { BOTS = 8, KEYFRAME_TICKS = 3600, MATCH_TICKS = 10 * KEYFRAME_TICKS, SCALING_TICKS = 3000, PASSES = 3 };

static double timed_tick(orr_world *world, bots *bots) {
    bot_commands commands = bots_think(bots, world);
    double start = cpu_us();
    orr_world_step(world, commands.items, commands.count, NULL);
    orr_world_hash(world);
    orr_state *keyframe = orr_world_tick(world) % KEYFRAME_TICKS == 0 ? orr_world_save(world) : NULL;
    double spent = cpu_us() - start;
    orr_state_destroy(keyframe);
    return spent;
}

typedef enum tick_kind { ORDINARY, KEYFRAME, COMPRESSION, NEW_ROUND, TICK_KINDS } tick_kind;

static tick_kind kind_of_tick(const orr_world *world) {
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        if (events.items[i].type == ORR_EVENT_ROUND_START) return NEW_ROUND;
        if (events.items[i].type == ORR_EVENT_COMPRESS) return COMPRESSION;
    }
    return orr_world_tick(world) % KEYFRAME_TICKS == 0 ? KEYFRAME : ORDINARY;
}

/* The match is the same every time, so each tick's median over several passes is free of the machine's hiccups. */
void bench_slowest_ticks(void) {
    static double passes[MATCH_TICKS][PASSES], typical[MATCH_TICKS];
    static tick_kind kinds[MATCH_TICKS];
    for (size_t pass = 0; pass < PASSES; pass++) {
        orr_world *world = default_world((setting[]){{0}});
        bots *bots = bots_create(BOTS, 1);
        for (size_t tick = 0; tick < MATCH_TICKS; tick++) {
            passes[tick][pass] = timed_tick(world, bots);
            kinds[tick] = kind_of_tick(world);
        }
        bots_destroy(bots);
        orr_world_destroy(world);
    }
    double slowest[TICK_KINDS] = {0};
    for (size_t tick = 0; tick < MATCH_TICKS; tick++) {
        typical[tick] = median(passes[tick], PASSES);
        slowest[kinds[tick]] = fmax(slowest[kinds[tick]], typical[tick]);
    }
    const char *note = "ten minutes of 8 bots";
    report_figure("Median tick", "µs", median(typical, MATCH_TICKS), note);
    report_figure("Slowest ordinary tick", "µs", slowest[ORDINARY], note);
    report_figure("Slowest tick with a keyframe", "µs", slowest[KEYFRAME], note);
    report_figure("Slowest tick with a compression", "µs", slowest[COMPRESSION], note);
    report_figure("Slowest tick with a new round", "µs", slowest[NEW_ROUND], note);
}

typedef struct crowding {
    const char *things;
    size_t bots;
    setting settings[4];
    int64_t full_orbs; /* Kept lying about, too large to merge. */
    bool deadly;       /* A ship is killed every second. */
} crowding;

static void top_up_orbs(orr_world *world, int64_t wanted, dice *dice) {
    size_t missing = (size_t)fmax(0, (double)wanted - (double)orr_world_slots(world, ORR_ORB));
    orr_command *commands = mem_alloc(missing, sizeof *commands);
    for (size_t i = 0; i < missing; i++) {
        commands[i] = orr_command_new(ORR_CMD_SPAWN_ORB);
        commands[i].spawn_orb.x = roll_real(dice, 0, 6144);
        commands[i].spawn_orb.y = roll_real(dice, 0, 4096);
        commands[i].spawn_orb.amount = 50;
    }
    step(world, commands, missing);
    free(commands);
}

static double mean_tick_us(const crowding *crowd) {
    double passes[PASSES] = {0};
    for (size_t pass = 0; pass < PASSES; pass++) {
        orr_world *world = default_world(crowd->settings);
        bots *bots = bots_create(crowd->bots, 1);
        dice dice = {1};
        for (int tick = 0; tick < SCALING_TICKS; tick++) {
            if (tick % 60 == 0) top_up_orbs(world, crowd->full_orbs, &dice);
            orr_command kill = {ORR_CMD_HURT, 1 + tick / 60 % BOTS, .hurt = {1e6}};
            if (tick % 60 == 0 && crowd->deadly) orr_world_step(world, &kill, 1, NULL);
            passes[pass] += timed_tick(world, bots) / SCALING_TICKS;
        }
        bots_destroy(bots);
        orr_world_destroy(world);
    }
    return median(passes, PASSES);
}

void bench_scaling(void) {
    /* Each pair is the default and ten times that. Orbs and debris come and go, so their pools are kept full. */
    static const crowding pairs[][2] = {
        {{"ships", BOTS}, {"", 10 * BOTS}},
        {{"bullets", BOTS}, {"", BOTS, {{"ship.fire_rate", 60}}}},
        {{"rocks", BOTS}, {"", BOTS, {{"asteroids.count", 1200}}}},
        {{"roids", BOTS}, {"", BOTS, {{"ring.count", 15000}}}},
        {{"terrain", BOTS}, {"", BOTS, {{"terrain.pieces", 1600}, {"terrain.floaters", 800}}}},
        {{"orbs", BOTS, {{"orbs.cap_fraction", 0}}, 1024},
         {"", BOTS, {{"orbs.cap_fraction", 0}, {"orbs.capacity", 10240}}, 10240}},
        {{"debris", BOTS, {{"debris.per_death", 64}}, .deadly = true},
         {"", BOTS, {{"debris.per_death", 256}, {"debris.capacity", 640}}, .deadly = true}},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        double usual = mean_tick_us(&pairs[i][0]), tenfold = mean_tick_us(&pairs[i][1]);
        char name[64], note[96];
        snprintf(name, sizeof name, "Ten times the %s", pairs[i][0].things);
        snprintf(note, sizeof note, "%.1f times the %.1f µs of the default count", tenfold / usual, usual);
        report_figure(name, "µs a tick", tenfold, note);
    }
}

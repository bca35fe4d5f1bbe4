/* A tick of orbs with eight ships and merging on, against the plain version that the tests use. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/harness.h"
#include "tests/sim/plain/orbs.h"

enum { SHIPS = 8, TICKS = 60, CAP = 50, SMALL_FIELD = 1024, LARGE_FIELD = 100000 };

/* The plain version takes minutes on the large field, so that row's answers are compared on one of this size. */
enum { CHECKED_FIELD = 4096 };

typedef struct workload {
    int orbs;
    int64_t amount_min; /* Merging leaves a field in which every orb is above half the cap. */
    double share_at_cap;
} workload;

/* The world grows with the field, so that its density is the same. */
static orr_point world_size(const workload *work) {
    double scale = sqrt((double)work->orbs / SMALL_FIELD);
    return (orr_point){round(6144 * scale), round(4096 * scale)};
}

/* Rocks drop one orb a tick for each 1,024 in the field, which keeps it full. */
static size_t drops_per_tick(const workload *work) {
    return (size_t)lround((double)work->orbs / SMALL_FIELD);
}

static orr_command random_orb(const workload *work, dice *dice, int64_t amount, double speed) {
    orr_command orb = orr_command_new(ORR_CMD_SPAWN_ORB);
    double angle = roll_real(dice, 0, 2 * M_PI);
    orb.spawn_orb.x = roll_real(dice, 0, world_size(work).x);
    orb.spawn_orb.y = roll_real(dice, 0, world_size(work).y);
    orb.spawn_orb.vx = speed * cos(angle);
    orb.spawn_orb.vy = speed * sin(angle);
    orb.spawn_orb.amount = amount;
    orb.spawn_orb.radius = 4;
    return orb;
}

static orr_command *all_drops(const workload *work) {
    orr_command *drops = mem_alloc(TICKS * drops_per_tick(work), sizeof *drops);
    dice dice = {2};
    for (size_t i = 0; i < TICKS * drops_per_tick(work); i++) drops[i] = random_orb(work, &dice, i % 6 ? 2 : 9, 180);
    return drops;
}

static orr_world *orb_field(const workload *work) {
    orr_world *world = empty_world((setting[]){{"world.width", world_size(work).x},
                                               {"world.height", world_size(work).y},
                                               {"orbs.capacity", round(1.1 * work->orbs)},
                                               {"orbs.cap_fraction", 0},
                                               {"ship.level_bonus", 0},
                                               {0}});
    orr_command *commands = mem_alloc((size_t)work->orbs + SHIPS, sizeof *commands);
    size_t count = 0;
    dice dice = {1};
    for (int ship = 0; ship < SHIPS; ship++) commands[count++] = orr_command_new(ORR_CMD_JOIN);
    for (int i = 0; i < work->orbs; i++) {
        int64_t amount = roll_chance(&dice, work->share_at_cap) ? CAP : roll_int(&dice, work->amount_min, CAP - 1);
        commands[count++] = random_orb(work, &dice, amount, 0);
    }
    step(world, commands, count);
    free(commands);
    return world;
}

static double checksum(const plain_orbs *field) {
    int64_t sum = 0;
    for (size_t i = 0; i < field->orb_count; i++) sum += field->orbs[i].id * field->orbs[i].amount;
    return (double)sum;
}

static trial run_ours(const void *work) {
    orr_world *world = orb_field(work);
    orr_command *drops = all_drops(work);
    double start = cpu_us();
    for (size_t tick = 0; tick < TICKS; tick++) step(world, drops + tick * drops_per_tick(work), drops_per_tick(work));
    trial result = {(cpu_us() - start) / TICKS};
    plain_orbs field = plain_orbs_of(world);
    result.answer = checksum(&field);
    free(drops);
    plain_orbs_free(&field);
    orr_world_destroy(world);
    return result;
}

static trial run_plain(const void *context) {
    const workload *work = context;
    orr_world *world = orb_field(work);
    orr_command *drops = all_drops(work), *drop = drops;
    plain_orbs field = plain_orbs_of(world);
    double start = cpu_us();
    for (size_t tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < drops_per_tick(work); i++, drop++)
            plain_orbs_spawn(&field, work->orbs + 1 + (drop - drops), drop);
        plain_orbs_step(&field);
    }
    trial result = {(cpu_us() - start) / TICKS, checksum(&field)};
    free(drops);
    plain_orbs_free(&field);
    orr_world_destroy(world);
    return result;
}

static void bench_field(const char *label, int64_t amount_min, double share_at_cap) {
    workload small = {SMALL_FIELD, amount_min, share_at_cap}, large = {LARGE_FIELD, amount_min, share_at_cap};
    char name[96];
    snprintf(name, sizeof name, "Orbs, 1,024, %s", label);
    double small_us =
        compare((comparison){name, "µs a tick", &small, {"ours", run_ours}, {"every pair", run_plain}, 20});

    double large_us[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) large_us[i] = run_ours(&large).cpu_us;
    workload checked = {CHECKED_FIELD, amount_min, share_at_cap};
    snprintf(name, sizeof name, "Orbs, 100,000, %s", label);
    report_ratio(name, "ns an orb", median(large_us, REPEATS) * 1000 / LARGE_FIELD, "ours at 1,024",
                 small_us * 1000 / SMALL_FIELD, 0.5, run_ours(&checked).answer == run_plain(&checked).answer);
}

void bench_orbs(void) {
    bench_field("a full field", CAP / 2 + 1, 0);
    bench_field("90% at the cap", CAP / 2 + 1, 0.9);
    /* Half of these merge within the second, so the field does not stay full. */
    bench_field("never yet merged", 1, 0);
}

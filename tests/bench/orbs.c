/* A tick of orbs with eight ships and merging on, against the plain version that the tests use. The field starts
 * fresh and is timed for a quarter of a second, while it is still nearly full and has the most to do. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/harness.h"
#include "tests/plain/orbs.h"

enum { SHIPS = 8, TICKS = 15, CAP = 50, SMALL_FIELD = 1024, LARGE_FIELD = 100000 };

/* The plain version takes minutes on the large field, so that row's answers are compared on one of this size. */
enum { CHECKED_FIELD = 8000 };

typedef struct workload {
    int orbs;
    double share_at_cap;
} workload;

/* The world grows with the field, so that its density is the same. */
static orr_world *orb_field(const workload *work) {
    double scale = sqrt((double)work->orbs / SMALL_FIELD), width = round(6144 * scale), height = round(4096 * scale);
    orr_world *world = empty_world((setting[]){{"world.width", width},
                                               {"world.height", height},
                                               {"orbs.capacity", work->orbs},
                                               {"orbs.cap_fraction", 0},
                                               {"orbs.merge_cooldown_s", 1.0 / 60},
                                               {"ship.level_bonus", 0},
                                               {0}});
    orr_command *commands = mem_alloc((size_t)work->orbs + 2 * SHIPS, sizeof *commands);
    size_t count = 0;
    dice dice = {1};
    for (int ship = 0; ship < SHIPS; ship++) commands[count++] = orr_command_new(ORR_CMD_JOIN);
    for (int i = 0; i < work->orbs; i++) {
        orr_command *orb = &commands[count++];
        *orb = orr_command_new(ORR_CMD_SPAWN_ORB);
        orb->spawn_orb.x = roll_real(&dice, 0, width);
        orb->spawn_orb.y = roll_real(&dice, 0, height);
        orb->spawn_orb.amount = roll_chance(&dice, work->share_at_cap) ? CAP : roll_int(&dice, 1, CAP - 1);
        if (!roll_chance(&dice, 0.3)) continue;
        orb->spawn_orb.vx = roll_real(&dice, -180, 180);
        orb->spawn_orb.vy = roll_real(&dice, -180, 180);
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
    double start = cpu_us();
    for (int tick = 0; tick < TICKS; tick++) step(world, NULL, 0);
    trial result = {(cpu_us() - start) / TICKS};
    plain_orbs field = plain_orbs_of(world);
    result.answer = checksum(&field);
    plain_orbs_free(&field);
    orr_world_destroy(world);
    return result;
}

static trial run_plain(const void *work) {
    orr_world *world = orb_field(work);
    plain_orbs field = plain_orbs_of(world);
    double start = cpu_us();
    for (int tick = 0; tick < TICKS; tick++) plain_orbs_step(&field);
    trial result = {(cpu_us() - start) / TICKS, checksum(&field)};
    plain_orbs_free(&field);
    orr_world_destroy(world);
    return result;
}

static void bench_field(const char *label, double share_at_cap) {
    workload small = {SMALL_FIELD, share_at_cap}, large = {LARGE_FIELD, share_at_cap};
    char name[96];
    snprintf(name, sizeof name, "Orbs, 1,024, %s", label);
    double small_us =
        compare((comparison){name, "µs a tick", &small, {"ours", run_ours}, {"every pair", run_plain}, 20});

    double large_us[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) large_us[i] = run_ours(&large).cpu_us;
    workload checked = {CHECKED_FIELD, share_at_cap};
    snprintf(name, sizeof name, "Orbs, 100,000, %s", label);
    report_ratio(name, "ns an orb", median(large_us, REPEATS) * 1000 / LARGE_FIELD, "ours at 1,024",
                 small_us * 1000 / SMALL_FIELD, 0.5, run_ours(&checked).answer == run_plain(&checked).answer);
}

void bench_orbs(void) {
    bench_field("any amount", 0);
    bench_field("90% at the cap", 0.9);
}

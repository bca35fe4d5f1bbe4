#include "tests/bench/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

double compare(comparison comparison) {
    double ours[REPEATS], baseline[REPEATS];
    bool same = true;
    for (size_t i = 0; i < REPEATS; i++) {
        trial a = comparison.ours.run(comparison.workload), b = comparison.baseline.run(comparison.workload);
        ours[i] = a.cpu_us;
        baseline[i] = b.cpu_us;
        if (b.answer != 0 && fabs(a.answer - b.answer) <= comparison.tolerance * b.answer) continue;
        if (same) fprintf(stderr, "%s: ours gave %.17g and the baseline %.17g\n", comparison.name, a.answer, b.answer);
        same = false;
    }
    report_ratio(comparison.name, comparison.unit, median(ours, REPEATS), comparison.baseline.name,
                 median(baseline, REPEATS), comparison.target, same);
    return median(ours, REPEATS);
}

void report_ratio(const char *name, const char *unit, double ours, const char *baseline_name, double baseline,
                  double target, bool same) {
    printf("{\"workload\": \"%s\", \"unit\": \"%s\", \"ours\": %.4g, \"baseline_name\": \"%s\", \"baseline\": %.4g, "
           "\"target\": %g, \"same\": %s}\n",
           name, unit, ours, baseline_name, baseline, target, same ? "true" : "false");
    fflush(stdout);
}

void report_figure(const char *name, const char *unit, double value, const char *note) {
    printf("{\"workload\": \"%s\", \"unit\": \"%s\", \"ours\": %.4g, \"note\": \"%s\"}\n", name, unit, value, note);
    fflush(stdout);
}

static _Noreturn void give_up(const char *reason) {
    fprintf(stderr, "bench-sim: %s\n", reason);
    exit(3);
}

static void apply(orr_config *config, const setting *settings) {
    orr_error error;
    for (; settings->key; settings++)
        if (!orr_config_set(config, settings->key, (orr_value){ORR_REAL, .real = settings->value}, &error))
            give_up(error.message);
}

static orr_world *world_of(const setting *first, const setting *then) {
    orr_config *config = orr_config_create();
    apply(config, first);
    apply(config, then);
    orr_error error;
    orr_world *world = orr_world_create(config, &error);
    if (!world) give_up(error.message);
    orr_config_destroy(config);
    return world;
}

orr_world *default_world(const setting *settings) {
    return world_of((setting[]){{0}}, settings);
}

orr_world *empty_world(const setting *settings) {
    return world_of(
        (setting[]){{"terrain.pieces", 0}, {"terrain.floaters", 0}, {"ring.count", 0}, {"asteroids.count", 0}, {0}},
        settings);
}

void step(orr_world *world, orr_command *commands, size_t count) {
    if (orr_world_step(world, commands, count, NULL) > 0) give_up("the world refused a command");
}

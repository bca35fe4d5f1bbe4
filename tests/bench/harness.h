/* Times a workload beside its baseline, and prints one line of JSON for scripts/bench. */
#pragma once

#include "base/memory.h"
#include "sim/orrery.h"
#include "tests/sim/plain/dice.h"

enum { REPEATS = 7 };

/* One repeat of one side. Both sides must give the same answer. */
typedef struct trial {
    double cpu_us, answer;
} trial;

typedef struct side {
    const char *name;
    trial (*run)(const void *workload);
} side;

/* Of this thread. */
double cpu_us(void);
double median(double *values, size_t count);

typedef struct comparison {
    const char *name, *unit;
    const void *workload;
    side ours, baseline;
    double target;    /* The least that the baseline's time over ours should be. */
    double tolerance; /* The share by which the answers may differ. */
} comparison;

/* Runs the sides in turn, so that both meet the same noise. Returns our median. */
double compare(comparison comparison);
void report_ratio(const char *name, const char *unit, double ours, const char *baseline_name, double baseline,
                  double target, bool same);
void report_figure(const char *name, const char *unit, double value, const char *note);

typedef struct setting {
    const char *key;
    double value;
} setting;

/* `settings` ends with {0}. */
orr_world *default_world(const setting *settings);
/* With no terrain, ring or rocks unless `settings` has them. */
orr_world *empty_world(const setting *settings);
/* One tick in which every command must be accepted. */
void step(orr_world *world, orr_command *commands, size_t count);

/* The workloads. */
void bench_terrain(void);
void bench_ring(void);
void bench_orbs(void);
void bench_bullets(void);
void bench_actors(void);
void bench_shots(void);
void bench_paths(void);
void bench_balls(void);
void bench_sight(void);
void bench_maps(void);
void bench_art(void);
void bench_slowest_ticks(void);
void bench_scaling(void);
void bench_survivors(void);
void bench_games(void);
void bench_mode_state(void);

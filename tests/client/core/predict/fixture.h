/* What the suites of this folder share: one trial at a time, and its first seat. The benchmarks link trial.c without
 * the tests' support, so this cannot be there. */
#pragma once

#include "tests/client/core/predict/trial.h"
#include "tests/support/world.h"

extern trial *room;
extern seat *ada;
extern const line far;
extern const trial_setting no_terrain[];

/* A suite's `fini`. */
void finish_trial(void);
/* Replaces the last trial, and seats Ada. */
void enter(trial *next, line line, trial_pilot *pilot, orrc_options options);
/* For the next tick. */
void order(const char *text);
/* Runs on, and starts Ada's tally afresh. */
void settle(double seconds);
size_t count_drawn(uint32_t kind);

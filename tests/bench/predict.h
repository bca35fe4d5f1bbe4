/* What the files of bench-predict share. */
#pragma once

#include "tests/client/core/predict/trial.h"

/* clang-format off */
#define NO_RING {"ring.count", 0}, {"ring.talents", 0}
#define NO_TERRAIN {"terrain.pieces", 0}, {"terrain.floaters", 0}
#define SIDES(side) {"world.width", side}, {"world.height", side}
#define SETTINGS(...) ((const trial_setting[]){__VA_ARGS__, {0}})
/* clang-format on */

static const line near = {0}, far = {0.15, 0.02};

void row(const char *name, double value, const char *unit, const char *target, bool met);
double percent(size_t part, size_t whole);

void measure_abilities(void);
/* `scene` is "flight" or "duel". */
void measure_served(const char *scene, const char *near_address, const char *far_address);
void measure_ball(void);
/* Its first room has a ball, in an arena with nothing else. */
void measure_served_ball(const char *address);

/* Random configs and commands, drawn from the library's own tables so that new rows are covered at once. */
#pragma once

#include "tests/sim/plain/dice.h"
#include "tests/support/world.h"

/* A valid config for a small, busy world. Each tunable is changed with the chance `wildness`, often to an end of its
 * range, except that counts stay small enough to be quick. */
orr_config *chaos_config(dice *dice, double wildness);
/* Queues a few commands, some of which the world will refuse. `wildness` is the chance of an extreme field. */
void chaos_queue(stage *stage, dice *dice, double wildness);
/* A small world with `wildness` in its config. */
stage *chaos_stage(dice *dice, double wildness);

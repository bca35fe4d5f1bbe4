/* The orb rules with no index: every orb against every other, and against every ship. The property tests compare the
 * simulation with this, and the benchmarks time it. */
#pragma once

#include "sim/orrery.h"

typedef struct plain_orb {
    int64_t id, amount, born_tick, locked_to, lock_ticks;
    double x, y, vx, vy, radius, pulled;
} plain_orb;

typedef struct plain_ship {
    int64_t id, xp;
    bool alive;
    double x, y, magnet_range;
} plain_ship;

typedef struct plain_merge {
    int64_t survivor, absorbed;
    orr_merge_pass pass;
} plain_merge;

typedef struct plain_orbs {
    const orr_config *config;
    int64_t tick, cap;
    plain_orb *orbs; /* In id order. */
    plain_ship *ships;
    plain_merge *merges; /* Of the last step. */
    size_t orb_count, ship_count, merge_count;
} plain_orbs;

/* Copies a world whose ships stand still, with no ring and no XP multipliers. */
plain_orbs plain_orbs_of(const orr_world *world);
/* There must be room under orbs.capacity. */
void plain_orbs_spawn(plain_orbs *plain, int64_t id, const orr_command *spawn_orb);
void plain_orbs_step(plain_orbs *plain);
void plain_orbs_free(plain_orbs *plain);

/* Seeded randomness for tests and benchmarks, apart from the simulation's own. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

static inline uint32_t roll_bits(dice *dice) {
    dice->state = dice->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t folded = (dice->state ^ dice->state >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (uint32_t)(folded >> 32);
}

static inline double roll_real(dice *dice, double low, double high) {
    return low + (high - low) * roll_bits(dice) * 0x1p-32;
}

/* Both ends included. */
static inline int64_t roll_int(dice *dice, int64_t low, int64_t high) {
    assert(low <= high);
    return low + (int64_t)(roll_bits(dice) % (uint64_t)(high - low + 1));
}

static inline bool roll_chance(dice *dice, double chance) {
    return roll_real(dice, 0, 1) < chance;
}

#define ROLL_ONE_OF(dice, ...) \
    ((const double[]){__VA_ARGS__}[roll_bits(dice) % (sizeof((const double[]){__VA_ARGS__}) / sizeof(double))])

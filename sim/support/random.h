/* Random streams (SplitMix64). C leaves the order of arguments and initialisers open: draw once per statement. */
#pragma once

#include "base/vector.h"

/* A bijection in which every bit of the input reaches every bit of the output. Keeps 0. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(uint64_t *stream) {
    return scramble(*stream += UINT64_C(0x9e3779b97f4a7c15));
}

/* From 0 up to, but not including, 1. */
static inline double random_unit(uint64_t *stream) {
    return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

static inline double random_between(uint64_t *stream, double low, double high) {
    return low + (high - low) * random_unit(stream);
}

static inline int64_t random_below(uint64_t *stream, int64_t limit) {
    return (int64_t)(random_bits(stream) % (uint64_t)limit);
}

static inline vec2 random_point(uint64_t *stream, orr_box box) {
    double x = random_between(stream, box.min_x, box.max_x);
    return (vec2){x, random_between(stream, box.min_y, box.max_y)};
}

static inline vec2 random_direction(uint64_t *stream) {
    return direction_of(random_unit(stream) * TAU);
}

/* Even over the sphere. */
static inline vec3 random_direction3(uint64_t *stream) {
    double z = random_between(stream, -1, 1);
    vec2 around = scale2(random_direction(stream), sqrt(1 - z * z));
    return (vec3){around.x, around.y, z};
}

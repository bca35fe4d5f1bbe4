/* Arithmetic that gives the same bits everywhere. IEEE 754 fixes + - * / sqrt and floor; it does not fix libm's
 * sine or power, so those are our own. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/types.h"

#define PI 3.14159265358979323846
#define TAU (2 * PI)

static inline double least(double a, double b) {
    return a < b ? a : b;
}

static inline double most(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return least(most(value, low), high);
}

static inline double lerp(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline int64_t least_int(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most_int(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Doubles `size` until it is at least `wanted`. */
static inline size_t doubled_until(size_t size, size_t wanted) {
    while (size < wanted) size *= 2;
    return size;
}

/* Halves go up. */
static inline int64_t round_int(double value) {
    return (int64_t)floor(value + 0.5);
}

/* (cos, sin), for angles up to a million radians. */
orr_point direction_of(double angle);
/* The same angle, from -π up to π. */
double wrap_angle(double angle);
double logarithm(double positive);
/* Saturates at e^±700. */
double exponential(double exponent);
/* For a base of 0 or more and a positive exponent. Exact when the exponent is 1. */
double power(double base, double exponent);

/* Whether this process rounds to nearest and keeps denormals. A library built with -ffast-math can undo that. */
bool arithmetic_is_standard(void);

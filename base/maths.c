#include "base/maths.h"

#include <float.h>
#include <string.h>

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD != 0
#error "Determinism needs plain IEEE 754 doubles: no -ffast-math and no x87."
#endif

/* Each constant in two parts, the first short enough that a whole multiple of it is exact. */
static const double HALF_PI_HIGH = 0x1.921fb544p+0, HALF_PI_LOW = 0x1.0b4611a626331p-34;
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

orr_point direction_of(double angle) {
    int64_t quarter = round_int(angle * (2 / PI));
    double rest = angle - (double)quarter * HALF_PI_HIGH - (double)quarter * HALF_PI_LOW;

    /* Taylor series in nested form. Within π/4, eight terms reach the last bit. */
    double square = rest * rest, sine = 1, cosine = 1;
#pragma GCC unroll 8
    for (int n = 16; n > 0; n -= 2) {
        sine = 1 - sine * (square * (1.0 / (n * (n + 1))));
        cosine = 1 - cosine * (square * (1.0 / (n * (n - 1))));
    }
    sine *= rest;

    switch (quarter & 3) {
    case 0:
        return (orr_point){cosine, sine};
    case 1:
        return (orr_point){-sine, cosine};
    case 2:
        return (orr_point){-cosine, -sine};
    default:
        return (orr_point){sine, -cosine};
    }
}

double wrap_angle(double angle) {
    return angle >= -PI && angle < PI ? angle : angle - TAU * floor(angle / TAU + 0.5);
}

double logarithm(double positive) {
    int exponent;
    double fraction = frexp(positive, &exponent);
    if (fraction < 0.7071) {
        fraction *= 2;
        exponent--;
    }
    /* ln f = 2 atanh((f - 1) / (f + 1)) */
    double ratio = (fraction - 1) / (fraction + 1), sum = 0;
    for (int n = 23; n > 0; n -= 2) sum = sum * (ratio * ratio) + 1.0 / n;
    return exponent * LN2_HIGH + (2 * ratio * sum + exponent * LN2_LOW);
}

double exponential(double exponent) {
    exponent = clamp(exponent, -700, 700);
    int64_t twos = round_int(exponent / (LN2_HIGH + LN2_LOW));
    double rest = exponent - (double)twos * LN2_HIGH - (double)twos * LN2_LOW, sum = 1;
#pragma GCC unroll 13
    for (int n = 13; n > 0; n--) sum = 1 + sum * (rest * (1.0 / n));

    uint64_t bits = (uint64_t)(twos + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return sum * scale;
}

double power(double base, double exponent) {
    return base == 0 || exponent == 1 ? base : exponential(exponent * logarithm(base));
}

bool arithmetic_is_standard(void) {
    volatile double smallest = DBL_MIN, one = 1, nudge = DBL_EPSILON / 8;
    volatile double denormal = smallest / 2;
    return denormal * 2 == smallest && one + nudge == 1 && one - nudge == 1;
}

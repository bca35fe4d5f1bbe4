/* Arithmetic for pictures. None of it reaches a world, so libm will do. */
#pragma once

#include "base/vector.h"

static inline double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline orr_point shifted(orr_point point, double x, double y) {
    return (orr_point){point.x + x, point.y + y};
}

static inline orr_point polar(orr_point centre, double angle, double distance) {
    return shifted(centre, cos(angle) * distance, sin(angle) * distance);
}

/* From 0 up to 1, and always the same for the same arguments: a thing keeps its looks without being remembered. */
static inline double noise(int64_t seed, int64_t index) {
    uint64_t bits = (uint64_t)seed * 0x9e3779b97f4a7c15 + (uint64_t)index * 0xc2b2ae3d27d4eb4f + 1;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)(bits >> 11) * 0x1p-53;
}

/* Arithmetic for pictures. None of it reaches a world, so libm will do. */
#pragma once

#include <math.h>

#include "sim/orrery.h"

#define TURN (2 * M_PI)

typedef struct point3 {
    double x, y, z;
} point3;

static inline double clamp(double value, double min, double max) {
    return fmin(fmax(value, min), max);
}

static inline double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline orr_point shifted(orr_point point, double x, double y) {
    return (orr_point){point.x + x, point.y + y};
}

static inline orr_point polar(orr_point centre, double angle, double distance) {
    return shifted(centre, cos(angle) * distance, sin(angle) * distance);
}

static inline bool box_holds(orr_box box, orr_point point) {
    return point.x >= box.min_x && point.x <= box.max_x && point.y >= box.min_y && point.y <= box.max_y;
}

static inline point3 minus3(point3 a, point3 b) {
    return (point3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double dot3(point3 a, point3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline point3 cross3(point3 a, point3 b) {
    return (point3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline point3 unit3(point3 a) {
    double length = fmax(sqrt(dot3(a, a)), 1e-12);
    return (point3){a.x / length, a.y / length, a.z / length};
}

/* From 0 up to 1, and always the same for the same arguments: a thing keeps its looks without being remembered. */
static inline double noise(int64_t seed, int64_t index) {
    uint64_t bits = (uint64_t)seed * 0x9e3779b97f4a7c15 + (uint64_t)index * 0xc2b2ae3d27d4eb4f + 1;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)(bits >> 11) * 0x1p-53;
}

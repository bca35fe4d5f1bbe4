/* Geometry in the ships' plane. Only + - * / and sqrt, so that a seed gives the same match on every platform. */
#pragma once

#include "sim/orrery.h"

#include <math.h>

typedef orr_point vector;

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y};
}

static inline vector scaled(vector a, double factor) {
    return (vector){a.x * factor, a.y * factor};
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y;
}

static inline double length_of(vector a) {
    return sqrt(dot(a, a));
}

static inline double clamped(double value, double min, double max) {
    return value < min ? min : value > max ? max : value;
}

/* The zero vector stays zero. */
static inline vector with_length(vector a, double length) {
    double now = length_of(a);
    return now > 0 ? scaled(a, length / now) : a;
}

static inline vector limited(vector a, double length_max) {
    return dot(a, a) > length_max * length_max ? with_length(a, length_max) : a;
}

/* Turns `a` by the angle of a unit vector. */
static inline vector turned(vector a, vector turn) {
    return (vector){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

static inline vector inside(orr_box box, vector point) {
    return (vector){clamped(point.x, box.min_x, box.max_x), clamped(point.y, box.min_y, box.max_y)};
}

static inline vector place_of(const orr_entity *entity) {
    return (vector){entity->x, entity->y};
}

static inline vector velocity_of(const orr_entity *entity) {
    return (vector){entity->vx, entity->vy};
}

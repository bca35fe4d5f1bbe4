/* Points, vectors, rotations and boxes. */
#pragma once

#include "base/maths.h"

typedef orr_point vec2;

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct quat {
    double x, y, z, w;
} quat;

/* Of any struct that has these members. */
#define PLACE_OF(row) ((vec2){(row)->x, (row)->y})
#define PLACE3_OF(row) ((vec3){(row)->x, (row)->y, (row)->z})
#define VELOCITY3_OF(row) ((vec3){(row)->vx, (row)->vy, (row)->vz})

static inline vec2 add2(vec2 a, vec2 b) {
    return (vec2){a.x + b.x, a.y + b.y};
}

static inline vec2 sub2(vec2 a, vec2 b) {
    return (vec2){a.x - b.x, a.y - b.y};
}

static inline vec2 scale2(vec2 v, double by) {
    return (vec2){v.x * by, v.y * by};
}

static inline double dot2(vec2 a, vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline double length2(vec2 v) {
    return sqrt(dot2(v, v));
}

static inline double distance_squared(vec2 a, vec2 b) {
    return dot2(sub2(a, b), sub2(a, b));
}

/* Zero stays zero. */
static inline vec2 unit2(vec2 v) {
    double length = length2(v);
    return length > 0 ? (vec2){v.x / length, v.y / length} : (vec2){0, 0};
}

/* Zero stays zero. */
static inline vec2 with_length2(vec2 v, double length) {
    double now = length2(v);
    return now > 0 ? scale2(v, length / now) : v;
}

static inline vec2 limit2(vec2 v, double length_max) {
    return dot2(v, v) > length_max * length_max ? with_length2(v, length_max) : v;
}

/* What is left of a velocity that decays. */
static inline vec2 decayed(vec2 velocity, double kept, double rest_speed) {
    velocity = scale2(velocity, kept);
    return dot2(velocity, velocity) < rest_speed * rest_speed ? (vec2){0, 0} : velocity;
}

/* Turns `v` by the angle of a unit vector. */
static inline vec2 rotate2(vec2 v, vec2 turn) {
    /* Otherwise GCC sees a complex product, and fuses its multiply-adds in spite of -ffp-contract=off. */
    volatile double xx = v.x * turn.x, yy = v.y * turn.y, xy = v.x * turn.y, yx = v.y * turn.x;
    return (vec2){xx - yy, xy + yx};
}

static inline vec3 in_plane(vec2 v) {
    return (vec3){v.x, v.y, 0};
}

static inline vec2 flatten(vec3 v) {
    return (vec2){v.x, v.y};
}

static inline vec3 add3(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 sub3(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 scale3(vec3 v, double by) {
    return (vec3){v.x * by, v.y * by, v.z * by};
}

static inline double dot3(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross3(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length3(vec3 v) {
    return sqrt(dot3(v, v));
}

/* Zero stays zero. */
static inline vec3 unit3(vec3 v) {
    double length = length3(v);
    return length > 0 ? (vec3){v.x / length, v.y / length, v.z / length} : (vec3){0, 0, 0};
}

static inline vec3 between3(vec3 from, vec3 to, double t) {
    return add3(from, scale3(sub3(to, from), t));
}

static inline double quat_length(quat q) {
    return sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

static inline quat quat_unit(quat q) {
    double inverse = 1 / quat_length(q);
    return (quat){q.x * inverse, q.y * inverse, q.z * inverse, q.w * inverse};
}

/* `first`, followed by `then`. */
static inline quat quat_after(quat first, quat then) {
    return (quat){then.w * first.x + then.x * first.w + then.y * first.z - then.z * first.y,
                  then.w * first.y - then.x * first.z + then.y * first.w + then.z * first.x,
                  then.w * first.z + then.x * first.y - then.y * first.x + then.z * first.w,
                  then.w * first.w - then.x * first.x - then.y * first.y - then.z * first.z};
}

/* Takes a world vector into the frame that `q` turns. */
static inline vec3 quat_to_local(quat q, vec3 v) {
    vec3 axis = {-q.x, -q.y, -q.z};
    vec3 twice = scale3(cross3(axis, v), 2);
    return add3(add3(v, scale3(twice, q.w)), cross3(axis, twice));
}

static inline orr_box box_around(vec2 centre, double half_width, double half_height) {
    return (orr_box){centre.x - half_width, centre.y - half_height, centre.x + half_width, centre.y + half_height};
}

static inline orr_box box_spanning(vec2 a, vec2 b) {
    return (orr_box){least(a.x, b.x), least(a.y, b.y), most(a.x, b.x), most(a.y, b.y)};
}

static inline orr_box box_grown(orr_box box, double by) {
    return (orr_box){box.min_x - by, box.min_y - by, box.max_x + by, box.max_y + by};
}

static inline orr_box box_shifted(orr_box box, double dx) {
    return (orr_box){box.min_x + dx, box.min_y, box.max_x + dx, box.max_y};
}

static inline orr_box box_joined(orr_box a, orr_box b) {
    return (orr_box){least(a.min_x, b.min_x), least(a.min_y, b.min_y), most(a.max_x, b.max_x), most(a.max_y, b.max_y)};
}

static inline bool box_holds(orr_box box, vec2 point) {
    return (point.x >= box.min_x) & (point.x <= box.max_x) & (point.y >= box.min_y) & (point.y <= box.max_y);
}

static inline bool box_covers(orr_box outer, orr_box inner) {
    return inner.min_x >= outer.min_x && inner.max_x <= outer.max_x && inner.min_y >= outer.min_y &&
           inner.max_y <= outer.max_y;
}

static inline bool boxes_touch(orr_box a, orr_box b) {
    return (a.min_x <= b.max_x) & (b.min_x <= a.max_x) & (a.min_y <= b.max_y) & (b.min_y <= a.max_y);
}

static inline vec2 box_clamp(orr_box box, vec2 point) {
    return (vec2){clamp(point.x, box.min_x, box.max_x), clamp(point.y, box.min_y, box.max_y)};
}

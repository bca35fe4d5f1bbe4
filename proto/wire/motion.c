#include "proto/wire/motion.h"

#include <math.h>

static void spin(orr_motion *motion, double seconds) {
    double x = motion->qx, y = motion->qy, z = motion->qz, w = motion->qw;
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (length == 0) return;

    double rate = sqrt(motion->wx * motion->wx + motion->wy * motion->wy + motion->wz * motion->wz);
    orr_point half_turn = direction_of(wire_wrap(rate * seconds / 2, TAU)); /* libc's sine is 4% of the client core. */
    double along = rate > 0 ? half_turn.y / rate : 0;
    double tx = motion->wx * along, ty = motion->wy * along, tz = motion->wz * along, tw = half_turn.x;
    motion->qx = (tw * x + tx * w + ty * z - tz * y) / length;
    motion->qy = (tw * y - tx * z + ty * w + tz * x) / length;
    motion->qz = (tw * z + tx * y - ty * x + tz * w) / length;
    motion->qw = (tw * w - tx * x - ty * y - tz * z) / length;
}

orr_motion wire_extrapolate(const orr_motion *motion, double seconds) {
    orr_motion moved = *motion;
    moved.x += motion->vx * seconds;
    moved.y += motion->vy * seconds;
    moved.z += motion->vz * seconds;
    moved.heading += motion->turn * seconds;
    spin(&moved, seconds);
    return moved;
}

static bool orientations_close(const orr_motion *a, const orr_motion *b) {
    double dot = a->qx * b->qx + a->qy * b->qy + a->qz * b->qz + a->qw * b->qw;
    double a_squared = a->qx * a->qx + a->qy * a->qy + a->qz * a->qz + a->qw * a->qw;
    double b_squared = b->qx * b->qx + b->qy * b->qy + b->qz * b->qz + b->qw * b->qw;
    double least = cos(WIRE_ANGLE_TOLERANCE / 2);
    return dot * dot >= least * least * a_squared * b_squared;
}

double wire_tolerance(orr_kind kind) {
    return kind == ORR_ACTOR ? WIRE_ACTOR_TOLERANCE : WIRE_POSITION_TOLERANCE;
}

bool wire_motion_close(const orr_motion *a, const orr_motion *b, double tolerance) {
    double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    return dx * dx + dy * dy + dz * dz <= tolerance * tolerance &&
           fabs(wire_shortest(a->heading, b->heading, TAU)) <= WIRE_ANGLE_TOLERANCE && a->thrust == b->thrust &&
           orientations_close(a, b);
}

double wire_wrap(double value, double period) {
    double wrapped = value - period * floor(value / period);
    return wrapped >= 0 && wrapped < period ? wrapped : 0;
}

double wire_shortest(double from, double to, double period) {
    double way = to - from;
    return fabs(way) <= period / 2 ? way : way - period * round(way / period);
}

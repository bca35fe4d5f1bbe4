/* Dead reckoning. Both ends move a record on with the same function, so the server knows what its clients see. */
#pragma once

#include <stdbool.h>

/* How far a record may drift from the truth before it is renewed: units, and radians (a degree). */
#define WIRE_POSITION_TOLERANCE 0.25
#define WIRE_ANGLE_TOLERANCE 0.017453292519943295
#define WIRE_TURN 6.283185307179586

/* What changes often. A kind's unused members are zero. */
typedef struct wire_motion {
    double x, y, z, vx, vy, vz;
    double heading, turn; /* Ships: radians, and radians a second. */
    bool thrust;
    double qx, qy, qz, qw, wx, wy, wz; /* Asteroids: orientation, and spin in the world's frame. */
} wire_motion;

/* A record moved on in a straight line, turning and spinning evenly. */
wire_motion wire_extrapolate(const wire_motion *motion, double seconds);
/* Whether two motions agree within the tolerances. */
bool wire_motion_close(const wire_motion *a, const wire_motion *b);
/* `value` modulo `period`, from 0 up to it. */
double wire_wrap(double value, double period);
/* The shortest way from one value to another on a circle of `period`. */
double wire_shortest(double from, double to, double period);

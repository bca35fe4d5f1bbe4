/* Dead reckoning. Both ends move a record on with the same function, so the server knows what its clients see. */
#pragma once

#include "base/maths.h"
#include "sim/orrery.h"

/* How far a record may drift from the truth before it is renewed: units, and radians (a degree). */
#define WIRE_POSITION_TOLERANCE 0.25
#define WIRE_ACTOR_TOLERANCE 1.0
#define WIRE_ANGLE_TOLERANCE 0.017453292519943295

/* A record moved on in a straight line, turning and spinning evenly. */
orr_motion wire_extrapolate(const orr_motion *motion, double seconds);
/* Whether two motions agree within the tolerances. */
bool wire_motion_close(const orr_motion *a, const orr_motion *b, double tolerance);
/* How far a client's place for one of this kind may be from the server's. */
double wire_tolerance(orr_kind kind);
/* `value` modulo `period`, from 0 up to it. */
double wire_wrap(double value, double period);
/* The shortest way from one value to another on a circle of `period`. */
double wire_shortest(double from, double to, double period);

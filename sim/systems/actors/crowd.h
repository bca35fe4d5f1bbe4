/* How overlapping actors push each other apart, and hold up those behind. */
#pragma once

#include "base/vector.h"

/* Places and pushes are whole steps of this size. */
#define CROWD_STEPS_PER_UNIT 1024

typedef struct crowd_circles {
    int32_t *x, *y;
    float *radius;
    float *heading_x, *heading_y; /* A unit vector, or 0. */
    /* The answer. Sums wrap, which only thousands of giants on one spot could make them do. */
    uint32_t *push_x, *push_y, *ahead; /* The last is how much of the push opposes its heading. */
} crowd_circles;

typedef struct crowd_members {
    crowd_circles circles;
    uint8_t *size_class;         /* From crowd_size_class, or CROWD_APART. */
    uint8_t *yields;             /* 1 if it is pushed, and 0 if it only pushes. */
    double *wanted_x, *wanted_y; /* Only for the caller. */
} crowd_members;

/* The class of one that takes no part. */
#define CROWD_APART UINT8_MAX
/* Radii within a class differ by a factor of 2 at most. */
uint8_t crowd_size_class(double radius);

typedef struct crowd crowd;

crowd *crowd_create(size_t capacity);
void crowd_destroy(crowd *crowd);
/* For the caller to fill in, all but the answers. */
crowd_members crowd_columns(crowd *crowd);
/* Several times what a cell holds in a packed horde. */
#define CROWD_PUSHERS_MAX 32
/* Adds up, for each of the first `count` members that yields, the pushes of all that overlap it. Where more than
 * `pushers_max` of one class share a cell, only that many of them push. */
void crowd_push(crowd *crowd, size_t count, uint32_t pushers_max);

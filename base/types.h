/* The types that every layer shares. The installed orrery.h has these lines in place of its include. */
#ifndef ORRERY_TYPES_H
#define ORRERY_TYPES_H

#include <stddef.h>

#define ORR_KEY_SIZE 80 /* In bytes, with the terminator. */

typedef struct orr_error {
    char message[512];
    char field[ORR_KEY_SIZE]; /* The tunable or field at fault, or empty. */
} orr_error;

typedef struct orr_point {
    double x, y;
} orr_point;

typedef struct orr_points {
    const orr_point *items;
    size_t count;
} orr_points;

typedef struct orr_box {
    double min_x, min_y, max_x, max_y;
} orr_box;

#endif

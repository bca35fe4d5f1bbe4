/* When ticks are due. Deadlines are counted from one origin, so lateness and rounding never add up. */
#pragma once

#include <stdint.h>

/* The most ticks run back to back after a stall. Running them all would make an overloaded server later still. */
#define PACE_CATCH_UP_TICKS 6

typedef struct pace {
    uint64_t origin_ns;
    uint64_t ticks; /* Deadlines that have passed since the origin. */
    double rate_hz;
} pace;

typedef struct pace_due {
    uint64_t ticks;   /* To run now. */
    uint64_t lost_ns; /* Time given up. */
} pace_due;

/* Paces of one whole rate share their deadlines, so that one wake-up serves all rooms. */
pace pace_start(double rate_hz, uint64_t now_ns);
uint64_t pace_deadline_ns(const pace *pace);
pace_due pace_take(pace *pace, uint64_t now_ns);

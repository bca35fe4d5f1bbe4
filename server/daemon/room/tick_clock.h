/* When ticks are due. Deadlines are counted from one origin, so lateness and rounding never add up. */
#pragma once

#include <stdint.h>

/* The most ticks run back to back after a stall. Running them all would make an overloaded server later still. */
#define CATCH_UP_TICKS_MAX 6

typedef struct tick_clock {
    uint64_t origin_ns;
    uint64_t ticks; /* Deadlines that have passed since the origin. */
    double rate_hz;
} tick_clock;

typedef struct ticks_due {
    uint64_t ticks;   /* To run now. */
    uint64_t lost_ns; /* Time given up. */
} ticks_due;

/* Clocks of one whole rate share their deadlines, so that one timer interrupt wakes all rooms. */
tick_clock tick_clock_start(double rate_hz, uint64_t now_ns);
uint64_t tick_clock_deadline_ns(const tick_clock *tick_clock);
ticks_due tick_clock_take(tick_clock *tick_clock, uint64_t now_ns);

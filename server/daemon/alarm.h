/* Wakes the loop at an absolute time. libuv's own timers count whole milliseconds from "now", which gives 58 or
 * 61.5 Hz and never 60. */
#pragma once

#include <uv.h>

#include "sim/orrery.h"

typedef struct alarm_clock {
    uv_poll_t poll;
    int descriptor;
    void (*ring)(void *context);
    void *context;
} alarm_clock;

bool alarm_open(alarm_clock *alarm, uv_loop_t *loop, void (*ring)(void *context), void *context, orr_error *error);
/* On the clock of uv_hrtime. A time in the past rings on the loop's next turn, after any waiting I/O. */
void alarm_set(alarm_clock *alarm, uint64_t deadline_ns);
/* `alarm` must last until the loop has turned once more. */
void alarm_close(alarm_clock *alarm);

/* Wakes the loop at an absolute time. libuv's own timers count whole milliseconds from "now", which gives 58 or
 * 61.5 Hz and never 60. */
#pragma once

#include <uv.h>

#include "sim/orrery.h"

typedef struct deadline_timer {
    uv_poll_t poll;
    int descriptor;
    void (*ring)(void *context);
    void *context;
} deadline_timer;

bool deadline_timer_open(deadline_timer *timer, uv_loop_t *loop, void (*ring)(void *context), void *context,
                         orr_error *error);
/* On the clock of uv_hrtime. A time in the past rings on the loop's next turn, after any waiting I/O. */
void deadline_timer_set(deadline_timer *timer, uint64_t deadline_ns);
/* `timer` must last until the loop has turned once more. */
void deadline_timer_close(deadline_timer *timer);

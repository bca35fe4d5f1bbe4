#include "server/daemon/room/tick_clock.h"

#define SECOND_NS UINT64_C(1000000000)

static uint64_t deadlines_passed(const tick_clock *tick_clock, uint64_t now_ns) {
    return (uint64_t)((double)(now_ns - tick_clock->origin_ns) * tick_clock->rate_hz / SECOND_NS);
}

tick_clock tick_clock_start(double rate_hz, uint64_t now_ns) {
    tick_clock started = {.origin_ns = now_ns - now_ns % SECOND_NS, .rate_hz = rate_hz};
    started.ticks = deadlines_passed(&started, now_ns);
    return started;
}

uint64_t tick_clock_deadline_ns(const tick_clock *tick_clock) {
    return tick_clock->origin_ns + (uint64_t)((double)(tick_clock->ticks + 1) * SECOND_NS / tick_clock->rate_hz);
}

ticks_due tick_clock_take(tick_clock *tick_clock, uint64_t now_ns) {
    if (now_ns < tick_clock_deadline_ns(tick_clock)) return (ticks_due){0};
    uint64_t passed = deadlines_passed(tick_clock, now_ns);
    /* The two conversions may round apart at the very deadline. */
    uint64_t owed = passed > tick_clock->ticks ? passed - tick_clock->ticks : 1;
    tick_clock->ticks += owed;
    if (owed <= CATCH_UP_TICKS_MAX) return (ticks_due){.ticks = owed};
    double lost_s = (double)(owed - CATCH_UP_TICKS_MAX) / tick_clock->rate_hz;
    return (ticks_due){.ticks = CATCH_UP_TICKS_MAX, .lost_ns = (uint64_t)(lost_s * SECOND_NS)};
}

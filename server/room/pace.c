#include "server/room/pace.h"

#define SECOND_NS UINT64_C(1000000000)

static uint64_t deadlines_passed(const pace *pace, uint64_t now_ns) {
    return (uint64_t)((double)(now_ns - pace->origin_ns) * pace->rate_hz / SECOND_NS);
}

pace pace_start(double rate_hz, uint64_t now_ns) {
    pace started = {.origin_ns = now_ns - now_ns % SECOND_NS, .rate_hz = rate_hz};
    started.ticks = deadlines_passed(&started, now_ns);
    return started;
}

uint64_t pace_deadline_ns(const pace *pace) {
    return pace->origin_ns + (uint64_t)((double)(pace->ticks + 1) * SECOND_NS / pace->rate_hz);
}

pace_due pace_take(pace *pace, uint64_t now_ns) {
    if (now_ns < pace_deadline_ns(pace)) return (pace_due){0};
    uint64_t passed = deadlines_passed(pace, now_ns);
    /* The two conversions may round apart at the very deadline. */
    uint64_t owed = passed > pace->ticks ? passed - pace->ticks : 1;
    pace->ticks += owed;
    if (owed <= PACE_CATCH_UP_TICKS) return (pace_due){.ticks = owed};
    double lost_s = (double)(owed - PACE_CATCH_UP_TICKS) / pace->rate_hz;
    return (pace_due){.ticks = PACE_CATCH_UP_TICKS, .lost_ns = (uint64_t)(lost_s * SECOND_NS)};
}

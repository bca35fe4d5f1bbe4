/* An offset says how far the server's ticks are ahead of our time as inputs see it, so it holds the way there and the
 * difference between the clocks. It does not depend on the stamp, so steering cannot feed back into it. The clock heads
 * for a high percentile of the offsets, with no dead band.
 *
 * A lost packet holds up all the inputs behind it, so a loss of 2% makes a sixth of the offsets large. Waiting for
 * those would delay every input by a whole stall. The quicker half of the offsets shows how widely the line itself
 * varies, so the clock goes no further above the median than that explains, and lets a stalled input be late. */
#include "client/core/predict/input_clock.h"

#include "base/maths.h"

#define MEMORY_S 4.0
#define COVERAGE 0.98
/* Jitter may reach this many times as far above the median as it does below, and this much more. */
#define SKEW_MAX 1.5
#define SLACK_S 0.005
/* Longer than a stall. If every input in this time was slow, so is the line. */
#define RECENT_S 0.4
#define MARGIN_TICKS 0.5
/* A few samples have yet to show the worst, so this many ticks, divided by their number, are added. */
#define DOUBT_TICKS 32.0
#define DOUBT_TICKS_MAX 2.0
#define RISE_MAX_S 0.015
#define SETTLE_S 0.25
#define PACE_CHANGE_MAX 0.05
#define JUMP_S 0.5

void input_clock_note(input_clock *self, double sent_s, double arrival_tick, double tick_rate) {
    window_add(&self->offsets, sent_s, arrival_tick - sent_s * tick_rate, MEMORY_S);
}

static double offset_to_cover(const window *offsets, double tick_rate) {
    double median = window_percentile(offsets, 0.5), below = median - window_percentile(offsets, 1 - COVERAGE);
    double usual = most(median, window_recent_least(offsets, RECENT_S));
    return least(window_percentile(offsets, COVERAGE), usual + SKEW_MAX * below + SLACK_S * tick_rate);
}

void input_clock_advance(input_clock *self, double tick_rate, double now_s) {
    window *offsets = &self->offsets;
    /* After so long without an input, as in a hidden tab, the clocks may have drifted anywhere. */
    if (offsets->count > 0 && offsets->samples[offsets->count - 1].at_s < now_s - MEMORY_S) offsets->count = 0;
    if (offsets->count == 0) {
        self->running = false;
        return;
    }
    double elapsed_s = most(0, now_s - self->clock_s);
    /* If our time runs slow the offsets keep rising, and their percentile is always a little out of date. */
    double margin = MARGIN_TICKS + clamp(window_rise(offsets), 0, RISE_MAX_S * tick_rate);
    margin += least(DOUBT_TICKS / (double)offsets->count, DOUBT_TICKS_MAX);
    double wanted = now_s * tick_rate + offset_to_cover(offsets, tick_rate) + margin;
    double behind_s = (wanted - self->tick) / tick_rate - elapsed_s;
    double hurry = clamp(behind_s / most(SETTLE_S, elapsed_s), -PACE_CHANGE_MAX, PACE_CHANGE_MAX);
    self->tick = !self->running || fabs(behind_s) > JUMP_S ? wanted : self->tick + elapsed_s * (1 + hurry) * tick_rate;
    self->running = true;
    self->clock_s = now_s;
}

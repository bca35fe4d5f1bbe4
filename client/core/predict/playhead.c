#include "client/core/predict/playhead.h"

#include "base/maths.h"

#define MEMORY_S 3.0
/* The share of snapshots to wait for. The rest are outliers, not worth a longer delay. */
#define COVERAGE 0.97
#define SAFETY_S 0.008
/* A longer gap is a stall and not jitter: once it is over, the picture should not go on lagging by that much. */
#define JITTER_MAX_S 0.3
/* An error is worked off over about this long, by running a little fast or slow. */
#define SETTLE_S 0.5
#define PACE_CHANGE_MAX 0.1
/* Further behind than this, catching up would take too long. */
#define JUMP_S 0.4
/* How far things fly on, in the game's time, when snapshots stop coming. */
#define OVERRUN_S 0.1

void playhead_set_pace(playhead *self, double ticks_per_s) {
    if (ticks_per_s != self->ticks_per_s) self->epochs.count = 0;
    self->ticks_per_s = ticks_per_s;
}

void playhead_note_snapshot(playhead *self, int64_t tick, double now_s) {
    if (!self->started) {
        self->tick = (double)tick;
        self->clock_s = now_s;
    } else if (tick > self->newest_tick && self->ticks_per_s > 0) {
        /* Until this snapshot came, the picture could not pass the one before it. */
        double epoch_s = now_s - (double)self->newest_tick / self->ticks_per_s;
        window_add(&self->epochs, now_s, epoch_s, MEMORY_S);
        self->epoch_s = least(window_percentile(&self->epochs, COVERAGE), epoch_s + JITTER_MAX_S) + SAFETY_S;
    }
    self->started = true;
    self->newest_tick = tick;
}

double playhead_advance(playhead *self, double tick_rate, double now_s) {
    double elapsed_s = most(0, now_s - self->clock_s);
    self->clock_s = now_s;
    if (self->ticks_per_s == 0) self->tick = (double)self->newest_tick;
    if (self->epochs.count == 0) return self->tick;

    double behind_s = now_s - self->epoch_s - (self->tick / self->ticks_per_s + elapsed_s);
    double hurry = clamp(behind_s / most(SETTLE_S, elapsed_s), -PACE_CHANGE_MAX, PACE_CHANGE_MAX);
    double step_s = fabs(behind_s) > JUMP_S ? elapsed_s + behind_s : elapsed_s * (1 + hurry);
    double furthest = (double)self->newest_tick + OVERRUN_S * tick_rate;
    self->tick = most(self->tick, least(self->tick + step_s * self->ticks_per_s, furthest));
    return self->tick;
}

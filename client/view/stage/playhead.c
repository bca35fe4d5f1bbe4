#include "client/view/stage/playhead.h"

#include "client/mirror/mirror.h"
#include "client/view/stage/maths.h"

#define SLOT_S 0.5
#define SPARE_S 0.004
/* Longer silences are stalls, and not worth lagging behind for. */
#define JITTER_MAX_S 0.25
#define EXTRAPOLATION_MAX_S 0.1
/* The pace bends by this share for each second of error, up to a limit that the eye does not notice. */
#define BEND_PER_S 2.0
#define BEND_MAX 0.1
#define JUMP_S 0.4
#define SETTLE_PER_S 25.0

/* Notes this frame's lateness, and returns the worst remembered. */
static double worst_lateness_s(playhead *playhead, playhead_feed feed, double now_s) {
    double lateness_s = now_s - (double)feed.newest_tick / feed.ticks_per_s;
    double *slots = playhead->lateness_s;
    if (feed.ticks_per_s != playhead->ticks_per_s) {
        for (size_t i = 0; i < PLAYHEAD_MEMORY_SLOTS; i++) slots[i] = lateness_s;
    }
    if (now_s - playhead->slot_began_s >= SLOT_S) {
        memmove(slots + 1, slots, (PLAYHEAD_MEMORY_SLOTS - 1) * sizeof *slots);
        slots[0] = lateness_s;
        playhead->slot_began_s = now_s;
    }
    slots[0] = fmax(slots[0], lateness_s);
    for (size_t i = 0; i < PLAYHEAD_MEMORY_SLOTS; i++) lateness_s = fmax(lateness_s, slots[i]);
    return lateness_s;
}

static double run(playhead *playhead, playhead_feed feed, double now_s, double elapsed_s) {
    double newest_s = (double)feed.newest_tick / feed.ticks_per_s;
    double history_s = (MIRROR_HISTORY - 2) * feed.interval_s;
    double wanted_s = now_s - worst_lateness_s(playhead, feed, now_s) - SPARE_S;
    wanted_s = fmax(wanted_s, newest_s - fmin(JITTER_MAX_S + feed.interval_s, history_s));

    double was_s = playhead->tick / feed.ticks_per_s;
    double error_s = wanted_s - (was_s + elapsed_s);
    double next_s = was_s + elapsed_s * (1 + clamp(error_s * BEND_PER_S, -BEND_MAX, BEND_MAX));
    if (error_s > JUMP_S || next_s < newest_s - history_s) next_s = wanted_s;
    return fmax(playhead->tick, fmin(next_s, newest_s + EXTRAPOLATION_MAX_S) * feed.ticks_per_s);
}

/* A paused picture comes to rest on exactly the newest tick. */
static double settle(double tick, double newest, double elapsed_s) {
    double left = (newest - tick) * exp(-SETTLE_PER_S * elapsed_s);
    return fabs(left) < 0.01 ? newest : newest - left;
}

void playhead_advance(playhead *playhead, playhead_feed feed, double now_s) {
    double newest = (double)feed.newest_tick;
    if (!playhead->running) *playhead = (struct playhead){.tick = newest, .running = true, .clock_s = now_s};
    double elapsed_s = now_s - playhead->clock_s;
    playhead->tick =
        feed.ticks_per_s > 0 ? run(playhead, feed, now_s, elapsed_s) : settle(playhead->tick, newest, elapsed_s);
    playhead->clock_s = now_s;
    playhead->ticks_per_s = feed.ticks_per_s;
}

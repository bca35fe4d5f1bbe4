/* Which moment to draw. It runs evenly, just far enough behind that the latest snapshot of the last few seconds would
 * still have been in time: a steady connection costs about a tick, and a jittery one its jitter. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PLAYHEAD_MEMORY_SLOTS 6

/* Starts, and starts again after time has jumped, as {0}. */
typedef struct playhead {
    double tick;
    bool running;
    double clock_s, ticks_per_s;
    /* The most that the clock was ahead of the newest snapshot, in each of the last half seconds; newest first. */
    double lateness_s[PLAYHEAD_MEMORY_SLOTS];
    double slot_began_s;
} playhead;

typedef struct playhead_feed {
    int64_t newest_tick;
    double ticks_per_s; /* Of real time; 0 while paused. */
    double interval_s;  /* Between snapshots, when none is late. */
} playhead_feed;

/* Call once a frame, after reading all that has arrived. */
void playhead_advance(playhead *playhead, playhead_feed feed, double now_s);

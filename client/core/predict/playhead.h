/* Which tick to draw without prediction: as near the newest snapshot as the network's jitter allows, and moving at an
 * even pace. A steady connection costs about a tick, and a jittery one its jitter. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/core/predict/window.h"

/* Starts, and starts again after time has jumped, as {0}. */
typedef struct playhead {
    double tick;
    bool started;
    int64_t newest_tick;
    double ticks_per_s; /* Of real time; 0 while paused. */
    double clock_s;
    /* For each recent snapshot, the earliest that tick 0 could have been drawn without running dry. */
    window epochs;
    double epoch_s;
} playhead;

void playhead_set_pace(playhead *self, double ticks_per_s);
void playhead_note_snapshot(playhead *self, int64_t tick, double now_s);
/* Returns the tick for a picture at this time. */
double playhead_advance(playhead *self, double tick_rate, double now_s);

/* The predicted tick: the one whose step an input sent now will just be in time for. Starts, and stops, as {0}. */
#pragma once

#include <stdbool.h>

#include "client/core/predict/window.h"

typedef struct input_clock {
    bool running;
    double tick, clock_s;
    window offsets; /* For each recent input, the tick at which it arrived less the time in ticks at which it left. */
} input_clock;

/* An input that was sent at `sent_s` came in time for the step from `arrival_tick`, and for none before. */
void input_clock_note(input_clock *self, double sent_s, double arrival_tick, double tick_rate);
void input_clock_advance(input_clock *self, double tick_rate, double now_s);

/* The last few seconds of a measurement, and its percentiles. Starts as {0}. */
#pragma once

#include <stddef.h>

#define WINDOW_SAMPLES_MAX 256

typedef struct window {
    struct window_sample {
        double at_s, value;
    } samples[WINDOW_SAMPLES_MAX];     /* Oldest first. */
    double sorted[WINDOW_SAMPLES_MAX]; /* Their values. */
    size_t count, added;
} window;

/* Also forgets what is more than `memory_s` older, but for the last few. */
void window_add(window *self, double at_s, double value, double memory_s);
/* By how much the newer half of the samples exceeds the older half, on average. */
double window_rise(const window *self);
/* The value that this share of the samples lie below. There must be one. */
double window_percentile(const window *self, double share);
/* The least value of those within `span_s` of the newest. There must be one. */
double window_recent_least(const window *self, double span_s);

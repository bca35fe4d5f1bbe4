/* The latest news in words: who joined, who died and how. */
#pragma once

#include "client/core/orrery_client.h"

#define NOTICES_MAX 6
#define NOTICE_LIFE_S 6.0
#define DEATH_TEXT_SIZE 96

typedef struct notice {
    char text[160];
    int64_t ship;   /* Whom it is about, or 0. */
    double start_s; /* In the match's time. */
} notice;

/* Starts as {0}, and empties itself after a jump in time. */
typedef struct feed {
    uint32_t resets;
    double began_s;
    notice notices[NOTICES_MAX]; /* The newest replaces the oldest. */
    size_t notice_total;
    bool draining; /* With the next, as last told. */
    double stops_in_s;
    char own_death[DEATH_TEXT_SIZE]; /* How the followed ship last died. */
} feed;

/* Give it each view once. */
void feed_take(feed *feed, const orrc_view *view);

static inline double match_time_s(const orrc_view *view) {
    return view->playhead_tick / view->tick_rate;
}

/* From the picture's moment to `tick`, in seconds of the match; 0 once it has passed. */
static inline double seconds_until(const orrc_view *view, int64_t tick) {
    return (double)tick > view->playhead_tick ? ((double)tick - view->playhead_tick) / view->tick_rate : 0;
}

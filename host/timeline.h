/* A log's ticks as people give them: a tick's number, or a time since the log began, such as 2:50 or 1:02:50.5. */
#pragma once

#include "host/flags.h"
#include "sim/orrery.h"

#define TIMELINE_TEXT_SIZE 32

typedef struct timeline {
    int64_t first_tick, last_tick;
    double tick_rate;
} timeline;

/* The tick may lie outside the log. The error reads on from the name of whatever held the text. */
bool timeline_parse(timeline log, const char *text, int64_t *tick, orr_error *error);
/* Such as "2:50.02", which parses to the same tick at up to 100 ticks a second. Returns `text`. */
const char *timeline_format(timeline log, int64_t tick, char text[TIMELINE_TEXT_SIZE]);

/* These leave the result alone if the flag was not given, and report a bad value themselves. */
bool flag_tick(const arguments *arguments, const char *name, timeline log, int64_t *tick);
/* Reads the flag `from_name` and --to, which default to the log's ends. A --to past the end means the end. */
bool flag_stretch(const arguments *arguments, const char *from_name, timeline log, int64_t *from, int64_t *to);

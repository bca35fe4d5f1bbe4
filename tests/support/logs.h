/* Looks at what a server has recorded. */
#pragma once

#include "sim/orrery.h"

#define LOGS_MAX 256

typedef struct recorded_log {
    const char *path;
    int64_t first_tick, last_tick;
    uint64_t last_hash;
    bool finished;
} recorded_log;

typedef struct recorded_logs {
    recorded_log items[LOGS_MAX]; /* Oldest first. */
    size_t count;
} recorded_logs;

size_t count_logs(const char *folder);
/* Replays each log below `folder` by itself, and fails the test unless every tick verifies. */
recorded_logs verify_logs(const char *folder);
/* Each log begins at the very tick where the one before it ended. */
void assert_unbroken(const recorded_logs *logs);
void flip_bit_in_middle(const char *path);

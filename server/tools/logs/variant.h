/* A recorded match as it might have been: the log's players, under other tunables or another mode. A mode always plays
 * afresh, so the caller submits only the log's commands that are not the mode's. Starts as {0}. */
#pragma once

#include "proto/json/overrides.h"
#include "server/game/mode/mode.h"
#include "server/game/replay/log_file.h"

typedef struct variant {
    match match;         /* It owns the world. Any changes to a world that exists are already submitted. */
    mode *mode;          /* NULL without one. */
    overrides changes;   /* Those asked for, and those that the other mode's `config` and `params` make. */
    size_t set_count;    /* How many `set` commands were submitted. */
    const char *waiting; /* A changed key that takes effect only with a new round. */
} variant;

/* Starts from `recorded`, which is the log's world at some tick. `changes` may be NULL, and `code` is NULL for the
 * log's own mode. Call variant_close whatever the outcome. */
bool variant_open(variant *self, const replay_log *log, const orr_world *recorded, const overrides *changes,
                  mode_code *code, mode_listener listener, orr_error *error);
void variant_close(variant *self);

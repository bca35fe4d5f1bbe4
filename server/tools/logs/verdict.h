/* The result of playing one log. */
#pragma once

#include "server/game/replay/replayer.h"
#include "server/tools/logs/explanation.h"

typedef struct replay_verdict {
    replay_status status; /* REPLAY_OK, REPLAY_DIVERGED, or REPLAY_FAILED for a log that cannot be used. */
    orr_error error;      /* For the last two. */
    replay_divergence divergence;
    bool explained; /* `explanation` already says all that there is. */
    explanation explanation;
    replay_mark mark; /* Where the playing that diverged began. */
    int64_t first_tick, last_tick, ticks_played;
    bool finished, has_world, has_mode;
    uint64_t hash; /* At the last tick. */
} replay_verdict;

static inline replay_verdict verdict_for(const replay_log *log) {
    return (replay_verdict){
        .mark = replay_log_first_mark(log),
        .first_tick = log->first_tick,
        .last_tick = log->last_tick,
        .finished = log->finished,
        .has_world = log->has_world,
        .has_mode = log->header.mode_source.size > 0,
    };
}

/* Adds the entities and fields that differ: at the very tick if `against` names an `orrery` program that still passes
 * the log, and otherwise at the next keyframe. Reads JSON, so it belongs on the main thread. */
void verdict_explain(replay_verdict *verdict, const char *path, const char *against);

/* The result of playing one log. */
#pragma once

#include "proto/json/dump.h"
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

/* For a caller that has found the divergence, and says all that there is about it. */
static inline void verdict_place(replay_verdict *verdict, int64_t tick, uint32_t systems) {
    verdict->divergence = (replay_divergence){tick, systems};
    verdict->explained = true;
}

/* Moves to the first keyframe from `tick` to `tick_max`, if one is `found`. */
bool find_keyframe(const replay_log *log, replay_mark *mark, int64_t tick, int64_t tick_max, bool *found,
                   orr_error *error);
/* The world that a log recorded at `tick`. REPLAY_DIVERGED, and no keyframe, if this build cannot reach it. */
replay_status recorded_world_at(const replay_log *log, int64_t tick, orrlog_keyframe *world, orr_error *error);
bool parse_dump(const buffer *text, const char *source, dump *dump, problems *problems);

/* Adds the entities and fields that differ: at the very tick if `against` names an `orrery` program that still passes
 * the log, and otherwise at the next keyframe. */
void verdict_explain(replay_verdict *verdict, const char *path, const char *against);

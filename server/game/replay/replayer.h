/* Plays a log, checking every tick against what was recorded. Its memory does not depend on the log's length.
 * Errors name the file. */
#pragma once

#include "host/flags.h"
#include "server/game/match/match.h"
#include "server/game/replay/cursor.h"

typedef struct replayer replayer;

typedef enum replay_status {
    REPLAY_OK,
    REPLAY_END,      /* There is no further tick; nothing happened. */
    REPLAY_DIVERGED, /* The world was reached, but is not the recorded one. Playing may go on. */
    REPLAY_FAILED    /* The log cannot be read. The world is still valid, at some tick. */
} replay_status;

/* Checks every checksum, and stands at the first tick. The log is taken to end where it ends now. */
replayer *replay_open(const char *path, replay_tolerance tolerance, orr_error *error);
void replay_close(replayer *replayer);

const replay_log *replay_source(const replayer *replayer);
/* Borrowed. A step keeps the same world, and a seek may replace it. */
orr_world *replay_world(const replayer *replayer);
/* `error` is written for REPLAY_DIVERGED and REPLAY_FAILED. */
replay_status replay_step(replayer *replayer, orr_error *error);
/* Forwards or backwards, simulating from the nearest keyframe. A tick outside the log fails. */
replay_status replay_seek(replayer *replayer, int64_t tick, orr_error *error);

/* The world at the log's last whole tick, verified from its last keyframe; the caller owns it. NULL if it cannot be
 * reached or is not the recorded one. `*empty` (may be NULL) says that the file was cut before it held any world,
 * so that nothing is lost by resuming from the file before it. */
orr_world *replay_resume(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error);

/* ---- For the tools ---- */

/* Where a world first left the recording. */
typedef struct replay_divergence {
    int64_t tick;     /* Of the first world that is wrong. */
    uint32_t systems; /* A bit for each that differs; none if only the whole hash shows it. */
} replay_divergence;

/* A replayer on a log that the caller keeps open. It has no world until replay_start or replay_seek. */
replayer *replay_attach(const replay_log *log);
replay_status replay_start(replayer *replayer, replay_mark mark, orr_error *error);
/* Whether the world, which is at the mark's tick, is the one in its keyframe. */
replay_status replay_arrive(replayer *replayer, replay_mark mark, orr_error *error);
/* What the latest step applied. Borrowed until the next. */
const orrlog_tick *replay_last_step(const replayer *replayer);
const match *replay_match(const replayer *replayer);
/* What the latest REPLAY_DIVERGED was about. */
replay_divergence replay_last_divergence(const replayer *replayer);

exit_code replay_exit_code(replay_status status);
uint32_t replay_systems_differing(const orr_hash *a, const orr_hash *b);
/* All but the config. */
uint32_t replay_state_systems(void);
/* Such as "match.orrlog: diverges at tick 90 in ships, orbs: remark". The log may be NULL, and the remark empty. */
void replay_describe(const replay_log *log, const char *verb, replay_divergence divergence, const char *remark,
                     orr_error *error);

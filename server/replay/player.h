/* Plays a log, checking every tick against what was recorded. Its memory does not depend on the log's length.
 * Errors name the file. */
#pragma once

#include "sim/orrery.h"

typedef struct replay_player replay_player;

typedef enum replay_status {
    REPLAY_OK,
    REPLAY_END,      /* There is no further tick; nothing happened. */
    REPLAY_DIVERGED, /* The world was reached, but is not the recorded one. Playing may go on. */
    REPLAY_FAILED    /* The log cannot be read. The world is still valid, at some tick. */
} replay_status;

/* What to do about bytes that fail their checksum. A log that is merely cut short always opens. */
typedef enum replay_tolerance {
    REPLAY_INTACT,      /* Refuse it. */
    REPLAY_TORN_TAIL,   /* Stop before damage that no whole block follows, as a power cut leaves. */
    REPLAY_UNTIL_DAMAGE /* Stop before any damage. */
} replay_tolerance;

/* Checks every checksum, and stands at the first tick. The log is taken to end where it ends now. */
replay_player *replay_open(const char *path, replay_tolerance tolerance, orr_error *error);
void replay_close(replay_player *player);

int64_t replay_first_tick(const replay_player *player);
/* The world's tick after the last recorded step. */
int64_t replay_last_tick(const replay_player *player);
/* Whether it has the end block of a clean stop. */
bool replay_finished(const replay_player *player);
/* The value of a note in the header, or NULL. */
const char *replay_note(const replay_player *player, const char *key);

/* Borrowed. A step keeps the same world, and a seek may replace it. */
orr_world *replay_world(const replay_player *player);
/* `error` is written for REPLAY_DIVERGED and REPLAY_FAILED. */
replay_status replay_step(replay_player *player, orr_error *error);
/* Forwards or backwards, simulating from the nearest keyframe. A tick outside the log fails. */
replay_status replay_seek(replay_player *player, int64_t tick, orr_error *error);

/* The world at the log's last whole tick, verified from its last keyframe; the caller owns it. NULL if it cannot be
 * reached or is not the recorded one. `*empty` (may be NULL) says that the file was cut before it held any world,
 * so that nothing is lost by resuming from the file before it. */
orr_world *replay_resume(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error);

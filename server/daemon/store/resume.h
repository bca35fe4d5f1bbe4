/* Brings a match back from its last log. This reads the disk and simulates. It changes no file, and different rooms
 * may be resumed on different threads at once. */
#pragma once

#include "server/daemon/store/kept_settings.h"
#include "server/daemon/store/recorder.h"
#include "server/game/mode/code.h"

#define RESUME_LATEST UINT64_MAX

typedef struct resumed_room {
    orr_world *world; /* NULL if there is nothing to resume: a new room, or one that was closed. */
    char *log;
    kept_settings settings; /* From recorder_keep_settings. */
    recorder_origin origin;
    mode_code *mode;   /* As its log has it; NULL for none. */
    buffer mode_saved; /* At the world's tick; empty if that could not be reached. */
} resumed_room;

/* `match` is RESUME_LATEST, or a number from resume_earlier_match. Plays from the last keyframe, checking every tick.
 * The error names the log and what is wrong with it. */
bool resume_room(store *store, const char *room, uint64_t match, resumed_room *resumed, orr_error *error);
/* The newest match that was set aside before this one, or 0. */
uint64_t resume_earlier_match(store *store, const char *room, uint64_t match);
/* Frees every member; set to NULL those that you have taken. */
void resumed_room_free(resumed_room *resumed);

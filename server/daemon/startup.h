/* What the daemon begins with: the rooms of the config and those left in the data folder, or a log to play. */
#pragma once

#include "server/daemon/threads/room_set.h"

/* Fill in the first five. */
typedef struct startup {
    const char *replay_path;
    bool fresh, paused;
    settings *settings; /* The room set's. */
    const problems *mode_problems;

    room_parts *rooms;
    size_t count;
    replayer *replay;
} startup;

/* Locks the data folder and builds or resumes every world. It changes no room's files, so a refusal loses nothing. */
bool startup_prepare(room_set *self, startup *found, orr_error *error);
bool startup_open_rooms(room_set *self, startup *found, orr_error *error);
void startup_free(startup *found);

/* What the daemon begins with: the rooms of the config and those left in the data folder, or a log to play. */
#pragma once

#include "server/daemon/service.h"

/* Starts as {0}. */
typedef struct startup {
    room_parts *rooms;
    size_t count, capacity;
    replay_player *replay;
} startup;

/* Locks the data folder and builds or resumes every world. It changes no room's files, so a refusal loses nothing. */
bool startup_prepare(service *self, startup *found, orr_error *error);
bool startup_open_rooms(service *self, startup *found, orr_error *error);
void startup_free(startup *found);

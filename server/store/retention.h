/* Deletes old logs, if the operator has asked for that. For the disk thread. */
#pragma once

#include "server/store/recorder.h"

bool retention_is_on(const recorder_options *options);
/* Spares the room's newest log, which is the one being written or the one to resume from. */
void retention_prune_room(const char *room, const char *room_folder, const recorder_options *options);
/* Closed rooms have no recorder to prune them. Once the last log of one has aged out, its folder goes too. */
void retention_sweep_closed_rooms(const char *data_folder, const recorder_options *options);

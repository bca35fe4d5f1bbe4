/* A room that plays a log to its spectators. */
#pragma once

#include "server/daemon/room/room.h"
#include "server/game/replay/replayer.h"

/* Takes over the log. It waits at the first tick until somebody comes to watch. */
room *playback_open(const char *name, replayer *log, const char *data_folder, room_host *host);
/* Appends the log's mode as it stood at the tick that is shown, or nothing if it has none. */
void playback_save_mode(const room *base, buffer *saved);

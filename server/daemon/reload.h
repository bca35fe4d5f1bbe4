/* Putting a config that was read again into force: all of it takes effect, or none. */
#pragma once

#include "server/daemon/listeners.h"
#include "server/daemon/lobby.h"

/* What a reload changes. */
typedef struct reload_target {
    settings *settings;
    room_set *rooms;
    lobby *lobby;
    listeners *listeners;
} reload_target;

/* What reading the config and the secrets gave. */
typedef struct reload_files {
    settings settings;
    gate *gate;
    problems problems;
} reload_files;

/* Counts the `set` commands that it queued, or adds to the files' problems why not. Either way it says so in the log.
 * Leaves in `files` what it replaced. */
bool reload_apply(const reload_target *self, reload_files *files, size_t *set_count);
void reload_files_free(reload_files *files);
/* Starts the logger, or changes its level and format. */
void reload_logger(const server_settings *server);
/* Warns of what the settings may not mean. */
void reload_log_notes(const settings *settings);

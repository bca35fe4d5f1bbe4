/* Putting a config that was read again into force: all of it takes effect, or none. */
#pragma once

#include "server/daemon/control/control.h"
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

typedef struct reload reload;

/* Told what changed or, if `refusal` is not empty, why nothing did. It is in the log too. */
typedef void reload_done(void *context, reload_changes changes, const problems *refusal);

/* Takes over the files. Run one at a time; `number` counts them from 1. It lasts until `done` is called. */
reload *reload_create(const reload_target *target, reload_files *files, uint64_t number, reload_done *done,
                      void *context);
/* Takes it as far as it can go now, or refuses it if a room is stuck. Call it at first, and a few times a second. */
void reload_continue(reload *self);
/* Drops it without calling `done`. */
void reload_abandon(reload *self);

void reload_files_free(reload_files *files);
/* Starts the logger, or changes its level and format. */
void reload_logger(const server_settings *server);
/* Warns of what the settings may not mean. */
void reload_log_notes(const settings *settings);

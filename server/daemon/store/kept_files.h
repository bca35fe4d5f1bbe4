/* The games' files in the data folder, so that a replay looks as its match did. */
#pragma once

#include "server/daemon/store/worker.h"
#include "server/game/files/blob.h"

/* Has the sweeper keep a manifest's files for as long as this log is kept. `before` is the last that was given for the
 * same log, or NULL. */
void kept_files_add(worker *sweeper, const char *data_folder, const char *room, const char *log, const blob *manifest,
                    const blob *before);
/* On the sweeper. Deletes the files that no log needs. */
void kept_files_sweep(const char *data_folder);
/* A manifest from memory or else from the folder, held; or NULL. */
const blob *kept_files_restore(const char *data_folder, const orr_config *config);

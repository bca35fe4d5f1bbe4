/* Finds the art of a log that is to be served, and holds it. */
#pragma once

#include "server/game/files/blob.h"
#include "server/game/replay/log_file.h"

/* Adds every manifest that the log names and that can be found, and warns of the rest. It reads the whole log.
 * `data_folder` may be NULL. */
void replay_files_restore(const replay_log *log, const char *data_folder, blob_list *manifests);

/* Deletes old logs, if the operator has asked for that. Each open room has the limits to itself. The closed rooms
 * share them as if they were one more room, so the folder stays bounded however many matches come and go.
 * The log from which a match would be resumed is never deleted. A game's file goes with the last log that needs it. */
#pragma once

#include "server/daemon/store/recorder.h"
#include "server/daemon/store/worker.h"

typedef struct retention retention;

/* `sweeper` must stop before this is destroyed. */
retention *retention_create(worker *sweeper, const char *data_folder);
void retention_destroy(retention *self);

/* From any thread. A change is applied to the closed rooms at once. */
void retention_configure(retention *self, const recorder_options *options);
/* From any thread, when a room has closed. */
void retention_sweep_soon(retention *self);
/* On the room's syncer. Spares the log numbered `synced` and any newer, so that a power cut leaves one to resume from.
 */
void retention_prune_room(retention *self, const char *room, uint64_t synced);

/* Between these, nothing is deleted from a closed room, so that it can be opened again. */
void retention_pause(retention *self);
void retention_resume(retention *self);

/* The data folder: one server's lock, its secret, a folder for each room, and the threads that write to them.
 * Open it, resume its rooms and close it on one thread. In between, any thread may read it and create recorders. */
#pragma once

#include "sim/orrery.h"

#define STORE_SECRET_BYTES 32

typedef struct store store;

/* $XDG_STATE_HOME/orrery or ~/.local/state/orrery, to be freed. NULL if there is no home. */
char *store_default_folder(orr_error *error);

/* Creates the folder if need be. Fails, naming the other process, if a server is using it. */
store *store_open(const char *folder, orr_error *error);
/* Waits for the disk, then unlocks. Close every recorder first. Accepts NULL. Returns false, having logged which, if
 * a room that is to be resumed could not be saved as it stopped. */
bool store_close(store *store);
/* For a process that must exit with a recorder still open: waits until all that is queued has been written. */
void store_flush(store *store);
/* Waits until the folder shows which rooms have closed. */
void store_await_writes(store *store);

/* For one who finds a file gone: has the writer make sure that the folder is there, and is still this server's.
 * It never waits, so ask until it says yes. */
bool store_reclaim_folder(store *store);

const char *store_folder(const store *store);
const uint8_t *store_secret(const store *store);
struct leases *store_leases(const store *store);

/* The rooms that were open when the folder was last used, or have a match set aside, sorted; NULL past the last. */
const char *store_saved_room(const store *store, size_t index);
/* For --fresh: ends their matches and those that were set aside, and deletes no log. Call it once listening, before
 * opening any recorder. */
bool store_close_saved_rooms(store *store, orr_error *error);

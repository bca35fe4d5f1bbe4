/* What a store's recorders share. Two threads do all of their disk work, whatever threads the rooms run on.
 *
 * The writer compresses and writes, and never waits for a sync: what it has written outlasts a killed process.
 * The syncer does what can take long, which is syncing and deleting. Were the two one thread, every room's newest
 * ticks would wait in memory behind every other room's sync. */
#pragma once

#include <stdatomic.h>

#include "proto/log/encode.h"
#include "server/daemon/store/retention.h"
#include "server/daemon/store/store.h"
#include "server/daemon/store/worker.h"

typedef struct disk {
    /* For any thread. */
    worker *writer, *syncer;
    const char *data_folder;
    retention *retention;
    _Atomic unsigned recorders_made, rooms_unsaved;
    _Atomic unsigned queued_keyframes;

    /* The writer's alone. */
    store *store;
    orrlog_encoder *encoder;
    buffer encoded;
} disk;

disk *store_disk(store *store);
/* For the writer. If the data folder has gone, makes it again, with its lock and its secret. */
bool store_restore_folder(store *store, orr_error *error);

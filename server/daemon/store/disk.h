/* What a store's recorders share. Its threads do all of their disk work, whatever threads the rooms run on.
 *
 * The writer compresses and writes, and never waits for a sync: what it has written outlasts a killed process. The
 * syncers make that outlast a power cut. There are several, because a disk takes many syncs in about the time of one,
 * and each room keeps to one of them, so that its jobs stay in order. The sweeper deletes closed rooms' old logs, and
 * writes and deletes the games' files. */
#pragma once

#include <stdatomic.h>

#include "proto/log/block.h"
#include "proto/log/encode.h"
#include "server/daemon/store/retention.h"
#include "server/daemon/store/store.h"
#include "server/daemon/store/worker.h"

#define DISK_SYNCERS 16

typedef struct disk {
    /* For any thread. */
    worker *writer, *syncers[DISK_SYNCERS], *sweeper;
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
worker *disk_syncer(const disk *disk, const char *room);
/* For the writer. If the data folder has gone, makes it again, with its lock and its secret. */
bool store_restore_folder(store *store, orr_error *error);

/* The writer's half of a recorder: one room's files. */
#pragma once

#include <stdatomic.h>

#include "server/daemon/store/recorder.h"
#include "server/daemon/store/syncing.h"
#include "server/game/files/blob.h"

/* One delivery from the room's thread. Any part but `tick` may be missing; they are written in this order. */
typedef struct parcel {
    int64_t tick; /* The world's, as it was sent. */
    memos memos;
    const blob **manifests; /* Each that the world has come to name, held; or NULL for none. */
    size_t manifest_count;
    effect *effects;
    size_t effect_count;
    orrlog_batch *ticks;
    orrlog_keyframe keyframe; /* The world after those ticks. `ends_file` and `begins_file` need it. */
    bool ends_file;
    uint64_t begins_file; /* Counts a recorder's files from 1. */
    /* After the ticks: a reload that is behind the log is applied again, and one that is ahead would be lost. */
    char *settings;
    bool syncs;
    bool is_last; /* The room has let go of the recorder. Its keyframe can open a file. */
    bool closes_room;
} parcel;

/* What the room's thread may read. */
typedef struct archive_progress {
    /* As in `begins_file`: the latest to be begun, to take no more ticks, and to be moved by somebody. */
    _Atomic uint64_t begun_file, failed_file, moved_file;
    _Atomic uint64_t opening_bytes, file_bytes;
    _Atomic uint64_t bytes, errors, lost_ticks;
    _Atomic bool failing;
    _Atomic bool saved; /* A log holds the world of the latest parcel. */
    outbox outbox;
    syncing syncing;
} archive_progress;

typedef struct archive archive;

/* Touches no file, so the room's thread may call it. It sets up `progress`, which starts as {0}. */
archive *archive_create(disk *disk, const char *room, const recorder_origin *origin, archive_progress *progress);
/* On the syncer, after the syncs that the last parcel asked for. */
void archive_destroy(archive *archive);
/* Frees the parcel's contents. */
void archive_write(archive *archive, parcel *parcel);

/* The writer's half of a recorder: one room's files. */
#pragma once

#include <stdatomic.h>

#include "server/daemon/store/disk.h"
#include "server/daemon/store/recorder.h"

/* One delivery from the room's thread. Any part may be missing; they are written in this order. */
typedef struct parcel {
    /* Before the ticks: a seat that is ahead of the log can be told by its tick, and one that is behind cannot. */
    char *seats;
    orrlog_batch *ticks;
    round_result *results; /* Of rounds that the last of those ticks ended. */
    size_t result_count;
    orrlog_keyframe keyframe; /* The world after those ticks. `ends_file` and `begins_file` need it. */
    bool ends_file;
    uint64_t begins_file; /* Counts a recorder's files from 1. */
    /* After the ticks: a reload that is behind the log is applied again, and one that is ahead would be lost. */
    char *settings;
    bool closes_room;
} parcel;

/* What the room's thread may read. */
typedef struct archive_progress {
    /* As in `begins_file`: the latest to be begun, to fail a write, to fail a sync, and to be moved by somebody. */
    _Atomic uint64_t begun_file, failed_file, unsynced_file, moved_file;
    _Atomic unsigned queued_syncs;
    _Atomic uint64_t opening_bytes, file_bytes;
    _Atomic uint64_t bytes, errors, lost_ticks;
    _Atomic bool failing;
    results_file results; /* Only for results_take. */
} archive_progress;

typedef struct archive archive;

/* Touches no file, so the room's thread may call it. */
archive *archive_create(disk *disk, const char *room, archive_progress *progress);
/* On the syncer, after the syncs that the last parcel asked for. */
void archive_destroy(archive *archive);
/* Frees the parcel's contents. */
void archive_write(archive *archive, parcel *parcel);

/* The syncer's half of a recorder: making what the writer has written outlast a power cut, and doing what must wait
 * for that. A sync is also the only way to hear that the disk failed a write. */
#pragma once

#include "server/daemon/store/disk.h"
#include "server/daemon/store/outbox.h"

#define SYNC_OUTDATED_MAX 8

/* It goes by path, so that a slow disk ties up no descriptors. */
typedef struct sync_request {
    char *log;
    uint64_t file, number; /* The recorder's count, and the one in the log's name. */
    bool log_is_new;       /* Then its folder is synced too. */
    uint64_t effects;      /* How many of the outbox's are for ticks that the log holds. */
    char *settings;        /* For their safe copy, or NULL. */
    char *outdated[SYNC_OUTDATED_MAX];
    size_t outdated_count; /* Files that the log replaces. */
    bool prunes;
} sync_request;

/* Fill in the first five. */
typedef struct syncing {
    disk *disk;
    const char *room, *folder;
    outbox *outbox;
    pthread_mutex_t lock;

    struct sync_job *unbegun; /* Under the lock. */
    _Atomic unsigned queued;
    _Atomic uint64_t failed_file, errors;
} syncing;

/* Takes over the request's contents. */
void sync_soon(syncing *self, sync_request *request);
void sync_request_free(sync_request *request);

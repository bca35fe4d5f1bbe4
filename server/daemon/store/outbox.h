/* Effects: what a tick does outside its world, such as giving a round's result or saving a user's data. Each happens
 * only once a power cut can no longer undo its tick, and happens once.
 *
 * The writer adds an effect here, and logs all that are here as a memo ahead of the tick. After it has synced that
 * log, the syncer delivers the effect and removes it. A crash in between leaves it in the memo, so the resumed room
 * delivers it again, telling its sink that it may be a repeat.
 *
 * To add a kind, give it a name and a sink in outbox.c, and put in each object what tells a repeat. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "server/daemon/store/layout.h"

typedef enum effect_kind { EFFECT_RESULT, EFFECT_SAVES, EFFECT_KINDS } effect_kind;

typedef struct effect {
    effect_kind kind;
    char *object;                  /* JSON, on one line. */
    int64_t first_tick, last_tick; /* That led to it. */
} effect;

/* Starts as {0} but for `leases` and `lock`, which is never held over a call to the disk. */
typedef struct outbox {
    struct leases *leases;
    pthread_mutex_t lock;
    buffer waiting;            /* Lines: a kind's name, a space and an object. */
    buffer news[EFFECT_KINDS]; /* Delivered objects, a line each, for the room's thread to take. */
    _Atomic uint64_t added, delivered;
    uint64_t recovered; /* How many of the first came from a memo. */
    bool failing;       /* The syncer's. */
} outbox;

/* Appends the effect's line. */
void outbox_describe(const effect *made, const match_logs *logs, buffer *lines);
void outbox_add(outbox *self, const char *lines);
/* Before any is added: takes up the memo of a resumed room, which may be NULL. */
void outbox_recover(outbox *self, const char *memo);
/* The memo as it would be with these lines added. The caller frees it. */
char *outbox_memo(outbox *self, const char *more_lines);
/* On the syncer. Delivers in order, until `safe` have been delivered in all or one fails. */
void outbox_deliver(outbox *self, uint64_t safe, const char *folder, const char *room);
/* From any thread: moves the news of this kind to `lines`. */
void outbox_take(outbox *self, effect_kind kind, buffer *lines);
/* Logs any result that was never delivered. Saves have a memo of their own, which is not lost with a room. */
void outbox_close(outbox *self, const char *room);

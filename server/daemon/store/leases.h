/* Who may use each user's saved data. One ship at a time has a lease on it, in whichever room, so gold cannot be spent
 * twice. A second request waits until the first lease is released, which its room does once the ship has left and the
 * last save has come through the outbox.
 *
 * That list is in memory, and resumed rooms fill it again from their memos. The database also knows the latest lease of
 * each row, and ignores saves under any other. That stops a ship that the list has missed: one whose match was set
 * aside and has come back, or whose data an operator has changed.
 *
 * Any thread may call these, and only those that say so wait for the disk. The thread that loads starts when first
 * needed. */
#pragma once

#include <stdatomic.h>

#include "server/daemon/store/database.h"
#include "server/daemon/store/worker.h"

typedef struct leases leases;

typedef enum lease_status {
    LEASE_WAITING,
    LEASE_HELD,
    LEASE_UNREADABLE, /* The server's log says why. */
    LEASE_REVOKED
} lease_status;

typedef struct lease {
    save_record loaded; /* Its room may read this once it is held, and free the data. */
    _Atomic lease_status status;
    _Atomic bool wanted; /* The user has joined again. */
    bool unchecked;      /* It came from a memo, and the database has yet to confirm it. */
    struct lease *next;
} lease;

/* These two wait for the disk. The second accepts NULL. */
leases *leases_create(const char *data_folder);
void leases_destroy(leases *self);

/* Whether anybody may have data in that game. */
bool leases_game_has_data(leases *self, const char *game, bool if_unreadable);
lease *leases_request(leases *self, const save_key *key);
lease *leases_resume(leases *self, const save_record *kept);
void leases_release(leases *self, lease *ended);
/* Takes over the records of a match that will not deliver them. They are written before anything more is loaded. */
void leases_adopt(leases *self, const char *memo);

/* Runs the job on the thread that loads, where it may use the calls below. */
void leases_submit(leases *self, worker_job *job);

/* These wait for the disk, and are as in database.h. The first is the outbox's sink, and takes lists of records. */
bool leases_write(leases *self, const char *lines, buffer *news, orr_error *error);
bool leases_set(leases *self, save_record *record, orr_error *error);
bool leases_erase(leases *self, const save_key *key, int64_t *count, orr_error *error);
bool leases_list(leases *self, const save_key *key, int64_t *cursor, save_records *found, orr_error *error);

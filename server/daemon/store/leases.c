#include "server/daemon/store/leases.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/memory.h"
#include "host/clock.h"
#include "server/daemon/ops/logger.h"

#define RETRY_AFTER_S 0.5

struct leases {
    worker_job serve; /* First, so that the job leads back here. */
    char *path;
    pthread_mutex_t disk_lock; /* Over each transaction and what it does to the list. Taken before `lock`. */
    pthread_mutex_t lock;      /* Over the next five, and never over a call to the disk. */
    lease *first;              /* Oldest first. */
    buffer adopted;
    save_records games; /* A record for each game that the database has, or has had since the start. */
    bool games_read;
    worker *loader;
    char *complaint; /* The loader's latest, or NULL. */
};

/* ---- The list, under `lock` ---- */

static worker *loader_of(leases *self) {
    if (!self->loader) self->loader = worker_start("orrery-saves");
    return self->loader;
}

static bool lists_game(const leases *self, const char *game) {
    for (size_t i = 0; i < self->games.count; i++)
        if (strcmp(self->games.items[i].key.game, game) == 0) return true;
    return false;
}

static void note_game(leases *self, const save_key *key) {
    if (lists_game(self, key->game)) return;
    memcpy(save_records_add(&self->games, (save_record){0})->key.game, key->game, sizeof key->game);
}

/* A user's newest request wants all the other leases. One that was resumed wants none, since it may be stale. */
static void review(leases *self, const save_key *key) {
    const lease *newest = NULL;
    for (const lease *item = self->first; item; item = item->next)
        if (item->status == LEASE_WAITING && save_key_equal(&item->loaded.key, key)) newest = item;
    for (lease *item = self->first; item; item = item->next)
        if (save_key_equal(&item->loaded.key, key)) item->wanted = newest && item != newest;
    worker_set_timer(loader_of(self), &self->serve, 0);
}

static bool may_load(const leases *self, const lease *asked) {
    if (asked->status != LEASE_WAITING || asked->wanted) return false;
    for (const lease *item = self->first; item; item = item->next)
        if (item->status == LEASE_HELD && save_key_equal(&item->loaded.key, &asked->loaded.key)) return false;
    return true;
}

/* NULL if its room has released it meanwhile. */
static lease *find(const leases *self, const save_record *record) {
    lease *item = self->first;
    while (item && item->loaded.lease != record->lease) item = item->next;
    return item;
}

static void revoke_lease(leases *self, lease *item) {
    item->status = LEASE_REVOKED;
    review(self, &item->loaded.key);
}

/* ---- The loader ---- */

static void read_games(leases *self) {
    save_records found = {0};
    bool read = database_list_games(self->path, &found, &(orr_error){0}) == DATABASE_DONE;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < found.count; i++) note_game(self, &found.items[i].key);
    self->games_read = read;
    pthread_mutex_unlock(&self->lock);
    save_records_free(&found);
}

static void revoke_stale(leases *self, const save_records *records, bool checked) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < records->count; i++) {
        lease *item = checked || records->items[i].version < 0 ? find(self, &records->items[i]) : NULL;
        if (!item) continue;
        item->unchecked = false;
        if (records->items[i].version < 0) revoke_lease(self, item);
    }
    pthread_mutex_unlock(&self->lock);
}

static database_outcome write_adopted(leases *self, orr_error *error) {
    save_records records = {0};
    pthread_mutex_lock(&self->lock);
    size_t size = self->adopted.size;
    char *text = size > 0 ? mem_text(buffer_text(&self->adopted)) : NULL;
    pthread_mutex_unlock(&self->lock);
    save_records_read(&records, text);
    free(text);
    database_outcome outcome = records.count > 0 ? database_write(self->path, &records, NULL, error) : DATABASE_DONE;
    pthread_mutex_lock(&self->lock);
    if (outcome == DATABASE_DONE && size > 0) buffer_consume(&self->adopted, size);
    pthread_mutex_unlock(&self->lock);
    save_records_free(&records);
    return outcome;
}

/* Returns whether any could not be read. */
static bool hand_over(leases *self, save_records *loads, bool loaded) {
    bool failed = false;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < loads->count; i++) {
        save_record *record = &loads->items[i];
        lease *item = find(self, record);
        if (!item) continue;
        bool read = loaded && record->has_data;
        item->loaded.version = record->version;
        item->loaded.data = record->data;
        record->data = (buffer){0};
        item->status = read ? LEASE_HELD : LEASE_UNREADABLE;
        failed |= !read;
    }
    pthread_mutex_unlock(&self->lock);
    return failed;
}

static void complain(leases *self, const char *message) {
    if (message && (!self->complaint || strcmp(self->complaint, message) != 0))
        logger_error(NULL, "%s; nobody joins without their saved data", message);
    free(self->complaint);
    self->complaint = message ? mem_text(message) : NULL;
}

/* All who can be loaded share one transaction. They are chosen first, so that what their last rooms left to be adopted
 * is written before. */
static void serve(worker_job *job) {
    leases *self = (leases *)job;
    save_records loads = {0}, checks = {0};
    pthread_mutex_lock(&self->disk_lock);
    if (!self->games_read) read_games(self);
    pthread_mutex_lock(&self->lock);
    for (const lease *item = self->first; item; item = item->next) {
        if (!item->unchecked && !may_load(self, item)) continue;
        save_records_add(item->unchecked ? &checks : &loads,
                         (save_record){item->loaded.key, item->loaded.lease, item->loaded.version});
    }
    pthread_mutex_unlock(&self->lock);

    orr_error error;
    database_outcome outcome = write_adopted(self, &error);
    if (outcome == DATABASE_DONE && checks.count > 0) outcome = database_check(self->path, &checks, &error);
    if (outcome == DATABASE_DONE) revoke_stale(self, &checks, true);
    if (outcome == DATABASE_DONE && loads.count > 0) outcome = database_load(self->path, &loads, &error);
    bool failed = outcome == DATABASE_LOCKED || hand_over(self, &loads, outcome == DATABASE_DONE);
    pthread_mutex_unlock(&self->disk_lock);

    complain(self, failed || outcome != DATABASE_DONE ? error.message : NULL);
    if (outcome != DATABASE_DONE) worker_set_timer(self->loader, job, clock_now_s() + RETRY_AFTER_S);
    save_records_free(&loads);
    save_records_free(&checks);
}

/* ---- For rooms ---- */

leases *leases_create(const char *data_folder) {
    leases *self = mem_alloc(1, sizeof *self);
    *self = (leases){
        {serve}, mem_format("%s/" DATABASE_NAME, data_folder), PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
    read_games(self);
    return self;
}

void leases_destroy(leases *self) {
    if (!self) return;
    worker_stop(self->loader);
    orr_error error;
    if (write_adopted(self, &error) != DATABASE_DONE)
        logger_error(NULL, "%s; not saved: %s", error.message, buffer_text(&self->adopted));
    buffer_free(&self->adopted);
    save_records_free(&self->games);
    free(self->complaint);
    free(self->path);
    free(self);
}

bool leases_game_has_data(leases *self, const char *game, bool if_unreadable) {
    pthread_mutex_lock(&self->lock);
    bool has = lists_game(self, game) || (!self->games_read && if_unreadable);
    pthread_mutex_unlock(&self->lock);
    return has;
}

static lease *add(leases *self, lease *added) {
    pthread_mutex_lock(&self->lock);
    lease **end = &self->first;
    while (*end) end = &(*end)->next;
    *end = added;
    note_game(self, &added->loaded.key);
    review(self, &added->loaded.key);
    pthread_mutex_unlock(&self->lock);
    return added;
}

lease *leases_request(leases *self, const save_key *key) {
    lease asked = {{*key}};
    randombytes_buf(&asked.loaded.lease, sizeof asked.loaded.lease);
    asked.loaded.lease = (asked.loaded.lease & INT64_MAX) | 1;
    return add(self, mem_copy(&asked, 1, sizeof asked));
}

lease *leases_resume(leases *self, const save_record *kept) {
    lease resumed = {{kept->key, kept->lease, kept->version}, LEASE_HELD, .unchecked = true};
    return add(self, mem_copy(&resumed, 1, sizeof resumed));
}

void leases_release(leases *self, lease *ended) {
    pthread_mutex_lock(&self->lock);
    lease **link = &self->first;
    while (*link != ended) link = &(*link)->next;
    *link = ended->next;
    review(self, &ended->loaded.key);
    pthread_mutex_unlock(&self->lock);
    buffer_free(&ended->loaded.data);
    free(ended);
}

void leases_adopt(leases *self, const char *memo) {
    pthread_mutex_lock(&self->lock);
    buffer_format(&self->adopted, "%s\n", memo);
    worker_set_timer(loader_of(self), &self->serve, 0);
    pthread_mutex_unlock(&self->lock);
}

bool leases_write(leases *self, const char *lines, buffer *news, orr_error *error) {
    save_records records = {0};
    save_records_read(&records, lines);
    pthread_mutex_lock(&self->disk_lock);
    bool written = database_write(self->path, &records, news, error) == DATABASE_DONE;
    if (written) revoke_stale(self, &records, false);
    pthread_mutex_unlock(&self->disk_lock);
    save_records_free(&records);
    return written;
}

/* ---- For operators ---- */

void leases_submit(leases *self, worker_job *job) {
    pthread_mutex_lock(&self->lock);
    worker_submit(loader_of(self), job);
    pthread_mutex_unlock(&self->lock);
}

static void revoke_held(leases *self, const save_key *key) {
    pthread_mutex_lock(&self->lock);
    for (lease *item = self->first; item; item = item->next) {
        save_key wanted = *key;
        if (!wanted.game[0]) memcpy(wanted.game, item->loaded.key.game, sizeof wanted.game);
        if (item->status == LEASE_HELD && save_key_equal(&item->loaded.key, &wanted)) revoke_lease(self, item);
    }
    pthread_mutex_unlock(&self->lock);
}

bool leases_set(leases *self, save_record *record, orr_error *error) {
    pthread_mutex_lock(&self->lock);
    note_game(self, &record->key);
    pthread_mutex_unlock(&self->lock);
    pthread_mutex_lock(&self->disk_lock);
    bool done = write_adopted(self, error) == DATABASE_DONE && database_set(self->path, record, error) == DATABASE_DONE;
    if (done && record->has_data) revoke_held(self, &record->key);
    pthread_mutex_unlock(&self->disk_lock);
    return done;
}

bool leases_erase(leases *self, const save_key *key, int64_t *count, orr_error *error) {
    pthread_mutex_lock(&self->disk_lock);
    bool done = database_erase(self->path, key, count, error) == DATABASE_DONE;
    if (*count > 0) revoke_held(self, key);
    pthread_mutex_unlock(&self->disk_lock);
    /* Outside the lock, since it can take long. A log's syncer then finds the file busy, and goes on without it. */
    return done && database_scrub(self->path, error) == DATABASE_DONE;
}

bool leases_list(leases *self, const save_key *key, int64_t *cursor, save_records *found, orr_error *error) {
    pthread_mutex_lock(&self->disk_lock);
    bool done = write_adopted(self, error) == DATABASE_DONE &&
                database_list(self->path, key, cursor, found, error) == DATABASE_DONE;
    pthread_mutex_unlock(&self->disk_lock);
    return done;
}

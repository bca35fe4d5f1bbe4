/* The server names a manifest, and the manifest lists the files. When another is named, the old one stays in view until
 * the new one has come, and then hands over the files that both list, so a saved picture disturbs no other.
 *
 * A download shares its link with the snapshots, and only the client can see a queue that forms in a proxy or a modem.
 * So it asks for one piece at a time, which is the most that a snapshot can ever wait behind. Jitter only adds delay,
 * so one piece that takes little longer than the quickest so far shows that a larger may be tried, and it takes several
 * slow ones to show that they are too large. A piece is timed to the last frame that it missed, since a client that is
 * busy drawing reads late. */
#include "client/core/files.h"

#include <stdlib.h>

#include "base/maths.h"
#include "client/core/sha256.h"

#define PIECE_SIZE_MIN 256
#define QUICK_S 0.01
#define SLOW_S 0.03
#define SLOW_PIECES_MAX 4
#define BUSY_WAIT_S 0.1

typedef enum file_state { WANTED, OFFERED, DOWNLOADING, REFUSED, PRESENT } file_state;

typedef struct file_entry {
    char hash[WIRE_HASH_SIZE];
    file_state state;
} file_entry;

/* The first two files are the manifest that is in view and the one that is to replace it. Either may be empty. */
enum { SHOWN, NEXT, LISTED };

struct file_store {
    orrc_file *files;
    file_entry *entries;
    size_t count;
    uint32_t revision;

    wire_piece asked;
    buffer partial; /* The start of the file that was last asked for. */
    bool waiting;
    unsigned slow_pieces; /* In a row. */
    double asked_s, missed_s, quickest_s, resume_s;
};

static void allocate(file_store *self, size_t count) {
    self->files = mem_alloc(count, sizeof *self->files);
    self->entries = mem_alloc(count, sizeof *self->entries);
    self->count = count;
    for (size_t i = 0; i < count; i++) self->files[i].hash = self->entries[i].hash;
}

static void release(file_store *self) {
    for (size_t i = 0; i < self->count; i++) free((void *)self->files[i].data);
    free(self->files);
    free(self->entries);
}

/* `count` if there is none. */
static size_t find(const file_store *self, const char *hash) {
    size_t i = 0;
    while (i < self->count && (!*hash || strcmp(self->entries[i].hash, hash) != 0)) i++;
    return i;
}

static void carry_over(file_store *self, size_t to, file_store *old, size_t from) {
    self->entries[to] = old->entries[from];
    self->files[to].size = old->files[from].size;
    self->files[to].data = old->files[from].data;
    old->files[from].data = NULL;
    *old->entries[from].hash = '\0';
}

/* Puts the next manifest in view. One that has not come lists nothing, and a file beyond the limits is never wanted. */
static void show_next(file_store *self) {
    file_store old = *self;
    unpacker unpacker = {0};
    msgpack_object manifest = {0};
    orr_error ignored;
    const orrc_file *next = &old.files[NEXT];
    if (next->data && !unpack(&unpacker, next->data, next->size, &manifest, &ignored)) manifest = (msgpack_object){0};
    const msgpack_object *list = unpack_key(&manifest, "files");
    allocate(self, LISTED + (unpack_count(list) <= WIRE_FILES_MAX ? unpack_count(list) : 0));
    carry_over(self, next->data ? SHOWN : NEXT, &old, NEXT);
    int64_t total = 0;
    for (size_t i = LISTED; i < self->count; i++) {
        const msgpack_object *row = unpack_item(list, i - LISTED);
        int64_t size;
        if (!unpack_int(unpack_item(row, 1), 0, WIRE_FILE_SIZE_MAX, &size) || (total += size) > WIRE_FILES_SIZE_MAX)
            continue;
        wire_read_hash(unpack_item(row, 0), self->entries[i].hash);
        self->files[i].size = (size_t)size;
        size_t known = find(&old, self->entries[i].hash);
        if (known < old.count && old.entries[known].state != REFUSED) carry_over(self, i, &old, known);
    }
    unpacker_free(&unpacker);
    release(&old);
    self->revision++;
}

void files_want_manifest(file_store **store, const char *hash) {
    file_store *self = *store;
    if (!self && !*hash) return;
    if (!self) {
        self = *store = mem_alloc(1, sizeof *self);
        allocate(self, LISTED);
        files_reconnect(self);
    }
    if (find(self, hash) == NEXT) return;
    file_entry *next = &self->entries[NEXT];
    *next = (file_entry){0};
    if (strcmp(hash, self->entries[SHOWN].hash) == 0) return;
    memcpy(next->hash, hash, strlen(hash));
    if (!*hash) show_next(self);
}

static size_t first_in(const file_store *self, file_state state) {
    size_t i = 0;
    while (i < self->count && (self->entries[i].state != state || !*self->entries[i].hash)) i++;
    return i;
}

const orrc_file *files_next_wanted(file_store *self) {
    size_t i = self ? first_in(self, WANTED) : 0;
    if (!self || i == self->count) return NULL;
    self->entries[i].state = OFFERED;
    return &self->files[i];
}

bool files_give(file_store *self, const char *hash, const uint8_t *bytes, size_t size) {
    size_t i = self ? find(self, hash) : 0;
    if (!self || i == self->count || self->entries[i].state == PRESENT) return true;
    if (i == NEXT ? size > WIRE_FILE_SIZE_MAX : size != self->files[i].size) return false;
    char found[WIRE_HASH_SIZE];
    sha256_text(bytes, size, found);
    if (strcmp(found, hash) != 0) return false;
    self->files[i].data = mem_copy(bytes, size, 1);
    self->files[i].size = size;
    self->entries[i].state = PRESENT;
    self->revision++;
    if (i == NEXT) show_next(self);
    return true;
}

void files_download(file_store *self, const char *hash) {
    size_t i = self ? find(self, hash) : 0;
    if (self && i < self->count && self->entries[i].state != PRESENT) self->entries[i].state = DOWNLOADING;
}

void files_ask(file_store *self, double now_s, buffer *out) {
    if (!self || self->waiting || now_s < self->resume_s) return;
    size_t i = first_in(self, DOWNLOADING);
    if (i == self->count || strcmp(self->asked.hash, self->entries[i].hash) != 0) buffer_free(&self->partial);
    if (i == self->count) return;
    memcpy(self->asked.hash, self->entries[i].hash, WIRE_HASH_SIZE);
    self->asked.offset = (int64_t)self->partial.size;
    wire_write_piece_request(out, &self->asked);
    self->waiting = true;
    self->asked_s = self->missed_s = now_s;
}

static void adapt(file_store *self, size_t received, double now_s) {
    double took_s = now_s - self->asked_s;
    self->quickest_s = least(self->quickest_s, took_s);
    double queued_s = self->missed_s - self->asked_s - self->quickest_s;
    int64_t *length = &self->asked.length;
    if (queued_s < QUICK_S && (int64_t)received == *length && *length < WIRE_PIECE_SIZE_MAX) *length *= 2;
    self->slow_pieces = queued_s > SLOW_S ? self->slow_pieces + 1 : 0;
    if (self->slow_pieces == SLOW_PIECES_MAX) {
        self->slow_pieces = 0;
        if (*length > PIECE_SIZE_MIN)
            *length /= 2;
        else
            self->quickest_s = took_s; /* It is the route that has slowed. */
    }
    /* The link is left idle for as long as the piece held it up, so that the snapshots catch up. */
    self->resume_s = now_s + (received == 0 ? BUSY_WAIT_S : queued_s > SLOW_S ? queued_s : 0);
}

void files_take_piece(file_store *self, const msgpack_object *message, double now_s) {
    if (!self || !self->waiting || !unpack_text_equals(unpack_item(message, 1), self->asked.hash)) return;
    self->waiting = false;
    const msgpack_object *piece = unpack_item(message, 4);
    int64_t size = 0;
    if (unpack_int(unpack_item(message, 3), 0, WIRE_FILE_SIZE_MAX, &size) && piece->type == MSGPACK_OBJECT_BIN &&
        piece->via.bin.size <= self->asked.length) {
        adapt(self, piece->via.bin.size, now_s);
        buffer_append(&self->partial, piece->via.bin.ptr, piece->via.bin.size);
        if (self->partial.size < (size_t)size) return;
    }
    if (!files_give(self, self->asked.hash, self->partial.data, self->partial.size)) {
        size_t i = find(self, self->asked.hash);
        self->entries[i].state = REFUSED;
        if (i == NEXT) show_next(self); /* The old manifest would put the wrong pictures to the new numbers. */
    }
    buffer_free(&self->partial);
}

void files_reconnect(file_store *self) {
    if (!self) return;
    self->waiting = false;
    self->asked.length = PIECE_SIZE_MIN;
    self->quickest_s = INFINITY;
    self->resume_s = -INFINITY;
    for (size_t i = 0; i < self->count; i++)
        if (self->entries[i].state == REFUSED) self->entries[i].state = WANTED;
}

void files_show(file_store *self, double now_s, orrc_view *view) {
    view->manifest = self ? self->files[SHOWN] : (orrc_file){.hash = ""};
    if (!self) return;
    self->missed_s = now_s;
    view->files = self->files + LISTED;
    view->file_count = self->count - LISTED;
    view->file_revision = self->revision;
    view->files_pending = 0;
    for (size_t i = 0; i < self->count; i++)
        view->files_pending += *self->entries[i].hash && self->entries[i].state < REFUSED;
}

void files_destroy(file_store *self) {
    if (!self) return;
    release(self);
    buffer_free(&self->partial);
    free(self);
}

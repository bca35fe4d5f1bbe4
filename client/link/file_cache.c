#include "client/link/file_cache.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "host/clock.h"
#include "host/file_folder.h"

/* How long one frame spends on reading files before it leaves the rest to the next. */
#define READING_MAX_S 0.004

typedef struct download {
    char hash[WIRE_HASH_SIZE];
    buffer bytes;
    struct download *next;
} download;

struct file_cache {
    char *folder;        /* NULL for a user with no home. */
    download *awaited;   /* Asked of the server. */
    download *arrived;   /* With their bytes, for the next writer. */
    download *unwritten; /* The writer's. */
    uint32_t revision;
    pthread_t writer;
    bool has_writer;
    atomic_bool writing;
};

static void move_first(download **from, download **to) {
    download *moved = *from;
    *from = moved->next;
    moved->next = *to;
    *to = moved;
}

static void free_all(download **list) {
    for (download *next; *list; *list = next) {
        next = (*list)->next;
        buffer_free(&(*list)->bytes);
        free(*list);
    }
}

void file_cache_supply(file_cache **cache, orrc_client *client) {
    double until_s = clock_now_s() + READING_MAX_S;
    for (const orrc_file *file; clock_now_s() < until_s && (file = orrc_wanted_file(client));) {
        if (!*cache) *cache = mem_copy(&(file_cache){file_folder_cache()}, 1, sizeof(file_cache));
        file_cache *self = *cache;
        download *wanted = mem_alloc(1, sizeof *wanted);
        memcpy(wanted->hash, file->hash, sizeof wanted->hash);
        buffer *bytes = &wanted->bytes;
        if (!self->folder || !file_folder_read(self->folder, wanted->hash, bytes) ||
            !orrc_give_file(client, wanted->hash, bytes->data, bytes->size)) {
            orrc_download_file(client, wanted->hash);
            buffer_free(bytes);
            if (self->folder) move_first(&wanted, &self->awaited);
        }
        free_all(&wanted);
    }
}

/* A cache that cannot be written only costs another download. */
static void *write_all(void *cache) {
    file_cache *self = cache;
    for (const download *file = self->unwritten; file; file = file->next)
        file_folder_write(self->folder, file->hash, (byte_span){file->bytes.data, file->bytes.size}, &(orr_error){0});
    file_folder_trim_cache(self->folder);
    free_all(&self->unwritten);
    self->writing = false;
    return NULL;
}

static void await_writer(file_cache *self) {
    if (self->has_writer) pthread_join(self->writer, NULL);
    self->has_writer = false;
}

static void start_writer(file_cache *self) {
    await_writer(self);
    while (self->arrived) move_first(&self->arrived, &self->unwritten);
    self->writing = true;
    self->has_writer = pthread_create(&self->writer, NULL, write_all, self) == 0;
    if (!self->has_writer) write_all(self);
}

static const orrc_file *find_file(const orrc_view *view, const char *hash) {
    for (size_t i = 0; i < view->file_count; i++)
        if (strcmp(view->files[i].hash, hash) == 0) return &view->files[i];
    return strcmp(view->manifest.hash, hash) == 0 ? &view->manifest : NULL;
}

void file_cache_keep(file_cache *self, const orrc_view *view) {
    if (!self || !view) return;
    for (download **at = &self->awaited; *at && self->revision != view->file_revision;) {
        const orrc_file *file = find_file(view, (*at)->hash);
        if (file && file->data) {
            buffer_append(&(*at)->bytes, file->data, file->size);
            move_first(at, &self->arrived);
        } else {
            at = &(*at)->next;
        }
    }
    self->revision = view->file_revision;
    if (view->files_pending == 0) free_all(&self->awaited);
    if (self->arrived && !self->writing) start_writer(self);
}

void file_cache_close(file_cache *self) {
    if (!self) return;
    if (self->arrived) start_writer(self);
    await_writer(self);
    free_all(&self->awaited);
    free(self->folder);
    free(self);
}

#include "server/game/files/blob.h"

#include <assert.h>
#include <pthread.h>
#include <search.h>
#include <sodium.h>
#include <stdlib.h>

typedef struct held_blob {
    blob blob;
    size_t holders;
    uint8_t bytes[];
} held_blob;

/* The lock covers the tree and the holders. Nothing is hashed, copied or freed under it, since rooms take it too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_hash;

/* A blob starts with its hash. */
static int compare(const void *a, const void *b) {
    return strcmp(a, b);
}

void blob_hash(const void *bytes, size_t size, char hash[WIRE_HASH_SIZE]) {
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, bytes, size);
    sodium_bin2hex(hash, WIRE_HASH_SIZE, digest, sizeof digest);
}

static const blob *intern(const void *bytes, size_t size, blob_list files) {
    assert(size <= WIRE_FILE_SIZE_MAX);
    held_blob *made = mem_alloc(1, sizeof *made + size);
    if (size > 0) memcpy(made->bytes, bytes, size);
    made->blob = (blob){.data = made->bytes, .size = size, .files = files};
    blob_hash(made->bytes, size, made->blob.hash);

    pthread_mutex_lock(&lock);
    held_blob **place = tsearch(made, &by_hash, compare);
    if (!place) abort();
    held_blob *kept = *place;
    kept->holders++;
    pthread_mutex_unlock(&lock);
    if (kept != made) {
        blob_list_free(&made->blob.files);
        free(made);
    }
    return &kept->blob;
}

const blob *blob_create(const void *bytes, size_t size) {
    return intern(bytes, size, (blob_list){0});
}

const blob *blob_find(const char *hash) {
    pthread_mutex_lock(&lock);
    held_blob **place = tfind(hash, &by_hash, compare), *found = place ? *place : NULL;
    if (found) found->holders++;
    pthread_mutex_unlock(&lock);
    return found ? &found->blob : NULL;
}

const blob *blob_hold(const blob *self) {
    return self ? blob_find(self->hash) : NULL;
}

void blob_release(const blob *self) {
    if (!self) return;
    held_blob *held = (held_blob *)self;
    pthread_mutex_lock(&lock);
    assert(held->holders > 0);
    bool last = --held->holders == 0;
    if (last) tdelete(held, &by_hash, compare);
    pthread_mutex_unlock(&lock);
    if (!last) return;
    blob_list_free(&held->blob.files);
    free(held);
}

void blob_let_go(const void *self) {
    blob_release(self);
}

size_t blob_list_add(blob_list *list, const blob *file) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] != file) continue;
        blob_release(file);
        return i;
    }
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof(const blob *));
    list->items[list->count] = file;
    return list->count++;
}

void blob_list_free(blob_list *list) {
    for (size_t i = 0; i < list->count; i++) blob_release(list->items[i]);
    free(list->items);
    *list = (blob_list){0};
}

const blob *blob_restore_manifest(const void *bytes, size_t size, blob_list *files) {
    const blob *manifest = intern(bytes, size, *files);
    *files = (blob_list){0};
    return manifest;
}

const blob *blob_create_manifest(pack_list *map, blob_list *files) {
    assert(files->count <= WIRE_FILES_MAX);
    buffer *listed = pack_key(map, "files"), bytes = {0};
    pack_array(listed, files->count);
    for (size_t i = 0; i < files->count; i++) {
        pack_array(listed, 2);
        pack_text(listed, files->items[i]->hash);
        pack_uint(listed, files->items[i]->size);
    }
    pack_list_as_map(&bytes, map);
    pack_list_free(map);
    const blob *manifest = blob_restore_manifest(bytes.data, bytes.size, files);
    buffer_free(&bytes);
    return manifest;
}

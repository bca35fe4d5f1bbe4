/* Bytes that never change, known by their SHA-256. A process has each once, whichever threads and rooms hold it.
 * Clients are given any blob whose hash they know, so make one only of what is meant for them. */
#pragma once

#include "proto/pack/pack.h"
#include "proto/wire/file.h"

typedef struct blob_list {
    const struct blob **items;
    size_t count, capacity;
} blob_list;

typedef struct blob {
    char hash[WIRE_HASH_SIZE];
    const uint8_t *data;
    size_t size;
    blob_list files; /* Of a manifest, which holds them. */
} blob;

/* Whoever is given a blob by a function here holds it, and must release it. Making one hashes it, so keep that out of a
 * tick. The bytes are copied, and there are at most WIRE_FILE_SIZE_MAX. */
const blob *blob_create(const void *bytes, size_t size);
/* NULL unless somebody holds it. */
const blob *blob_find(const char *hash);
/* These two accept NULL. */
const blob *blob_hold(const blob *self);
void blob_release(const blob *self);
/* The same, for overrides_keep. */
void blob_let_go(const void *self);
void blob_hash(const void *bytes, size_t size, char hash[WIRE_HASH_SIZE]);

/* A manifest's files, and at `files.count` the manifest itself. */
static inline const blob *blob_part(const blob *manifest, size_t index) {
    return index < manifest->files.count ? manifest->files.items[index] : manifest;
}

/* Takes over the hold, and returns the blob's index, which it keeps if it is there already. A list starts as {0}. */
size_t blob_list_add(blob_list *list, const blob *file);
void blob_list_free(blob_list *list);

/* Makes a manifest of the keys in `map` and the key `files`, which lists the hash and size of each. Frees both. */
const blob *blob_create_manifest(pack_list *map, blob_list *files);
/* Makes one of bytes that were a manifest, and of all its files. Frees the list. */
const blob *blob_restore_manifest(const void *bytes, size_t size, blob_list *files);

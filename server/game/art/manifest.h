/* Gathers the files that a config names, and what is read from them: docs/protocol.md, "Art". All of it waits for the
 * disk.
 *
 * Clients are given whatever is added here, so only what has been checked to be an image or a sound may be. */
#pragma once

#include "proto/json/problems.h"
#include "server/game/files/blob.h"

#define IMAGE_SIDE_MAX 4096

/* Starts as {0}. */
typedef struct manifest {
    pack_list keys; /* Add one with pack_key. */
    blob_list files;
    size_t bytes;
} manifest;

typedef struct image {
    size_t file; /* Its index in the manifest. */
    uint32_t width, height;
} image;

/* The file that a place is in; NULL if it is a flag, or nowhere. */
static inline const char *place_file(place place) {
    return place.source && strncmp(place.source, "--", 2) != 0 ? place.source : NULL;
}

/* The path of what `named_in` calls `written`, even with backslashes or in another case; or, if there is no such file,
 * the path as it was written. `named_in` may be NULL, for the working folder. The caller frees it. */
char *art_find(const char *named_in, const char *written);
/* Reads an ordinary file, and watches it. Like all those below, its error starts with the path. */
bool art_read(const char *path, buffer *bytes, orr_error *error);
/* Four bytes a pixel, red first and not premultiplied, which the caller frees; or NULL if it is not a whole PNG. */
uint8_t *image_decode(const char *path, const buffer *png, image *image, orr_error *error);

/* For bytes that the server made. A file that is there already keeps its index. `path` is for the error. */
bool manifest_add(manifest *self, const char *path, const void *bytes, size_t size, size_t *file, orr_error *error);
/* Reads a PNG, decodes it to check it, and adds it. */
bool manifest_add_image(manifest *self, const char *path, image *image, orr_error *error);
/* The same for a WAV or an Ogg. */
bool manifest_add_sound(manifest *self, const char *path, size_t *file, double *seconds, orr_error *error);
/* Frees the builder. NULL if it had no files. */
const blob *manifest_finish(manifest *self);

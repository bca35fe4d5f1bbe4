#include "server/game/art/manifest.h"

#include <png.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/game/art/formats.h"

/* libpng stops reading at the last row of pixels, and other decoders do not. */
static bool has_its_end(const buffer *png) {
    static const char end[] = "\0\0\0\0IEND\xae\x42\x60\x82";
    return memmem(png->data, png->size, end, sizeof end - 1) != NULL;
}

static bool open_png(const buffer *png, png_image *reader, image *image, orr_error *error) {
    if (png->size < 4 || memcmp(png->data, "\x89PNG", 4) != 0) return format_refuse(png, "a PNG", error);
    if (!has_its_end(png)) return FAIL(error, "the PNG is cut short");
    if (!png_image_begin_read_from_memory(reader, png->data, png->size))
        return FAIL(error, "the PNG is damaged: %s", reader->message);
    image->width = reader->width;
    image->height = reader->height;
    return (image->width <= IMAGE_SIDE_MAX && image->height <= IMAGE_SIDE_MAX) ||
           FAIL(error, "it is %u by %u pixels; the limit is %d each way", image->width, image->height, IMAGE_SIDE_MAX);
}

uint8_t *image_decode(const char *path, const buffer *png, image *image, orr_error *error) {
    png_image reader = {.version = PNG_IMAGE_VERSION};
    uint8_t *pixels = NULL;
    bool good = open_png(png, &reader, image, error);
    if (good) {
        reader.format = PNG_FORMAT_RGBA;
        reader.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        pixels = mem_alloc((size_t)image->width * image->height, 4);
        good = png_image_finish_read(&reader, NULL, pixels, 0, NULL) ||
               FAIL(error, "the PNG is damaged: %s", reader.message);
    }
    png_image_free(&reader);
    if (good) return pixels;
    free(pixels);
    (void)FAIL_AT(error, "%s", path);
    return NULL;
}

/* The count of files if it is not there. */
static size_t index_of(const manifest *self, const void *bytes, size_t size) {
    size_t i = 0;
    while (i < self->files.count &&
           (self->files.items[i]->size != size || memcmp(self->files.items[i]->data, bytes, size) != 0))
        i++;
    return i;
}

bool manifest_add(manifest *self, const char *path, const void *bytes, size_t size, size_t *file, orr_error *error) {
    if ((*file = index_of(self, bytes, size)) < self->files.count) return true;
    if (size > WIRE_FILE_SIZE_MAX) return FAIL(error, "%s: it takes over %d MiB", path, WIRE_FILE_SIZE_MAX >> 20);
    if (self->files.count == WIRE_FILES_MAX || self->bytes + size > WIRE_FILES_SIZE_MAX)
        return FAIL(error, "%s: a game may have %d files, of %d MiB together", path, WIRE_FILES_MAX,
                    WIRE_FILES_SIZE_MAX >> 20);
    self->bytes += size;
    *file = blob_list_add(&self->files, blob_create(bytes, size));
    return true;
}

/* Many sprites may be cut from one image, which is decoded only the first time. */
static bool check_image(const manifest *self, const char *path, const buffer *png, image *image, orr_error *error) {
    if (index_of(self, png->data, png->size) == self->files.count) {
        uint8_t *pixels = image_decode(path, png, image, error);
        bool decoded = pixels != NULL;
        free(pixels);
        return decoded;
    }
    png_image reader = {.version = PNG_IMAGE_VERSION};
    bool good = open_png(png, &reader, image, error) || FAIL_AT(error, "%s", path);
    png_image_free(&reader);
    return good;
}

bool manifest_add_image(manifest *self, const char *path, image *image, orr_error *error) {
    buffer bytes = {0};
    bool good = art_read(path, &bytes, error) && check_image(self, path, &bytes, image, error) &&
                manifest_add(self, path, bytes.data, bytes.size, &image->file, error);
    buffer_free(&bytes);
    return good;
}

bool manifest_add_sound(manifest *self, const char *path, size_t *file, double *seconds, orr_error *error) {
    buffer bytes = {0};
    bool good = art_read(path, &bytes, error) &&
                (sound_measure(&bytes, seconds, error) || FAIL_AT(error, "%s", path)) &&
                manifest_add(self, path, bytes.data, bytes.size, file, error);
    buffer_free(&bytes);
    return good;
}

const blob *manifest_finish(manifest *self) {
    if (self->files.count > 0) return blob_create_manifest(&self->keys, &self->files);
    pack_list_free(&self->keys);
    return NULL;
}

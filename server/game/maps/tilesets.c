#include "server/game/maps/tilesets.h"

#include <png.h>
#include <stdlib.h>

#define OPAQUE 0xff000000

typedef struct known_image {
    const char *named_in, *written;
    uint32_t key; /* The colour that is clear, or 0. */
    image image;  /* With no width if it was refused. */
} known_image;

uint32_t map_colour(const char *text, uint32_t fallback) {
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8)) return fallback;
    return (uint32_t)strtoul(text, NULL, 16) | (digits == 6 ? OPAQUE : 0);
}

/* Clients get a PNG in which that colour is clear, so no painter need know of keys. */
static bool add_keyed(manifest *files, const char *path, uint32_t key, image *image, orr_error *error) {
    buffer bytes = {0};
    uint8_t *pixels = art_read(path, &bytes, error) ? image_decode(path, &bytes, image, error) : NULL;
    bool good = pixels;
    if (good) {
        const uint8_t clear[] = {key >> 16 & 255, key >> 8 & 255, key & 255, 255};
        for (size_t at = 0; at < (size_t)4 * image->width * image->height; at += 4)
            if (memcmp(pixels + at, clear, 4) == 0) memset(pixels + at, 0, 4);
        png_image png = {NULL, PNG_IMAGE_VERSION, image->width, image->height, PNG_FORMAT_RGBA, PNG_IMAGE_FLAG_FAST};
        png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
        bytes.size = 0;
        if (!png_image_write_to_memory(&png, buffer_reserve(&bytes, size), &size, 0, pixels, 0, NULL)) abort();
        good = manifest_add(files, path, bytes.data, size, &image->file, error);
    }
    free(pixels);
    buffer_free(&bytes);
    return good;
}

static image load(map_images *self, const json_node *named, known_image wanted) {
    const known_image *known = (const void *)self->known.data;
    for (size_t i = self->known.size / sizeof *known; i-- > 0;)
        if (known[i].key == wanted.key && known[i].named_in == wanted.named_in &&
            strcmp(known[i].written, wanted.written) == 0)
            return known[i].image;
    char *path = art_find(wanted.named_in, wanted.written);
    orr_error error;
    if (wanted.key ? add_keyed(self->files, path, wanted.key, &wanted.image, &error)
                   : manifest_add_image(self->files, path, &wanted.image, &error)) {
        buffer_append(&self->used, &(uint32_t){(uint32_t)wanted.image.file}, sizeof(uint32_t));
    } else {
        problems_add(self->problems, named->place, "its image cannot be used: %s", error.message);
        wanted.image.width = 0;
    }
    free(path);
    buffer_append(&self->known, &wanted, sizeof wanted);
    return wanted.image;
}

bool map_image(map_images *self, const json_node *owner, map_frame *frame) {
    const json_node *named = json_member(owner, "image");
    if (!named) return false;
    bool xml = named->type == JSON_OBJECT;
    known_image wanted = {named->place.source, xml ? tiled_text(named, "source") : tiled_text(owner, "image"),
                          map_colour(xml ? tiled_text(named, "trans") : tiled_text(owner, "transparentcolor"), 0)};
    image image = *wanted.written ? load(self, named, wanted) : (struct image){0};
    *frame = (map_frame){(uint32_t)image.file, 0, 0, image.width, image.height, 1};
    return image.width > 0;
}

static uint32_t pixels_of(const json_node *node, const char *key, uint32_t fallback, uint32_t most) {
    return (uint32_t)clamp(tiled_number(node, key, fallback), 0, most);
}

/* As in Tiled, the image's own size says how many columns it has, whatever the tileset claims. */
bool map_tile_image(map_images *self, const tiled_tileset *set, uint32_t id, map_frame *frame, bool *alone) {
    const json_node *tile = tiled_tile_of(set, id)->node;
    if (map_image(self, tile, frame)) {
        map_frame whole = *frame;
        frame->left = pixels_of(tile, "x", 0, whole.width);
        frame->top = pixels_of(tile, "y", 0, whole.height);
        frame->width = pixels_of(tile, "width", whole.width, whole.width - frame->left);
        frame->height = pixels_of(tile, "height", whole.height, whole.height - frame->top);
        *alone = frame->width == whole.width && frame->height == whole.height;
        return frame->width > 0 && frame->height > 0;
    }
    if (!map_image(self, set->node, frame)) return false;
    int64_t margin = pixels_of(set->node, "margin", 0, IMAGE_SIDE_MAX);
    int64_t spacing = pixels_of(set->node, "spacing", 0, IMAGE_SIDE_MAX);
    int64_t across = (int64_t)set->plain.size.x + spacing, down = (int64_t)set->plain.size.y + spacing;
    int64_t columns = (frame->width - margin + spacing) / across, rows = (frame->height - margin + spacing) / down;
    if (columns <= 0 || id / columns >= rows) return false;
    *frame = (map_frame){frame->image,
                         (uint32_t)(margin + id % columns * across),
                         (uint32_t)(margin + id / columns * down),
                         (uint32_t)set->plain.size.x,
                         (uint32_t)set->plain.size.y,
                         1};
    *alone = false;
    return true;
}

void map_images_free(map_images *self) {
    buffer_free(&self->known);
    buffer_free(&self->used);
}

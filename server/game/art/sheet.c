#include "server/game/art/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/maths.h"
#include "proto/json/reader.h"

#define JSON_BYTES_MAX (4 << 20)
#define FRAME_MS_MAX 65535
#define DIGITS "0123456789"

/* `number` keeps its value if there is no such member and it is not below 0. */
static bool read_whole(const json_node *object, const char *path, int64_t high, int64_t *number, problems *found) {
    const json_node *node = json_path(object, path);
    if (!node) return *number >= 0 || PROBLEM(found, object->place, "%s is missing", path);
    if (node->type != JSON_NUMBER || !(node->number >= 0 && node->number <= (double)high) ||
        node->number != floor(node->number))
        return PROBLEM(found, node->place, "%s must be a whole number from 0 to %" PRId64 ", to fit the sheet", path,
                       high);
    *number = (int64_t)node->number;
    return true;
}

static const char *text_in(const json_node *object, const char *path) {
    const json_node *node = json_path(object, path);
    return node && node->type == JSON_TEXT ? node->text : "";
}

static bool read_cel(sheet *self, const json_node *frame, problems *found) {
    cel *cel = &self->cels[self->cel_count++];
    *cel = (struct cel){-1, -1, -1, -1, .ms = USUAL_FRAME_MS};
    const json_node *rotated = json_member(frame, "rotated");
    if (rotated && rotated->boolean)
        return PROBLEM(found, rotated->place, "a frame is rotated; export the sheet without that");
    bool good = read_whole(frame, "frame.x", self->image.width, &cel->x, found) &&
                read_whole(frame, "frame.y", self->image.height, &cel->y, found) &&
                read_whole(frame, "frame.w", self->image.width - cel->x, &cel->width, found) &&
                read_whole(frame, "frame.h", self->image.height - cel->y, &cel->height, found) &&
                read_whole(frame, "spriteSourceSize.x", IMAGE_SIDE_MAX, &cel->left, found) &&
                read_whole(frame, "spriteSourceSize.y", IMAGE_SIDE_MAX, &cel->top, found) &&
                read_whole(frame, "duration", FRAME_MS_MAX, &cel->ms, found);
    int64_t width = cel->left + cel->width, height = cel->top + cel->height;
    good = good && read_whole(frame, "sourceSize.w", IMAGE_SIDE_MAX, &width, found) &&
           read_whole(frame, "sourceSize.h", IMAGE_SIDE_MAX, &height, found);
    self->width = most_int(self->width, most_int(width, 1));
    self->height = most_int(self->height, most_int(height, 1));
    return good;
}

static bool read_tag(sheet *self, const json_node *tag, problems *found) {
    int64_t from = -1, to = -1, last = (int64_t)self->cel_count - 1;
    if (!read_whole(tag, "from", last, &from, found) || !read_whole(tag, "to", last, &to, found)) return false;
    const char *direction = text_in(tag, "direction");
    bool reverse = strstr(direction, "reverse") != NULL;
    self->tags[self->tag_count++] = (run){text_in(tag, "name"), (size_t)(reverse ? to : from),
                                          (size_t)(reverse ? from : to), strstr(direction, "pingpong") != NULL};
    return true;
}

/* Aseprite may write the whole path that the image had on the artist's machine, or none. */
static char *find_image(const char *path, const char *written) {
    if (!*written) return mem_format("%.*spng", (int)(strlen(path) - strlen("json")), path);
    char *image = art_find(path, written);
    if (access(image, F_OK) == 0) return image;
    free(image);
    const char *name = written + strlen(written);
    while (name > written && !strchr("/\\", name[-1])) name--;
    return art_find(path, name);
}

/* The frames of a hash are in the order written, which a tool that sorts keys loses. So where their keys differ only in
 * one number, and those count from 0 or 1, the numbers give the order. */
static void order_by_key(sheet *self, const json_node *frames) {
    const char *first = frames->first->key, *second = frames->count > 1 ? frames->first->next->key : NULL;
    if (!first || !second) return;
    size_t start = 0;
    while (first[start] && first[start] == second[start]) start++;
    while (start > 0 && strchr(DIGITS, first[start - 1])) start--;
    const char *tail = first + start + strspn(first + start, DIGITS);
    cel *ordered = arena_alloc(&self->memory, frames->count + 1, sizeof *ordered);
    bool *taken = arena_alloc(&self->memory, frames->count + 1, sizeof *taken);
    const cel *cel = self->cels;
    for (const json_node *frame = frames->first; frame; frame = frame->next) {
        if (strncmp(frame->key, first, start) != 0) return;
        char *end;
        size_t number = strtoul(frame->key + start, &end, 10);
        if (end == frame->key + start || strcmp(end, tail) != 0 || number > frames->count || taken[number]) return;
        taken[number] = true;
        ordered[number] = *cel++;
    }
    if (taken[0] != taken[frames->count]) self->cels = ordered + !taken[0];
}

static bool read_root(sheet *self, const char *path, const json_node *root, manifest *manifest, problems *found) {
    const json_node *frames = json_member(root, "frames"), *tags = json_path(root, "meta.frameTags");
    if (!frames || !frames->first || frames->count > SHEET_CELS_MAX)
        return PROBLEM(found, (place){path}, "it is not a sheet as Aseprite exports it, with 1 to %d \"frames\"",
                       SHEET_CELS_MAX);
    char *image = find_image(path, text_in(root, "meta.image"));
    orr_error error;
    bool good =
        manifest_add_image(manifest, image, &self->image, &error) || PROBLEM(found, (place){path}, "%s", error.message);
    free(image);
    self->cels = arena_alloc(&self->memory, frames->count, sizeof *self->cels);
    self->tags = arena_alloc(&self->memory, tags ? tags->count : 0, sizeof *self->tags);
    for (const json_node *frame = frames->first; good && frame; frame = frame->next)
        good = read_cel(self, frame, found);
    if (good) order_by_key(self, frames);
    for (const json_node *tag = tags ? tags->first : NULL; good && tag; tag = tag->next)
        good = read_tag(self, tag, found);
    return good;
}

bool sheet_read(sheet *self, const char *path, manifest *manifest, orr_error *error) {
    buffer bytes = {0};
    problems found = {0};
    bool read =
        art_read(path, &bytes, error) &&
        (bytes.size <= JSON_BYTES_MAX || FAIL(error, "%s: a sheet's JSON may have %d MiB", path, JSON_BYTES_MAX >> 20));
    const json_node *root = read ? json_parse(bytes.data, bytes.size, path, &self->memory, &found) : NULL;
    if (root && found.count == 0) read_root(self, path, root, manifest, &found);
    buffer_free(&bytes);
    return read && problems_conclude(&found, error);
}

bool sheet_cut(sheet *self, orr_error *error) {
    int64_t columns = self->image.width / self->width, count = columns * (self->image.height / self->height);
    if (count == 0 || count > SHEET_CELS_MAX)
        return FAIL(error,
                    "its %u by %u pixels hold %" PRId64 " frames of %" PRId64 " by %" PRId64 "; there must be 1 to %d",
                    self->image.width, self->image.height, count, self->width, self->height, SHEET_CELS_MAX);
    self->cel_count = (size_t)count;
    self->cels = arena_alloc(&self->memory, self->cel_count, sizeof *self->cels);
    for (int64_t i = 0; i < count; i++)
        self->cels[i] = (cel){i % columns * self->width, i / columns * self->height, self->width, self->height,
                              .ms = USUAL_FRAME_MS};
    return true;
}

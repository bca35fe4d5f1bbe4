#include "server/game/art/art.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "base/maths.h"
#include "base/nearest.h"
#include "host/file.h"
#include "proto/json/nest.h"
#include "server/game/art/sheet.h"
#include "server/game/files/shipped.h"

#define STOCK "stock:"

enum { IDLE, MOVE, ATTACK, HURT, DIE, ANIMATIONS };

/* Each animation's field, and then the other names that artists give its tag. */
static const char *const animation_names[ANIMATIONS][5] = {{"idle", "stand"},
                                                           {"move", "walk", "run", "fly"},
                                                           {"attack", "shoot", "fire"},
                                                           {"hurt", "hit", "damage"},
                                                           {"die", "death", "dead"}};

/* A sprite or a sound that is being loaded. */
typedef struct entry {
    const overrides *given;
    char key[ORR_KEY_SIZE]; /* Such as "sprites.knight". */
    char *path;
} entry;

static const char *field_in(const char *key) {
    return dotted_within(key, "sprites") || dotted_within(key, "sounds") ? strrchr(key, '.') + 1 : "";
}

bool art_key_is_path(const char *key) {
    return strcmp(field_in(key), "file") == 0;
}

bool art_key_is_for_loading(const char *key) {
    static const char *const fields[] = {"file", "frame_width", "frame_height", "tag"};
    bool found = strcmp(key, "game.manifest") == 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++) found |= strcmp(field_in(key), fields[i]) == 0;
    for (size_t i = 0; i < ANIMATIONS; i++) found |= strcmp(field_in(key), animation_names[i][0]) == 0;
    return found;
}

/* All zeros if it is not given. */
static orr_value value_of(const entry *entry, const char *field) {
    char key[2 * ORR_KEY_SIZE];
    snprintf(key, sizeof key, "%s.%s", entry->key, field);
    const override *found = overrides_find(entry->given, key);
    return found ? found->value : (orr_value){0};
}

static bool load_strip(const entry *entry, sheet *sheet, manifest *manifest, orr_error *error) {
    if (!manifest_add_image(manifest, entry->path, &sheet->image, error)) return false;
    int64_t width = value_of(entry, "frame_width").integer, height = value_of(entry, "frame_height").integer, last = 0;
    for (size_t i = 0; i < ANIMATIONS; i++) {
        orr_value frames = value_of(entry, animation_names[i][0]);
        for (size_t end = 0; end < frames.count; end++) last = most_int(last, frames.integers[end]);
    }
    sheet->width = width ? width : sheet->image.width;
    bool needs_rows = last > sheet->image.width / sheet->width && sheet->width <= sheet->image.height;
    sheet->height = height ? height : needs_rows ? sheet->width : sheet->image.height;
    return sheet_cut(sheet, error) || FAIL_AT(error, "%s", entry->path);
}

static const run *find_tag(const sheet *sheet, const char *name) {
    for (size_t i = 0; i < sheet->tag_count; i++)
        if (strcasecmp(sheet->tags[i].name, name) == 0) return &sheet->tags[i];
    return NULL;
}

static bool choose_only(const entry *entry, const sheet *sheet, const char *name, run *only, orr_error *error) {
    const run *tag = find_tag(sheet, name);
    if (tag) *only = *tag;
    nearest search = {.wanted = name};
    for (size_t i = 0; i < sheet->tag_count; i++) nearest_offer(&search, sheet->tags[i].name);
    return tag || FAIL(error, "%s has no tag \"%s\"%s", entry->path, name, search.hint);
}

/* An animation that the sprite lacks is left with no name. */
static bool choose_runs(const entry *entry, const sheet *sheet, run runs[ANIMATIONS], orr_error *error) {
    const char *only = value_of(entry, "tag").text;
    if (only && *only) return choose_only(entry, sheet, only, &runs[IDLE], error);
    bool any = false;
    for (size_t i = 0; i < ANIMATIONS; i++) {
        for (const char *const *name = animation_names[i]; *name && !runs[i].name; name++)
            if (find_tag(sheet, *name)) runs[i] = *find_tag(sheet, *name);
        orr_value frames = value_of(entry, animation_names[i][0]);
        if (frames.count > 0)
            runs[i] = (run){animation_names[i][0], (size_t)frames.integers[0] - 1,
                            (size_t)frames.integers[frames.count - 1] - 1};
        size_t last = runs[i].from > runs[i].to ? runs[i].from : runs[i].to;
        if (last >= sheet->cel_count)
            return FAIL(error, "%s names frame %zu, but %s has %zu of %" PRId64 " by %" PRId64 " pixels", runs[i].name,
                        last + 1, entry->path, sheet->cel_count, sheet->width, sheet->height);
        any |= runs[i].name != NULL;
    }
    if (!any) runs[IDLE] = sheet->tag_count > 0 ? sheet->tags[0] : (run){"", 0, sheet->cel_count - 1};
    if (!runs[IDLE].name) runs[IDLE] = (run){"", runs[MOVE].from, runs[MOVE].from};
    return true;
}

static size_t span_of(const run *run) {
    return run->to > run->from ? run->to - run->from : run->from - run->to;
}

/* The way back shows neither end again. */
static size_t length_of(const run *run) {
    return !run->name ? 0 : run->and_back && span_of(run) > 0 ? 2 * span_of(run) : span_of(run) + 1;
}

static void pack_run(buffer *out, const sheet *sheet, const run *run) {
    pack_array(out, length_of(run) * (sizeof(cel) / sizeof(int64_t)));
    for (size_t i = 0; i < length_of(run); i++) {
        size_t step = i <= span_of(run) ? i : 2 * span_of(run) - i;
        const cel *cel = &sheet->cels[run->to > run->from ? run->from + step : run->from - step];
        const int64_t row[] = {cel->x, cel->y, cel->width, cel->height, cel->left, cel->top, cel->ms};
        for (size_t item = 0; item < COUNT_OF(row); item++) pack_int(out, row[item]);
    }
}

/* `cels` counts those of every sprite so far. */
static bool load_sprite(const entry *entry, manifest *manifest, size_t *cels, pack_list *map, orr_error *error) {
    sheet sheet = {0};
    run runs[ANIMATIONS] = {0};
    bool good = (path_ends_with(entry->path, ".json") ? sheet_read(&sheet, entry->path, manifest, error)
                                                      : load_strip(entry, &sheet, manifest, error)) &&
                choose_runs(entry, &sheet, runs, error);
    for (size_t i = 0; good && i < ANIMATIONS; i++)
        good = (*cels += length_of(&runs[i])) <= SHEET_CELS_MAX ||
               FAIL(error, "a game's animations may have %d frames together", SHEET_CELS_MAX);
    if (good) {
        pack_uint(pack_key(map, "file"), sheet.image.file);
        pack_int(pack_key(map, "width"), sheet.width);
        pack_int(pack_key(map, "height"), sheet.height);
        buffer *out = pack_key(map, "animations");
        pack_array(out, ANIMATIONS);
        for (size_t i = 0; i < ANIMATIONS; i++) pack_run(out, &sheet, &runs[i]);
    }
    arena_free(&sheet.memory);
    return good;
}

static bool load_sound(const entry *entry, manifest *manifest, pack_list *map, orr_error *error) {
    size_t file;
    double seconds;
    if (!manifest_add_sound(manifest, entry->path, &file, &seconds, error)) return false;
    pack_uint(pack_key(map, "file"), file);
    pack_real(pack_key(map, "seconds"), seconds);
    return true;
}

/* `name` gets what a log may keep of it, which is no path of this machine. */
static char *locate(const override *file, const char **name) {
    const char *written = *name = file->value.text, *named_in = place_file(file->place);
    if (strncmp(written, STOCK, strlen(STOCK)) == 0) {
        char *folder = mode_shipped_folder(), *path = mem_format("%s/sounds/%s.wav", folder, written + strlen(STOCK));
        free(folder);
        return path;
    }
    if (!named_in || strchr("/~", written[0])) *name = path_file_name(written);
    return art_find(named_in, written);
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const override *)a)->key, ((const override *)b)->key);
}

static bool load_section(const char *section, size_t limit, const overrides *given, manifest *manifest,
                         overrides *loaded, problems *problems) {
    /* In order, so that the same files give the same manifest however the config lists them. */
    override *files = mem_alloc(given->count, sizeof *files);
    size_t count = 0, cels = 0, known = problems->count;
    for (size_t i = 0; i < given->count && count < limit; i++) /* The config's own check refuses more. */
        if (dotted_within(given->items[i].key, section) && art_key_is_path(given->items[i].key) &&
            *given->items[i].value.text)
            files[count++] = given->items[i];
    qsort(files, count, sizeof *files, by_key);
    pack_list entries = {0}, map = {0};
    for (const override *file = files; file < files + count; file++) {
        const char *name;
        entry entry = {given, .path = locate(file, &name)};
        memcpy(entry.key, file->key, strlen(file->key) - strlen(".file"));
        orr_error error;
        if (strcmp(section, "sprites") == 0 ? load_sprite(&entry, manifest, &cels, &map, &error)
                                            : load_sound(&entry, manifest, &map, &error))
            overrides_put(loaded, file->key, (orr_value){ORR_TEXT, .text = name}, file->place);
        else
            problems_add(problems, file->place, "%s: %s", entry.key, error.message);
        pack_list_as_map(pack_key(&entries, strchr(entry.key, '.') + 1), &map);
        free(entry.path);
    }
    if (count > 0) pack_list_as_map(pack_key(&manifest->keys, section), &entries);
    pack_list_free(&entries);
    pack_list_free(&map);
    free(files);
    return problems->count == known;
}

bool art_load(const overrides *given, manifest *manifest, overrides *loaded, problems *problems) {
    bool good = load_section("sprites", ORR_SPRITES_MAX, given, manifest, loaded, problems);
    return load_section("sounds", ORR_SOUNDS_MAX, given, manifest, loaded, problems) && good;
}

#include "server/game/maps/maps.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/file.h"
#include "proto/json/nest.h"
#include "server/game/art/art.h"
#include "server/game/art/traced.h"
#include "server/game/maps/tiled.h"

#define MAPS_MAX 64

static const char *const load_keys[] = {"map.file", "map.files", "map.solid", "map.scale"};

typedef struct map_list {
    char *paths[MAPS_MAX];
    const char *names[MAPS_MAX];
    place places[MAPS_MAX];
    size_t count;
} map_list;

bool maps_are_mentioned(const overrides *given) {
    for (size_t i = 0; i < given->count; i++)
        if (dotted_within(given->items[i].key, "map") || art_key_is_for_loading(given->items[i].key)) return true;
    return traces_are_in(overrides_find(given, "terrain.shapes"));
}

/* As in a script that was exported from a log, whose maps may be long gone. */
static bool has_its_levels(const overrides *given) {
    const override *levels = overrides_find(given, "map.levels");
    if (!levels || levels->value.count == 0) return false;
    for (size_t i = 0; i < COUNT_OF(load_keys); i++) {
        const override *key = overrides_find(given, load_keys[i]);
        if (key && key->place.source != levels->place.source) return false;
    }
    return true;
}

/* The same, for art. */
static bool has_its_manifest(const overrides *given) {
    const override *manifest = overrides_find(given, "game.manifest");
    bool whole = manifest && *manifest->value.text;
    for (size_t i = 0; whole && i < given->count; i++)
        whole = !art_key_is_for_loading(given->items[i].key) || given->items[i].place.source == manifest->place.source;
    return whole;
}

static const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Returns its name, which is what was written. A path of this machine is cut to the file's name, to keep it from logs.
 * What names no file may be the name of a map that is listed already. */
static const char *list_map(map_list *list, const char *written, place place) {
    bool in_file = place.source && strncmp(place.source, "--", 2) != 0;
    char *expanded = path_expand_home(written), *path = path_beside(in_file ? place.source : NULL, expanded);
    const char *name = !in_file || expanded[0] == '/' ? file_name(written) : written;
    free(expanded);
    for (size_t i = 0; i < list->count; i++) {
        bool by_name = strcmp(list->names[i], written) == 0 && access(path, F_OK) != 0;
        if (!by_name && strcmp(list->paths[i], path) != 0 && !file_same(list->paths[i], path)) continue;
        free(path);
        return list->names[i];
    }
    list->paths[list->count] = path;
    list->places[list->count] = place;
    return list->names[list->count++] = name;
}

static char *compile_file(const char *path, const map_options *options, manifest *manifest, place named_at,
                          problems *found) {
    tiled_map map;
    problems own = {0};
    char *level = tiled_read(&map, path, &own) ? tiled_compile(&map, options, &own) : NULL;
    if (level && !tiled_compile_picture(&map, options, level, manifest, &own)) {
        free(level);
        level = NULL;
    }
    buffer lines = {0};
    problems_write(&own, &lines);
    const char *first = buffer_text(&lines);
    if (!level) problems_add(found, named_at, "%.*s", (int)strcspn(first, "\n"), first);
    buffer_free(&lines);
    problems_free(&own);
    arena_free(&map.memory);
    return level;
}

static bool compile_all(const overrides *given, const map_list *list, char **levels, manifest *manifest,
                        problems *problems) {
    const override *solid = overrides_find(given, "map.solid"), *scale = overrides_find(given, "map.scale");
    map_options options = {.scale = scale ? scale->value.real : 1};
    if (solid) options.solid = (orr_texts){solid->value.texts, solid->value.count};
    bool good = true;
    for (size_t i = 0; i < list->count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(list->names[earlier], list->names[i]) == 0)
                good = PROBLEM(problems, list->places[i], "%s and %s are two maps with one name", list->paths[earlier],
                               list->paths[i]);
        options.name = list->names[i];
        good &= (levels[i] = compile_file(list->paths[i], &options, manifest, list->places[i], problems)) != NULL;
    }
    return good;
}

static bool load_levels(const overrides *given, manifest *manifest, overrides *loaded, problems *problems) {
    if (has_its_levels(given)) return true;
    const override *file = overrides_find(given, "map.file"), *files = overrides_find(given, "map.files");
    map_list list = {0};
    for (size_t i = 0; files && i < files->value.count; i++) list_map(&list, files->value.texts[i], files->place);
    size_t listed = list.count;
    const char *chosen = file && *file->value.text ? list_map(&list, file->value.text, file->place) : "";
    char *levels[MAPS_MAX] = {0};
    bool good = compile_all(given, &list, levels, manifest, problems);
    if (good && list.count > 0) {
        overrides_put(loaded, "map.levels", (orr_value){ORR_TEXTS, list.count, .texts = (void *)levels}, (place){0});
        overrides_put(loaded, "map.files", (orr_value){ORR_TEXTS, listed, .texts = list.names}, (place){0});
        overrides_put(loaded, "map.file", (orr_value){ORR_TEXT, .text = chosen}, (place){0});
    }
    /* Or checking the config would report it a second time. */
    if (!good) overrides_put(loaded, "map.file", (orr_value){ORR_TEXT, .text = ""}, (place){0});
    for (size_t i = 0; i < list.count; i++) {
        free(list.paths[i]);
        free(levels[i]);
    }
    return good;
}

bool maps_load(const overrides *given, overrides *loaded, problems *problems) {
    manifest gathered = {0};
    bool good = load_levels(given, &gathered, loaded, problems);
    if (!has_its_manifest(given)) good &= art_load(given, &gathered, loaded, problems);
    good &= traces_load(given, loaded, problems);
    const blob *made = manifest_finish(&gathered);
    bool used = good && made && !has_its_manifest(given);
    if (used) overrides_put(loaded, "game.manifest", (orr_value){ORR_TEXT, .text = made->hash}, (place){0});
    if (used) overrides_keep(loaded, blob_hold(made), blob_let_go);
    blob_release(made);
    return good;
}

static const char *anchored(const char *written, arena *memory) {
    char *whole = path_absolute(written);
    if (*written && access(whole, F_OK) == 0) written = arena_text(memory, whole, strlen(whole));
    free(whole);
    return written;
}

void maps_anchor(overrides *given) {
    for (override *item = given->items; item && item < given->items + given->count; item++) {
        if (strcmp(item->key, "map.file") == 0 || art_key_is_path(item->key))
            item->value.text = anchored(item->value.text, &given->arena);
        for (size_t i = 0; strcmp(item->key, "map.files") == 0 && i < item->value.count; i++)
            ((const char **)item->value.texts)[i] = anchored(item->value.texts[i], &given->arena);
    }
}

static bool is_among(const char *path, const orr_config *config) {
    orr_value files = orr_config_get(config, "map.files");
    bool found = !*path || strcmp(file_name(path), file_name(orr_config_get(config, "map.file").text)) == 0;
    for (size_t i = 0; i < files.count; i++) found |= strcmp(file_name(path), file_name(files.texts[i])) == 0;
    return found;
}

void maps_take(const orr_config *config, overrides *loaded) {
    static const char *const keys[] = {"map.levels", "map.files", "map.file"};
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, key); i++)
        if (art_key_is_path(key) || strcmp(key, "game.manifest") == 0)
            overrides_put(loaded, key, orr_config_get(config, key), (place){0});
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        overrides_put(loaded, keys[i], orr_config_get(config, keys[i]), (place){0});
}

bool maps_adopt(const overrides *given, const orr_config *config, overrides *loaded) {
    const override *file = overrides_find(given, "map.file"), *files = overrides_find(given, "map.files");
    bool same = !file || is_among(file->value.text, config);
    for (size_t i = 0; files && i < files->value.count; i++) same &= is_among(files->value.texts[i], config);
    for (size_t i = 0; i < given->count; i++) {
        const override *item = &given->items[i];
        const char *logged = art_key_is_path(item->key) ? orr_config_get(config, item->key).text : NULL;
        if (art_key_is_path(item->key)) same &= logged && strcmp(file_name(logged), file_name(item->value.text)) == 0;
    }
    if (same) maps_take(config, loaded);
    if (same && traces_are_in(overrides_find(given, "terrain.shapes")))
        overrides_put(loaded, "terrain.shapes", orr_config_get(config, "terrain.shapes"), (place){0});
    return same;
}

void maps_lay_over(overrides *list, const overrides *loaded) {
    static const char *const off[] = {"ring.count", "asteroids.count", "terrain.pieces", "terrain.floaters"};
    overrides_merge(list, loaded);
    const override *levels = overrides_find(list, "map.levels");
    if (!levels || levels->value.count == 0) return;
    for (size_t i = 0; i < COUNT_OF(off); i++)
        if (!overrides_find(list, off[i])) overrides_put(list, off[i], (orr_value){ORR_INT}, (place){0});
}

bool maps_load_into(overrides *list, problems *problems) {
    overrides loaded = {0};
    bool good = maps_load(list, &loaded, problems);
    if (good) maps_lay_over(list, &loaded);
    const override *hash = overrides_find(&loaded, "game.manifest");
    if (hash) overrides_keep(list, blob_find(hash->value.text), blob_let_go);
    overrides_free(&loaded);
    return good;
}

bool maps_check_command(const orr_command *command, place place, problems *problems) {
    const char *key = command->type == ORR_CMD_SET ? command->set.key : "";
    if (art_key_is_for_loading(key))
        return PROBLEM(problems, place,
                       "%s is used when files are read; change it in the config, and reload or run again", key);
    for (size_t i = 1; i < COUNT_OF(load_keys); i++)
        if (strcmp(key, load_keys[i]) == 0)
            return PROBLEM(problems, place,
                           "%s is used when maps are read; change it in the config, and reload or run again", key);
    return true;
}

char *maps_first_changed(orr_value levels, orr_value before) {
    for (size_t i = 0; i < levels.count; i++) {
        size_t same = 0;
        while (same < before.count && strcmp(before.texts[same], levels.texts[i]) != 0) same++;
        if (same < before.count) continue;
        char *colon;
        int length = (int)strtol(levels.texts[i], &colon, 10);
        return mem_format("%.*s", length, colon + 1);
    }
    return NULL;
}

#include "server/game/maps/maps.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/file.h"
#include "server/game/maps/tiled.h"

#define MAPS_MAX 64

static const char *const load_keys[] = {"map.file", "map.files", "map.solid", "map.scale", NULL};

typedef struct map_list {
    char *paths[MAPS_MAX];
    const char *names[MAPS_MAX];
    place places[MAPS_MAX];
    size_t count;
} map_list;

bool maps_key_is_for_loading(const char *key) {
    return json_key_listed(key, load_keys + 1);
}

/* As in a script that was exported from a log, whose maps may be long gone. */
static bool has_its_levels(const overrides *given) {
    const override *levels = overrides_find(given, "map.levels");
    if (!levels || levels->value.count == 0) return false;
    for (size_t i = 0; load_keys[i]; i++) {
        const override *key = overrides_find(given, load_keys[i]);
        if (key && key->place.source != levels->place.source) return false;
    }
    return true;
}

/* Returns its name, which is what was written. A path of this machine is cut to the file's name, to keep it from logs.
 * What names no file may be the name of a map that is listed already. */
static const char *list_map(map_list *list, const char *written, place place) {
    char *expanded = path_expand_home(written), *path = path_beside(place_file(place), expanded);
    const char *name = !place_file(place) || expanded[0] == '/' ? path_file_name(written) : written;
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

bool maps_compile(const overrides *given, manifest *manifest, overrides *loaded, problems *problems) {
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

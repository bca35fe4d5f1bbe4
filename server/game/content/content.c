#include "server/game/content/content.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/file.h"
#include "proto/json/nest.h"
#include "server/game/art/art.h"
#include "server/game/art/traced.h"
#include "server/game/maps/maps.h"

bool content_is_mentioned(const overrides *given) {
    for (size_t i = 0; i < given->count; i++)
        if (dotted_within(given->items[i].key, "map") || art_key_is_for_loading(given->items[i].key)) return true;
    return traces_are_in(overrides_find(given, "terrain.shapes"));
}

/* As in a script that was exported from a log, whose art may be long gone. */
static bool has_its_manifest(const overrides *given) {
    const override *manifest = overrides_find(given, "game.manifest");
    bool whole = manifest && *manifest->value.text;
    for (size_t i = 0; whole && i < given->count; i++)
        whole = !art_key_is_for_loading(given->items[i].key) || given->items[i].place.source == manifest->place.source;
    return whole;
}

bool content_load(const overrides *given, overrides *loaded, problems *problems) {
    manifest gathered = {0};
    bool good = maps_compile(given, &gathered, loaded, problems);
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

void content_anchor(overrides *given) {
    for (override *item = given->items; item && item < given->items + given->count; item++) {
        if (strcmp(item->key, "map.file") == 0 || art_key_is_path(item->key))
            item->value.text = anchored(item->value.text, &given->arena);
        for (size_t i = 0; strcmp(item->key, "map.files") == 0 && i < item->value.count; i++)
            ((const char **)item->value.texts)[i] = anchored(item->value.texts[i], &given->arena);
        for (size_t i = 0; strcmp(item->key, "terrain.shapes") == 0 && i < item->value.count; i++) {
            char *trace = (char *)item->value.shapes[i].add_terrain.trace;
            const char *whole = anchored(trace, &given->arena);
            if (strlen(whole) < sizeof item->value.shapes[i].add_terrain.trace)
                memmove(trace, whole, strlen(whole) + 1);
        }
    }
}

static bool is_among(const char *path, const orr_config *config) {
    orr_value files = orr_config_get(config, "map.files");
    bool found = !*path || strcmp(path_file_name(path), path_file_name(orr_config_get(config, "map.file").text)) == 0;
    for (size_t i = 0; i < files.count; i++) found |= strcmp(path_file_name(path), path_file_name(files.texts[i])) == 0;
    return found;
}

void content_take(const orr_config *config, overrides *loaded) {
    static const char *const keys[] = {"map.levels", "map.files", "map.file"};
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, key); i++)
        if (art_key_is_path(key) || strcmp(key, "game.manifest") == 0)
            overrides_put(loaded, key, orr_config_get(config, key), (place){0});
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        overrides_put(loaded, keys[i], orr_config_get(config, keys[i]), (place){0});
    traces_take(config, loaded);
}

bool content_adopt(const overrides *given, const orr_config *config, overrides *loaded) {
    const override *file = overrides_find(given, "map.file"), *files = overrides_find(given, "map.files");
    bool same = !file || is_among(file->value.text, config);
    for (size_t i = 0; files && i < files->value.count; i++) same &= is_among(files->value.texts[i], config);
    for (size_t i = 0; i < given->count; i++) {
        const override *item = &given->items[i];
        const char *logged = art_key_is_path(item->key) ? orr_config_get(config, item->key).text : NULL;
        if (art_key_is_path(item->key))
            same &= logged && strcmp(path_file_name(logged), path_file_name(item->value.text)) == 0;
    }
    if (same) content_take(config, loaded);
    return same;
}

void content_lay_over(overrides *list, const overrides *loaded) {
    static const char *const off[] = {"ring.count", "asteroids.count", "terrain.pieces", "terrain.floaters"};
    overrides_merge(list, loaded);
    const override *levels = overrides_find(list, "map.levels");
    if (!levels || levels->value.count == 0) return;
    for (size_t i = 0; i < COUNT_OF(off); i++)
        if (!overrides_find(list, off[i])) overrides_put(list, off[i], (orr_value){ORR_INT}, (place){0});
}

bool content_load_into(overrides *list, problems *problems) {
    overrides loaded = {0};
    bool good = content_load(list, &loaded, problems);
    if (good) content_lay_over(list, &loaded);
    const override *hash = overrides_find(&loaded, "game.manifest");
    if (hash) overrides_keep(list, blob_find(hash->value.text), blob_let_go);
    overrides_free(&loaded);
    return good;
}

bool content_check_command(const orr_command *command, place place, problems *problems) {
    const char *key = command->type == ORR_CMD_SET ? command->set.key : "";
    return !(art_key_is_for_loading(key) || maps_key_is_for_loading(key)) ||
           PROBLEM(problems, place, "%s is used when %s are read; change it in the config, and reload or run again",
                   key, maps_key_is_for_loading(key) ? "maps" : "files");
}

#include "server/daemon/room/replay_files.h"

#include <stdlib.h>

#include "host/file.h"
#include "host/file_folder.h"
#include "proto/json/nest.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/layout.h"
#include "server/daemon/store/store.h"
#include "server/game/art/art.h"
#include "server/game/content/content.h"
#include "server/game/files/restore.h"
#include "server/game/replay/cursor.h"

/* However often a log's art changed, a replay holds no more of it than this. */
#define HELD_BYTES_MAX (4 * (size_t)WIRE_FILES_SIZE_MAX)

typedef struct search {
    char *folders[6];
    size_t folder_count;
    blob_list *manifests, files;
    size_t bytes;
    bool incomplete;
} search;

/* Frees `place`, which may be NULL. */
static void look_in(search *self, char *place, const char *below) {
    if (place) self->folders[self->folder_count++] = mem_format("%s%s", place, below);
    free(place);
}

static const blob *find(const search *self, const char *hash, bool in_part) {
    return self->bytes < HELD_BYTES_MAX ? manifest_restore(hash, (const char *const *)self->folders, in_part) : NULL;
}

/* Takes over the hold on `manifest`, which is NULL if the one with that hash was not found whole. */
static void keep(search *self, const char *hash, const blob *manifest) {
    self->incomplete |= !manifest;
    if (!manifest && !(manifest = find(self, hash, true))) return;
    for (size_t i = 0; i <= manifest->files.count; i++) {
        size_t known = self->files.count;
        if (blob_list_add(&self->files, blob_hold(blob_part(manifest, i))) == known)
            self->bytes += blob_part(manifest, i)->size;
    }
    blob_list_add(self->manifests, manifest);
}

/* Loads the files that a config names as if `source` had named them, or with NULL from the working folder. They count
 * only if they make the very manifest that it names. */
static const blob *load_named(const orr_config *config, const char *source) {
    overrides given = {0}, loaded = {0};
    problems ignored = {0};
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, key); i++)
        if ((art_key_is_for_loading(key) || dotted_within(key, "map")) && strcmp(key, MANIFEST_KEY) != 0 &&
            strcmp(key, "map.levels") != 0)
            overrides_put(&given, key, orr_config_get(config, key), (place){source});
    content_load(&given, &loaded, &ignored);
    const blob *manifest = manifest_of(config);
    overrides_free(&loaded);
    overrides_free(&given);
    problems_free(&ignored);
    return manifest;
}

void replay_files_restore(const replay_log *log, const char *data_folder, blob_list *manifests) {
    orr_value first = orr_config_get(log->header.config, MANIFEST_KEY);
    if (first.type != ORR_TEXT) return;
    search self = {.manifests = manifests};
    char *real_path = realpath(log->path, NULL);
    look_in(&self, path_beside(log->path, LAYOUT_FILES), "");
    look_in(&self, path_beside(real_path, "../../" LAYOUT_FILES), "");
    look_in(&self, data_folder ? mem_text(data_folder) : NULL, "/" LAYOUT_FILES);
    look_in(&self, store_default_folder(&(orr_error){0}), "/" LAYOUT_FILES);
    look_in(&self, file_folder_cache(), "");

    if (*first.text) {
        const blob *manifest = find(&self, first.text, false);
        if (!manifest) manifest = load_named(log->header.config, log->path);
        keep(&self, first.text, manifest ? manifest : load_named(log->header.config, NULL));
    }
    replay_cursor *cursor = replay_cursor_create(log);
    orrlog_tick tick;
    while (replay_cursor_tick(cursor) < log->last_tick && replay_cursor_next(cursor, &tick, &(orr_error){0})) {
        const char *last = NULL; /* No client saw one that was replaced within its tick. */
        for (size_t i = tick.command_count; i-- > 0 && !last;) last = manifest_set_by(&tick.commands[i]);
        if (last && *last) keep(&self, last, find(&self, last, false));
    }
    replay_cursor_destroy(cursor);

    if (self.incomplete)
        logger_warn(
            NULL,
            "%s: its art is missing or damaged, in whole or in part, so shapes stand in. Copy the folder '" LAYOUT_FILES
            "' from its server's data folder to beside the log",
            log->path);
    blob_list_free(&self.files);
    for (size_t i = 0; i < self.folder_count; i++) free(self.folders[i]);
    free(real_path);
}

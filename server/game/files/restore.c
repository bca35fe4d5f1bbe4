#include "server/game/files/restore.h"

#include <stdlib.h>

#include "host/file_folder.h"

const blob *manifest_of(const orr_config *config) {
    orr_value hash = orr_config_get(config, MANIFEST_KEY);
    return hash.type == ORR_TEXT && *hash.text ? blob_find(hash.text) : NULL;
}

const char *manifest_set_by(const orr_command *command) {
    if (command->type != ORR_CMD_SET || strcmp(command->set.key, MANIFEST_KEY) != 0) return NULL;
    return command->set.value.type == ORR_TEXT ? command->set.value.text : NULL;
}

static bool read_checked(const char *hash, const char *const *folders, buffer *bytes) {
    for (; *folders; folders++) {
        char found[WIRE_HASH_SIZE];
        bytes->size = 0;
        if (!file_folder_read(*folders, hash, bytes)) continue;
        blob_hash(bytes->data, bytes->size, found);
        if (strcmp(found, hash) == 0) return true;
    }
    return false;
}

/* Whether it found them all. */
static bool restore_files(const msgpack_object *list, const char *const *folders, blob_list *files) {
    buffer bytes = {0};
    size_t total = 0, found = 0;
    for (size_t i = 0; i < unpack_count(list) && i < WIRE_FILES_MAX && total <= WIRE_FILES_SIZE_MAX; i++) {
        char hash[WIRE_HASH_SIZE];
        wire_read_hash(unpack_item(unpack_item(list, i), 0), hash);
        const blob *file = blob_find(hash);
        if (!file && read_checked(hash, folders, &bytes)) file = blob_create(bytes.data, bytes.size);
        if (!file) continue;
        found += (total += file->size) <= WIRE_FILES_SIZE_MAX;
        blob_list_add(files, file);
    }
    buffer_free(&bytes);
    return found == unpack_count(list);
}

const blob *manifest_restore(const char *hash, const char *const *folders, bool in_part) {
    const blob *manifest = blob_find(hash);
    buffer bytes = {0};
    unpacker unpacker = {0};
    msgpack_object map;
    blob_list files = {0};
    if (!manifest && read_checked(hash, folders, &bytes) &&
        unpack(&unpacker, bytes.data, bytes.size, &map, &(orr_error){0}) &&
        (restore_files(unpack_key(&map, "files"), folders, &files) || in_part))
        manifest = blob_restore_manifest(bytes.data, bytes.size, &files);
    blob_list_free(&files);
    unpacker_free(&unpacker);
    buffer_free(&bytes);
    return manifest;
}

bool manifest_cache(const orr_config *config, orr_error *error) {
    const blob *manifest = manifest_of(config);
    char *folder = manifest ? file_folder_cache() : NULL;
    bool kept = true;
    if (folder) file_folder_trim_cache(folder);
    for (size_t i = 0; folder && kept && i <= manifest->files.count; i++) {
        const blob *file = blob_part(manifest, i);
        kept = file_folder_write(folder, file->hash, (byte_span){file->data, file->size}, error);
    }
    free(folder);
    blob_release(manifest);
    return kept;
}

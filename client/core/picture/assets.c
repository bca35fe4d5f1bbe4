/* Which of the game's files the painter has decoded. The view's revisions are not used, because a picture may be given
 * the views of one client after another. */
#include "client/core/picture/frame.h"

#define HASH_SIZE 65

static uint32_t kind_of(const orrc_file *file) {
    if (!file->data || file->size < 4) return ORRC_NO_MEDIA;
    if (memcmp(file->data, "\x89PNG", 4) == 0) return ORRC_IMAGE;
    return memcmp(file->data, "RIFF", 4) == 0 || memcmp(file->data, "OggS", 4) == 0 ? ORRC_SOUND : ORRC_NO_MEDIA;
}

/* A stamp may show any image, or lack one. */
static void note_change(orrc_picture *picture, const orrc_asset *asset) {
    if (asset->kind == ORRC_IMAGE && asset->ready) picture->stamps.stale = true;
}

void assets_take(orrc_picture *picture, const orrc_view *view) {
    orrc_draw_data *data = &picture->data;
    size_t known = data->asset_count, count = view ? view->file_count : known;
    picture->assets.size = known * sizeof(orrc_asset);
    picture->hashes.size = known * HASH_SIZE;
    for (; known < count; known++) {
        buffer_append(&picture->assets, &(orrc_asset){0}, sizeof(orrc_asset));
        buffer_append(&picture->hashes, (char[HASH_SIZE]){0}, HASH_SIZE);
    }
    orrc_asset *assets = (void *)picture->assets.data;
    bool changed = count != data->asset_count;
    picture->stamps.stale |= count < data->asset_count;
    for (size_t i = 0; i < count; i++) {
        char *hash = (char *)picture->hashes.data + i * HASH_SIZE;
        const orrc_file *file = view ? &view->files[i] : &(orrc_file){0};
        if (view && (assets[i].kind != kind_of(file) || strcmp(hash, file->hash) != 0)) {
            note_change(picture, &assets[i]);
            memcpy(hash, file->hash, HASH_SIZE - 1);
            assets[i] = (orrc_asset){kind_of(file)};
            changed = true;
        }
        assets[i] = (orrc_asset){assets[i].kind, hash, file->data, file->data ? file->size : 0, assets[i].ready};
    }
    data->assets = assets;
    data->asset_count = count;
    data->asset_revision += changed;
}

bool asset_ready(const frame *frame, size_t file, uint32_t kind) {
    const orrc_draw_data *data = &frame->picture->data;
    return file < data->asset_count && data->assets[file].kind == kind && data->assets[file].ready;
}

void orrc_picture_ready(orrc_picture *picture, const char *hash) {
    orrc_asset *assets = (void *)picture->assets.data;
    for (size_t i = 0; i < picture->data.asset_count; i++) {
        if (assets[i].ready || strcmp(assets[i].hash, hash) != 0) continue;
        assets[i].ready = true;
        note_change(picture, &assets[i]);
    }
}

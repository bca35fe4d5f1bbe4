/* Which of the game's files the painter has decoded. */
#include "client/core/picture/frame.h"

bool asset_ready(const frame *frame, size_t file) {
    const buffer *assets = &frame->picture->assets;
    return file < assets->size / sizeof(orrc_asset) && ((const orrc_asset *)(const void *)assets->data)[file].ready;
}

void orrc_picture_ready(orrc_picture *picture, const char *hash) {
    orrc_asset *assets = (void *)picture->assets.data;
    for (size_t i = 0; i < picture->assets.size / sizeof *assets; i++)
        if (strcmp(assets[i].hash, hash) == 0) assets[i].ready = true;
}

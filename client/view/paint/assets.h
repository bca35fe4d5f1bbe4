/* The game's images and sounds, decoded as they come. */
#pragma once

#include "client/view/paint/mixer.h"

/* What could not be decoded is NULL. */
typedef struct asset {
    char *hash;
    SDL_Texture *image, *silhouette;
    Mix_Chunk *sound;
} asset;

/* Starts as {0}. */
typedef struct assets {
    asset *items; /* By the picture's numbers. */
    size_t count;
    uint32_t revision;
} assets;

/* Call when the picture's `asset_revision` is not theirs. Without a mixer it decodes no sound. */
void assets_update(assets *assets, orrc_picture *picture, const orrc_draw_data *drawn, SDL_Renderer *renderer,
                   mixer *mixer);
void assets_play(const assets *assets, const orrc_draw_data *drawn, mixer *mixer);
void assets_free(assets *assets, mixer *mixer);

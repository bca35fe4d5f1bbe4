#include "client/view/paint/assets.h"

#include <SDL_image.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"

/* Only the chunks that make its pixels. libpng would print a warning about most editors' colour profiles. */
static buffer bare_png(const uint8_t *png, size_t size) {
    enum { SIGNATURE = 8, FRAMING = 12, OPTIONAL = 0x20 };
    buffer bare = {0};
    buffer_append(&bare, png, SDL_min(size, SIGNATURE));
    for (size_t at = SIGNATURE, length; at + FRAMING <= size; at += length) {
        uint32_t stated;
        memcpy(&stated, png + at, sizeof stated);
        length = FRAMING + SDL_min(SDL_SwapBE32(stated), size - at - FRAMING);
        if (!(png[at + 4] & OPTIONAL) || memcmp(png + at + 4, "tRNS", 4) == 0) buffer_append(&bare, png + at, length);
    }
    return bare;
}

static void decode_image(asset *asset, const orrc_asset *file, SDL_Renderer *renderer) {
    buffer png = bare_png(file->data, file->size);
    SDL_Surface *read = IMG_LoadTyped_RW(SDL_RWFromConstMem(png.data, (int)png.size), true, "PNG");
    buffer_free(&png);
    SDL_Surface *pixels = read ? SDL_ConvertSurfaceFormat(read, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    SDL_FreeSurface(read);
    if (!pixels) return;
    SDL_SetSurfaceBlendMode(pixels, SDL_BLENDMODE_BLEND);
    asset->image = SDL_CreateTextureFromSurface(renderer, pixels);
    for (int i = 0; i < pixels->w * pixels->h; i++) ((uint32_t *)pixels->pixels)[i] |= 0xffffff;
    asset->silhouette = SDL_CreateTextureFromSurface(renderer, pixels);
    SDL_FreeSurface(pixels);
}

/* Moves it out of `known`, if it is there. */
static asset take_or_decode(assets *known, const orrc_asset *file, SDL_Renderer *renderer, mixer *mixer) {
    asset taken = {0};
    if (file->kind == ORRC_NO_MEDIA) return taken;
    for (size_t i = 0; i < known->count; i++) {
        if (!known->items[i].hash || strcmp(known->items[i].hash, file->hash) != 0) continue;
        taken = known->items[i];
        known->items[i] = (asset){0};
        return taken;
    }
    taken.hash = mem_text(file->hash);
    if (file->kind == ORRC_IMAGE) decode_image(&taken, file, renderer);
    if (file->kind == ORRC_SOUND && mixer) taken.sound = mixer_load(mixer, file->data, file->size);
    return taken;
}

void assets_update(assets *assets, orrc_picture *picture, const orrc_draw_data *drawn, SDL_Renderer *renderer,
                   mixer *mixer) {
    asset *items = mem_alloc(drawn->asset_count, sizeof *items);
    for (size_t i = 0; i < drawn->asset_count; i++) {
        items[i] = take_or_decode(assets, &drawn->assets[i], renderer, mixer);
        if ((items[i].image && items[i].silhouette) || items[i].sound) orrc_picture_ready(picture, items[i].hash);
    }
    assets_free(assets, mixer);
    *assets = (struct assets){items, drawn->asset_count, drawn->asset_revision};
}

void assets_play(const assets *assets, const orrc_draw_data *drawn, mixer *mixer) {
    mixer_loop(mixer, drawn->music.gain > 0 ? assets->items[drawn->music.asset].sound : NULL, drawn->music);
    for (size_t i = 0; i < drawn->voice_count; i++)
        mixer_start(mixer, assets->items[drawn->voices[i].asset].sound, drawn->voices[i]);
}

void assets_free(assets *assets, mixer *mixer) {
    for (size_t i = 0; i < assets->count; i++) {
        asset *asset = &assets->items[i];
        if (asset->image) SDL_DestroyTexture(asset->image);
        if (asset->silhouette) SDL_DestroyTexture(asset->silhouette);
        if (asset->sound) mixer_unload(mixer, asset->sound);
        free(asset->hash);
    }
    free(assets->items);
    *assets = (struct assets){0};
}

#include "client/view/paint/mixer.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "base/memory.h"

#define DEVICE_FRAMES 512

static void feed_device(void *mixer, Uint8 *samples, int size) {
    mixer_render(mixer, (void *)samples, (size_t)size / MIXER_FRAME_BYTES);
}

Mix_Chunk *mixer_load(mixer *mixer, const void *bytes, size_t size) {
    if (!mixer->tried) {
        mixer->tried = true;
        if (mixer->offline) SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
        mixer->open = Mix_OpenAudioDevice(MIXER_RATE, AUDIO_S16SYS, 2, DEVICE_FRAMES, NULL, 0) == 0;
        if (mixer->open && !mixer->offline) Mix_HookMusic(feed_device, mixer);
    }
    Mix_Chunk *sound = mixer->open ? Mix_LoadWAV_RW(SDL_RWFromConstMem(bytes, (int)size), true) : NULL;
    if (!sound || sound->alen >= MIXER_FRAME_BYTES) return sound;
    Mix_FreeChunk(sound);
    return NULL;
}

void mixer_unload(mixer *mixer, Mix_Chunk *sound) {
    SDL_AtomicLock(&mixer->lock);
    for (size_t i = 0; i < MIXER_VOICES; i++)
        if (mixer->voices[i].sound == sound) mixer->voices[i].sound = NULL;
    SDL_AtomicUnlock(&mixer->lock);
    Mix_FreeChunk(sound);
}

void mixer_start(mixer *mixer, const Mix_Chunk *sound, orrc_voice voice) {
    SDL_AtomicLock(&mixer->lock);
    size_t free_one = 1;
    while (free_one < MIXER_VOICES && mixer->voices[free_one].sound) free_one++;
    if (free_one < MIXER_VOICES) mixer->voices[free_one] = (struct playing){sound, voice};
    SDL_AtomicUnlock(&mixer->lock);
}

void mixer_loop(mixer *mixer, const Mix_Chunk *music, orrc_voice voice) {
    SDL_AtomicLock(&mixer->lock);
    struct playing *first = mixer->voices;
    *first = (struct playing){music, voice, first->sound == music ? first->position : 0};
    mixer->level = mixer->muted ? 0 : mixer->percent * mixer->percent / 1e4; /* The ear hears this as even. */
    SDL_AtomicUnlock(&mixer->lock);
}

void mixer_stop_voices(mixer *mixer) {
    assert(mixer->offline);
    for (size_t i = 1; i < MIXER_VOICES; i++) mixer->voices[i].sound = NULL;
}

static void add_frame(struct playing *playing, bool loops, double sum[2]) {
    const int16_t *samples = (const void *)playing->sound->abuf;
    size_t count = playing->sound->alen / MIXER_FRAME_BYTES, at = (size_t)playing->position, next = (at + 1) % count;
    for (size_t side = 0; side < 2; side++)
        sum[side] += lerp(samples[2 * at + side], samples[2 * next + side], playing->position - (double)at) *
                     playing->voice.gain * least(1, 1 + (side ? playing->voice.pan : -playing->voice.pan));
    playing->position += playing->voice.rate;
    if (playing->position < (double)count) return;
    playing->position = 0;
    if (!loops) playing->sound = NULL;
}

void mixer_render(mixer *mixer, int16_t *samples, size_t frames) {
    SDL_AtomicLock(&mixer->lock);
    for (size_t frame = 0; frame < frames; frame++) {
        double sum[2] = {0};
        for (size_t i = 0; i < MIXER_VOICES; i++)
            if (mixer->voices[i].sound) add_frame(&mixer->voices[i], i == 0, sum);
        for (size_t side = 0; side < 2; side++)
            samples[2 * frame + side] = (int16_t)clamp(sum[side] * mixer->level, INT16_MIN, INT16_MAX);
    }
    SDL_AtomicUnlock(&mixer->lock);
}

void mixer_close(mixer *mixer) {
    if (mixer->open) Mix_CloseAudio();
    Mix_Quit();
    mixer->open = false;
}

/* It holds the percentage, and then an m if that is muted. */
static FILE *open_setting(const char *mode) {
    char *folder = SDL_GetPrefPath(NULL, "orrery"), *path = folder ? mem_format("%svolume", folder) : NULL;
    FILE *file = path ? fopen(path, mode) : NULL;
    SDL_free(folder);
    free(path);
    return file;
}

void mixer_recall(mixer *mixer) {
    char line[16], *rest = line;
    FILE *file = open_setting("re");
    if (!file) return;
    long percent = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0;
    fclose(file);
    if (rest == line) return;
    mixer->percent = (int)clamp((double)percent, 0, 100);
    mixer->muted = *rest == 'm';
}

void mixer_remember(const mixer *mixer) {
    FILE *file = open_setting("we");
    if (!file) return;
    fprintf(file, "%d%s\n", mixer->percent, mixer->muted ? "m" : "");
    fclose(file);
}

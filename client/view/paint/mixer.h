/* Plays the picture's voices and its music, on the audio device or into a clip. SDL2_mixer decodes the files and opens
 * the device; the mixing is here, because a clip needs it without a clock, and a voice has a rate. */
#pragma once

#include <SDL.h>
#include <SDL_mixer.h>

#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"

#define MIXER_RATE 48000
#define MIXER_VOICES 32
#define MIXER_FRAME_BYTES (2 * sizeof(int16_t))

/* Starts as {0}, and opens the device for the first sound. Where there is none, it stays silent. */
typedef struct mixer {
    int percent; /* The volume. */
    bool muted;
    bool offline; /* Nothing is heard, and mixer_render takes the samples. */
    bool tried, open;
    SDL_SpinLock lock; /* Of the rest, which the device's thread reads. */
    double level;
    struct playing {
        const Mix_Chunk *sound; /* NULL if it is free. */
        orrc_voice voice;
        double position;    /* In frames. */
    } voices[MIXER_VOICES]; /* The first is the music. */
} mixer;

/* NULL if it cannot be decoded, or there is no device. */
Mix_Chunk *mixer_load(mixer *mixer, const void *bytes, size_t size);
/* Stops it first. */
void mixer_unload(mixer *mixer, Mix_Chunk *sound);
void mixer_start(mixer *mixer, const Mix_Chunk *sound, orrc_voice voice);
/* Call it every frame. The same sound plays on, and NULL is none. */
void mixer_loop(mixer *mixer, const Mix_Chunk *music, orrc_voice voice);
/* All but the music, of one that is offline. */
void mixer_stop_voices(mixer *mixer);
/* Moves on by that many frames, each a left and a right sample. */
void mixer_render(mixer *mixer, int16_t *samples, size_t frames);
/* After its sounds have been unloaded. */
void mixer_close(mixer *mixer);

/* The volume and the mute, kept from one run to the next. */
void mixer_recall(mixer *mixer);
void mixer_remember(const mixer *mixer);

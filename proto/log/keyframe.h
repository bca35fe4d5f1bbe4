/* A whole world at one tick, sharing nothing with it, so that another thread can encode it. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

typedef struct orrlog_keyframe {
    int64_t tick;
    orr_hash hash;
    orr_config *config;
    orr_state *state;
    /* A mode's, which only server/mode/ looks into; empty without one. The source goes in the header alone. */
    buffer mode_source, mode_saved;
} orrlog_keyframe;

/* Appends a mode's bytes; `source` may be NULL. {0} for no mode. */
typedef struct orrlog_mode_saver {
    void (*save)(const void *context, buffer *source, buffer *saved);
    const void *context;
} orrlog_mode_saver;

/* Copies memory and does nothing slower. */
orrlog_keyframe orrlog_keyframe_take(orr_world *world);
/* The same with the mode, and with its source if the keyframe `opens` a log. */
orrlog_keyframe orrlog_keyframe_take_with(orr_world *world, orrlog_mode_saver mode, bool opens);
/* Leaves it {0}, which may be freed again. */
void orrlog_keyframe_free(orrlog_keyframe *keyframe);

/* The body of a keyframe block. Tables and fields go by name, so that either may be added later. */
void orrlog_keyframe_write(buffer *body, const orrlog_keyframe *keyframe);
/* Checks each value; orr_world_restore checks them together. Leaves {0} on failure. */
bool orrlog_keyframe_read(const buffer *body, int64_t tick, orrlog_keyframe *keyframe, orr_error *error);

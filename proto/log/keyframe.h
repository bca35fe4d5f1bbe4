/* A whole world at one tick, sharing nothing with it, so that another thread can encode it. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

typedef struct orrlog_keyframe {
    int64_t tick;
    orr_hash hash;
    orr_config *config;
    orr_state *state;
} orrlog_keyframe;

/* Copies memory and does nothing slower. */
orrlog_keyframe orrlog_keyframe_take(orr_world *world);
/* Leaves it {0}, which may be freed again. */
void orrlog_keyframe_free(orrlog_keyframe *keyframe);

/* The body of a keyframe block. Tables and fields go by name, so that either may be added later. */
void orrlog_keyframe_write(buffer *body, const orrlog_keyframe *keyframe);
/* Checks each value; orr_world_restore checks them together. Leaves {0} on failure. */
bool orrlog_keyframe_read(const buffer *body, int64_t tick, orrlog_keyframe *keyframe, orr_error *error);

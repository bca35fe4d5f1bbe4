/* A whole world at one tick, sharing nothing with it, so that another thread can encode it. */
#pragma once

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

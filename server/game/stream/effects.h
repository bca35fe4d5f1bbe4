/* The events and particle bursts of the last few steps, each encoded once. */
#pragma once

#include "server/game/stream/screen.h"
#include "server/game/stream/visibility.h"

typedef struct effects effects;

/* Who is asking: what they see, and the last step that they have heard of. */
typedef struct effect_filter {
    const viewer *viewer;
    audience audience;
    bool particles;
    uint64_t known_step;
    size_t bytes_max; /* Of events, and again of bursts, that are only for show. */
} effect_filter;

effects *effects_create(void);
void effects_destroy(effects *effects);

/* Keeps the events of the world's last step under the number `step`, which must only rise. */
void effects_capture(effects *effects, const orr_world *world, uint64_t step, bool with_bursts);
/* Adds what the filter has missed up to `step`, with ages counted from `tick`. */
void effects_collect(const effects *effects, const effect_filter *filter, uint64_t step, int64_t tick,
                     pack_list *events, pack_list *bursts);
/* The welcome's description of every event. */
void effects_write_layouts(const effects *effects, buffer *out);

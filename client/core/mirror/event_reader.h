/* A snapshot's events and bursts, decoded by the layouts in the welcome. */
#pragma once

#include "base/memory.h"
#include "client/core/mirror/mirror.h"

/* Starts as {0}. */
typedef struct event_reader {
    struct event_layout *layouts;
    size_t layout_count;
    arena layout_memory, snapshot_memory;
} event_reader;

void event_reader_learn(event_reader *reader, const msgpack_object *layouts);
/* Replaces the state's events and bursts. `state->tick` is the snapshot's. */
bool event_reader_read(event_reader *reader, const msgpack_object *events, const msgpack_object *bursts,
                       mirror_state *state, orr_error *error);
void event_reader_clear(event_reader *reader);

/* What a game puts on this client's screen, from a snapshot's state: labels, banners and a question. */
#pragma once

#include "base/memory.h"
#include "client/core/mirror/mirror.h"

/* Starts as {0}, and owns their text. */
typedef struct label_memory {
    arena labels, banners, question;
} label_memory;

/* Replaces those that `map` holds. */
void labels_read(label_memory *memory, const msgpack_object *map, mirror_state *state);
void labels_clear(label_memory *memory, mirror_state *state);

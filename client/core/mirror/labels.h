/* What a game puts on this client's screen, from a snapshot's state: labels, banners and a question. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "client/core/mirror/mirror.h"

#define BANNERS_MAX 3

/* Starts as {0}, and owns their text. */
typedef struct label_memory {
    arena labels, banners, question;
    buffer keys; /* Of the labels seen so far, in that order, each with its NUL. */
    const char *banner_texts[BANNERS_MAX], *choices[ORR_CHOICES_MAX];
    char death_cause[ORR_NAME_SIZE];
} label_memory;

/* Replaces those that `map` holds. */
void labels_read(label_memory *memory, const msgpack_object *map, mirror_state *state);
/* Also points an empty view at the memory. */
void labels_clear(label_memory *memory, orrc_view *view);

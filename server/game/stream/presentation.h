/* The overview's keys `game`, `art` and `manifest`: a game's words, and how its sprites and sounds are shown and
 * played. */
#pragma once

#include "server/game/stream/delta_table.h"
#include "sim/orrery.h"

/* Starts as {0}. */
typedef struct presentation {
    uint64_t config_edits;      /* The world's, when these were packed. */
    buffer game, art, manifest; /* Each is empty until the game first has something to say in it. */
} presentation;

void presentation_put(presentation *self, delta_table *facts, const orr_config *config, uint64_t config_edits);
void presentation_free(presentation *self);

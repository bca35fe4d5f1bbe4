/* Keeps the room as a whole up to date from overview messages, which hold only what has changed. */
#pragma once

#include "client/core/mirror/mirror.h"

/* Starts as {0}, and owns the lists and the text. */
typedef struct summary {
    orrc_player *players;
    arena roster, walls, unseen, teams, looks, types;
    uint8_t ring_density[WIRE_DENSITY_BINS];
    char reason[ORR_NAME_SIZE], text[ORR_TEXT_SIZE], winner[ORR_NAME_SIZE]; /* Of the result. */
} summary;

bool summary_apply(summary *summary, const msgpack_object *map, mirror_state *state, orr_error *error);
/* Also points a state with an empty view at the summary. */
void summary_clear(summary *summary, mirror_state *state);

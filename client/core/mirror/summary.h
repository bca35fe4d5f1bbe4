/* Keeps a mirror_overview up to date from overview messages, which hold only what has changed. */
#pragma once

#include "client/core/mirror/mirror.h"

/* Starts as {0}, and owns the overview's lists. */
typedef struct summary {
    mirror_player *players;
    size_t count;
    arena walls, unseen, teams, looks, types;
} summary;

bool summary_apply(summary *summary, const msgpack_object *map, mirror_state *state, orr_error *error);
void summary_clear(summary *summary);

/* The slow picture of a whole room: round, ring, roster, scores and minimap. Starts as {0}. */
#pragma once

#include "server/stream/delta_table.h"
#include "sim/orrery.h"

typedef struct overview {
    delta_table facts, roster, scores;
    bool current;            /* Clear it to have the next refresh happen at once. */
    int64_t tick, next_tick; /* Of the last refresh, and the next. */
} overview;

/* How much of an overview one client has. Starts as {0}. */
typedef struct overview_known {
    uint64_t facts, roster, scores;
} overview_known;

/* Reads the world again if it is time to. */
void overview_refresh(overview *overview, const orr_world *world);
/* Appends a frame with what the client lacks, if anything. */
void overview_write(const overview *overview, overview_known *known, buffer *out);
void overview_free(overview *overview);

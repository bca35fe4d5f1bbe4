/* Roids share one speed, so their order never changes: they stay sorted by left edge in the ring's own frame, and a
 * query is moved into that frame instead. */
#pragma once

#include "sim/state/world.h"

/* Sorts in the roids added since last time, drops broken ones, and rebuilds the buckets. Renumbers the slots. */
void ring_index_rebuild(ring_pool *ring, sorter *sorter);
/* Takes a slot out of every answer. */
void ring_index_hide(ring_pool *ring, size_t slot);

/* The slots, each once, of the roids whose squares touch `box` on any lap of the ring. */
size_t ring_query(const ring_pool *ring, orr_box box, uint32_t *slots);

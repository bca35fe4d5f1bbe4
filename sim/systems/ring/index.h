/* Roids share one speed, so their order never changes: they stay sorted by left edge in the ring's own frame, and a
 * query is moved into that frame instead. */
#pragma once

#include "sim/state/world.h"

/* Sorts in the roids added since last time, drops broken ones, and rebuilds the buckets. Renumbers the slots. */
void ring_index_rebuild(ring_pool *ring, sorter *sorter);
void ring_index_free(ring_pool *ring);
/* Takes a slot out of every answer. */
void ring_index_hide(ring_pool *ring, size_t slot);

/* The slots, each once, of the roids whose squares touch a box on any lap of the ring. */
size_t ring_query(const ring_pool *ring, const orr_box *in_world, uint32_t *slots);
void ring_index_validate(const ring_pool *ring);

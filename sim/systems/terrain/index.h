/* A tree of bounding boxes over the terrain. It only ever narrows down which shapes to test. */
#pragma once

#include "sim/state/world.h"

void terrain_index_create(terrain_pool *terrain);
void terrain_index_destroy(terrain_pool *terrain);
/* `shape` is one of the rows. */
void terrain_index_add(terrain_pool *terrain, shape *shape);
void terrain_index_remove(terrain_pool *terrain, const shape *shape);
/* The rows from `first_slot` on have changed slots. */
void terrain_index_note_moves(terrain_pool *terrain, size_t first_slot);

/* Where the shape of this id is, or would go. */
size_t terrain_slot_for(const terrain_pool *terrain, int64_t id);
/* The slots of the shapes whose bounds touch `box`, in no set order. */
size_t terrain_query(const terrain_pool *terrain, orr_box box, uint32_t *slots);
void terrain_index_validate(const terrain_pool *terrain);

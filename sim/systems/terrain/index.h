/* Chipmunk's bounding box tree over the terrain. It only ever narrows down which shapes to test.
 * There is no cpSpace: making one prints to stdout and writes a global, and stepping one is not reproducible. */
#pragma once

#include "sim/state/world.h"

void terrain_index_create(terrain_pool *terrain);
/* Frees the tree, and Chipmunk's copy of every shape still in it. */
void terrain_index_destroy(terrain_pool *terrain);
void terrain_index_add(terrain_pool *terrain, shape *shape);
void terrain_index_remove(terrain_pool *terrain, shape *shape);

/* Where the shape of this id is, or would go. */
size_t terrain_slot_for(const terrain_pool *terrain, int64_t id);
/* The slots of the shapes whose bounds touch `box`, in no set order. */
size_t terrain_query(const terrain_pool *terrain, orr_box box, uint32_t *slots);

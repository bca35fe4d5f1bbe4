/* The pool of chunks that dead ships leave. */
#pragma once

#include "sim/state/world.h"

void debris_create(orr_world *world);
void debris_destroy(orr_world *world);
bool debris_restored(orr_world *world, orr_error *error);

/* These three renumber the slots. */
void debris_scatter(orr_world *world, vec2 place);
void debris_remove(orr_world *world, size_t slot);
/* Removes the chunks that will have expired by `tick`. */
void debris_expire(orr_world *world, int64_t tick);

void debris_move(orr_world *world);

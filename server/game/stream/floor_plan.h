/* The walls of a map, coarse enough for a minimap. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

/* Starts as {0}. */
typedef struct floor_plan {
    buffer boxes; /* Four bytes each: left, top, right and bottom, in 255ths of the world. */
    uint64_t terrain_edits;
} floor_plan;

/* Draws it again if the terrain has changed. */
void floor_plan_refresh(floor_plan *plan, const orr_world *world, const orr_status *status);

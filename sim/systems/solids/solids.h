/* Solid ships and rolling actors, which collide. */
#pragma once

#include "sim/state/world.h"

/* Moves the actors that roll, and changes the moves of the solid ships that bump. */
void solids_collide(orr_world *world);
void solids_destroy(struct solids *self);

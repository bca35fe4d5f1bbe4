/* Compression: loose orbs become roids, in trade for a fresh field of rocks and richer drops. */
#pragma once

#include "sim/state/world.h"

/* `presser` is NULL for a command. */
void compress(orr_world *world, const ship *presser);
/* Compresses for the first living ship that holds the button, if the cooldown is over. */
void compress_if_pressed(orr_world *world);

/* Moves a ship against terrain: swept, so that nothing tunnels at any speed. */
#pragma once

#include "sim/state/world.h"

/* Left between a ship and what it hit, so that rounding cannot put it inside. */
#define CONTACT_GAP (1.0 / 1024)

/* Moves a ship for one tick, bouncing as it goes. */
void terrain_move_ship(orr_world *world, ship *ship);

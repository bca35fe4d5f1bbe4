/* What actors do of their own accord. */
#pragma once

#include "sim/state/world.h"

/* Moves out the blocked ones that this tick's commands left inside terrain. Their grid waits for the move. */
void actors_settle(orr_world *world);
void actors_move_and_fire(orr_world *world);
/* Moves the pickups at rest that a change to the terrain has put out of reach. It must come before actors move. */
void actors_dig_out(orr_world *world);

/* Who is in the world. */
#pragma once

#include "sim/state/world.h"

bool ships_restored(orr_world *world, orr_error *error);
void ships_new_round(orr_world *world);

/* The command names a free id, and there is room. */
void ship_join(orr_world *world, const orr_command *join);
void ship_leave(orr_world *world, ship *leaver);

/* Which id a new ship gets. A game may hold a leaver's id in a timer or a table, so it must not pass to a newcomer. */
#pragma once

#include "sim/state/world.h"

bool ship_ids_restored(const orr_world *world, orr_error *error);
/* The lowest id that no ship has or has had. If there is none, it first forgets those of the ships that have left. */
int64_t ship_ids_unused(orr_world *world);
void ship_ids_retire(orr_world *world, int64_t id);

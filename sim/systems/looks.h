/* The sprites that commands give to single ships, actors, shapes of terrain and zones. `which` is SHIP_LOOKS or one of
 * its fellows. They are state, so that a keyframe has them, but no rule reads them and they are not hashed. */
#pragma once

#include "sim/state/world.h"

/* `name` has been checked. "" takes the sprite away, and a name that is left out changes nothing. */
void look_set(orr_world *world, size_t which, int64_t id, const char *name);
/* As orr_entity has it. */
int64_t look_of(const orr_world *world, size_t which, int64_t id);
/* Forgets those whose entities have gone. */
void looks_sweep(orr_world *world, bool terrain_edited);
void looks_retuned(orr_world *world);
bool looks_restored(orr_world *world, orr_error *error);

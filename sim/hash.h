/* The state hash. It is a sum over entities of a scrambled sum over fields, keyed by name, so storage order and field
 * order do not matter, and a field at its legacy value adds nothing. */
#pragma once

#include "sim/state/world.h"

struct hasher *hasher_create(void);
void hasher_destroy(struct hasher *hasher);
/* That what it remembers, and has not been told is stale, is still right. */
void hasher_validate(const orr_world *world);

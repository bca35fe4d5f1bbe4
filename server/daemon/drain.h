/* Stopping without cutting a round short. While the room set is `draining`, the lobby admits nobody new. */
#pragma once

#include "server/daemon/threads/room_set.h"

/* Closes each room, as a stop would, once it has no players or has shown the results of the round that it was in.
 * Call it a few times a second. Returns whether the server should now stop. */
bool drain_tend(room_set *rooms, double elapsed_s);

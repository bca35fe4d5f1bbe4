/* A `set` of a tunable that only a load can act on, such as a sprite's file. The main thread reads the room's files
 * again, as `create` would, and the value becomes one of the room's own, so that reloads and restarts keep it. */
#pragma once

#include "server/daemon/control/request.h"

/* Whether the request's world command is one. */
bool file_set_is(const request *asked);
/* On the main thread. */
void file_set_start(request *asked);

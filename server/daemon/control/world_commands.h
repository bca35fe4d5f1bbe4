/* A world command from the control socket, on its way into a live room's queue. */
#pragma once

#include "server/daemon/control/request.h"

/* Both are for the main thread. The first fills in the request's `command`. */
bool world_command_read(request *asked);
void world_command_start(request *asked);

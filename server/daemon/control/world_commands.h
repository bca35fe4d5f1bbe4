/* A world command from the control socket, on its way into a live room's queue. */
#pragma once

#include "server/daemon/control/request.h"

/* On the main thread: fills in the request's `command`. */
bool world_command_read(request *asked);
/* On the room's. */
bool world_command_queue(request *asked);
/* The same, for one that has been checked. */
bool world_command_enqueue(request *asked);

/* The few things that game clients may ask of their room. No request becomes a command for any ship but the
 * sender's own. */
#pragma once

#include "server/daemon/room/room.h"

/* The handlers of a room's hub. The second serves for a client that is in no room too. */
void requests_take(void *context, session *client, const wire_request *request);
void requests_end(void *context, session *client, const wire_error *reason);

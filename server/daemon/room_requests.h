/* Whether a hello may open the room that it names. For the main thread. */
#pragma once

#include "server/daemon/threads/room_set.h"

/* Opens the room of the hello, which is not open, or else refuses the client and returns NULL. A name that the ticket
 * gave is `vouched_for`, and is not taken for a slip. */
room_handle *room_requests_open(room_set *rooms, session *client, const arrival *arrived, bool vouched_for);

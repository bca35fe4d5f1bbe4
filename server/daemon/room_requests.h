/* Whether a hello may open the room that it names. For the main thread. */
#pragma once

#include "server/daemon/threads/room_set.h"

/* Who opened each room that a player opened. Starts as {0}. */
typedef struct room_openers {
    struct room_opener *items;
    size_t count, capacity;
} room_openers;

/* Opens the room of the hello, which is not open, or else refuses the client and returns NULL. A name that the ticket
 * gave is `vouched_for`, and is not taken for a slip. */
room_handle *room_requests_open(room_openers *openers, room_set *rooms, session *client, const arrival *arrived,
                                bool vouched_for);
void room_openers_free(room_openers *openers);

/* What game clients ask of a room: to come in, and the few things that they may do there.
 * No request becomes any command but a join, or an input for the sender's own ship. */
#pragma once

#include "server/room/room.h"

/* A client on its way from the lobby to a room. */
typedef struct arrival {
    session_transfer *transfer;
    wire_hello hello;
    char user[ORR_USER_SIZE];
    bool admitted; /* If not, it may only reclaim a ship, and is otherwise told `refusal`. */
    orr_error refusal;
} arrival;

/* The room_job for an arrival. */
void requests_take_arrival(room *self, void *data);
/* The handlers of a room's hub. The second serves for a client that is in no room too. */
void requests_take(void *context, session *client, const wire_request *request);
void requests_end(void *context, session *client, const wire_error *reason);

/* What game clients ask for: which room a hello leads to, and the few things that a client may do there.
 * No request becomes any command but a join, or an input for the sender's own ship. */
#pragma once

#include "server/access/gate.h"
#include "server/control/client.h"

typedef struct lobby {
    room_set *rooms;
    gate *gate;
    const control_clients *subscribers; /* They hear the clients' messages. May be NULL. */
} lobby;

hub_handlers lobby_handlers(lobby *self);
/* Reads the secrets that the settings call for. */
gate *lobby_create_gate(const server_settings *server, orr_error *error);

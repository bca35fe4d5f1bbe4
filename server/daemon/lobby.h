/* Where a game client waits until its hello has been checked, and it is handed to a room. */
#pragma once

#include "server/access/gate.h"
#include "server/room/room_set.h"

typedef struct lobby {
    room_set *rooms;
    gate *gate;
} lobby;

hub_handlers lobby_handlers(lobby *self);
/* Reads the secrets that the settings call for. */
gate *lobby_create_gate(const server_settings *server, orr_error *error);

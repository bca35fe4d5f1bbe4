/* Where a game client waits until its hello has been checked, and it is handed to a room. */
#pragma once

#include "server/daemon/access/bans.h"
#include "server/daemon/access/gate.h"
#include "server/daemon/threads/room_set.h"

typedef struct lobby {
    room_set *rooms;
    gate *gate;
    ban_list bans;
    uint64_t arrivals;
    address_tally wrong_passwords; /* Counted for a minute from the first, and then forgotten together. */
    double wrong_passwords_end_s;
} lobby;

/* It needs its `gate` before any client comes. */
void lobby_init(lobby *self, room_set *rooms);
void lobby_free(lobby *self);
hub_handlers lobby_handlers(lobby *self);
/* Reads the secrets that the settings call for. */
gate *lobby_create_gate(const server_settings *server, orr_error *error);
/* Logs each secret that is given but that nobody is asked for. */
void lobby_warn_of_unused_secrets(const server_settings *server);

/* Where a game client waits until its hello has been checked, and it is handed to a room. */
#pragma once

#include "server/daemon/access/bans.h"
#include "server/daemon/access/gate.h"
#include "server/daemon/access/guesses.h"
#include "server/daemon/ops/agones.h"
#include "server/daemon/room_requests.h"

typedef struct lobby {
    room_set *rooms;
    gate *gate;
    agones *agones; /* NULL outside a fleet. */
    ban_list bans, mutes;
    uint64_t arrivals;
    guesses guesses;
} lobby;

/* It needs its `gate` before any client comes. */
void lobby_init(lobby *self, room_set *rooms);
void lobby_free(lobby *self);
hub_handlers lobby_handlers(lobby *self);

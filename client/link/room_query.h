/* Asking a server for its list of rooms. */
#pragma once

#include "client/link/link.h"
#include "proto/wire/rooms.h"

/* Blocks, for a few seconds at most. On failure `problem` is as in a link_status. */
bool room_query(const link_options *options, wire_rooms *rooms, wire_error *problem);

/* A room that resumed under older rules finishes its round with the code and the config that it had. When the next
 * begins, it takes up today's rules, config and code together. A log has one revision, so a new file begins there. */
#pragma once

#include "server/daemon/live/room_mode.h"
#include "server/daemon/room/room.h"
#include "server/daemon/settings/room_config.h"

/* Tells the operator, if the room's rules are old, which of its `settings` wait for the new ones. */
void upgrade_announce(const room *room, const orr_config *settings);
/* After each step has been logged. Says whether it did, and so changed `config`. */
bool upgrade_if_due(room *room, room_mode *mode, room_config *config);

/* A room that resumed under older rules takes up the newest when a round begins. A log has one revision, so the old
 * file ends there and a new one begins. */
#pragma once

#include "server/daemon/room/room.h"
#include "server/daemon/store/recorder.h"
#include "server/game/match/match.h"

/* Tells the operator, if the room's rules are old, which of its `settings` wait for the new ones. */
void upgrade_announce(const room *room, const orr_config *settings);
/* After each step has been logged. */
void upgrade_if_due(room *room, const match *match, recorder *recorder, const orr_config *settings);

/* What stands between a player's keyboard and the `speak` command: game.chat, mutes, and limits on length and rate. */
#pragma once

#include "server/daemon/room/room.h"

/* Queues the line for the next step. The error is in words for the player. */
bool chat_accept(room_client *person, const wire_speech *speech, orr_error *error);

/* The admin commands that act on people. Each begins on the main thread, and goes on in the rooms that it concerns. */
#pragma once

#include "server/daemon/control/request.h"

bool moderation_kick(request *asked);
bool moderation_message(request *asked);
bool moderation_ban(request *asked);
bool moderation_unban(request *asked);
bool moderation_list_bans(request *asked);
/* For a room that has just opened. A crash may have brought back ships that a ban had removed. */
void moderation_apply_bans(const ban_list *bans, room_handle *opened);

bool moderation_mute(request *asked);
bool moderation_unmute(request *asked);
bool moderation_list_mutes(request *asked);
/* Each room has a copy of the list. */
void moderation_send_mutes(const ban_list *mutes, room_handle *room);

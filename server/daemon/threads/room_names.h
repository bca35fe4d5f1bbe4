/* Which room a name that somebody typed means, and which names no player may open. For the main thread. */
#pragma once

#include "server/daemon/threads/room_set.h"

/* Gives a name the case of the open room that it names, or else of the config's entry that it is based on. */
void rooms_respell(const room_set *rooms, char name[ORR_NAME_SIZE]);
/* For a room that the operator closes, which its players would otherwise open again at once. */
void rooms_keep_shut(room_set *rooms, const char *name);
/* Of a room that is not open. One that is damaged stays shut until the operator opens it, and so does one that
 * the config lists, with its copies. */
bool rooms_kept_shut(const room_set *rooms, const char *name);

/* Finding a game: which room a typed name means, which no player may open, which the public is told of, and which of a
 * room's copies a client is sent to. For the main thread. */
#pragma once

#include "proto/wire/rooms.h"
#include "server/daemon/threads/room_set.h"

/* Gives a name the case of the open room that it names, or else of the config's entry that it is based on. */
void rooms_respell(const room_set *rooms, char name[ORR_NAME_SIZE]);
/* For a room that the operator closes, which its players would otherwise open again at once. */
void rooms_keep_shut(room_set *rooms, const char *name);
/* Of a room that is not open. One that is damaged stays shut until the operator opens it, and so does one that
 * the config lists, with its copies. */
bool rooms_kept_shut(const room_set *rooms, const char *name);

/* Whether anybody who asks is told of the listed rooms. */
bool directory_is_public(const server_settings *server);
/* `trusted` is for a client that has shown a password or a ticket. */
wire_rooms directory_list(const room_set *rooms, bool trusted);
/* Replaces the name of a room that has copies with that of the best one for a newcomer, which may have yet to open. */
void directory_choose_copy(const room_set *rooms, bool spectate, char name[WIRE_ROOM_SIZE]);
/* How many players the server can take, counting the copies that have yet to open. */
size_t directory_capacity(const room_set *rooms);
/* How many it has, counting those who are away, joining, or on their way to a room. */
size_t directory_people(const room_set *rooms);

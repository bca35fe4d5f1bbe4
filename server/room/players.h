/* How people get ships in a live room, keep them through a dropped connection or a restart, and lose them. */
#pragma once

#include "server/room/match.h"

/* The welcome, or `room_full`, follows the next step. */
void players_join(match *self, session *client, const wire_hello *hello, const char *user);
/* False if the hello's token holds no ship here. */
bool players_reclaim(match *self, session *client, const wire_hello *hello);
/* In a resumed world, every ship with a seat waits for its player. */
void players_await(match *self);

/* The member's connection is gone. Its ship stops thrusting and firing, and waits. */
void players_disconnect(match *self, member *player);
/* Removes the ships of those who have now been away for longer than `grace_s`. */
void players_expire(match *self, double elapsed_s, double grace_s);
/* Removes a player and its ship now, telling it `reason`. */
void players_dismiss(match *self, member *player, const wire_error *reason);
/* A command has removed this ship, which may have been a player's. */
void players_ship_removed(match *self, int64_t ship);

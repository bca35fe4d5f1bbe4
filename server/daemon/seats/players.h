/* How people get ships in a live room, keep them through a dropped connection or a restart, and lose them. */
#pragma once

#include "server/daemon/access/seats.h"
#include "server/daemon/room/room.h"
#include "server/game/match/command_queue.h"

typedef struct players {
    room *room;
    command_queue *queue;
    seats *seats;
} players;

void players_init(players *self, room *owner, command_queue *queue, seats *seats);
/* In a resumed world, every ship with a seat then waits for its player, and every ship with no owner leaves.
 * Seats that an earlier release saved list no directed ships, so with `unlisted` any ship without a seat is one. */
void players_resume(players *self, bool unlisted);
/* After every step and before it is logged: saves who owns which ship. */
void players_save(players *self, const match *stepped);
bool players_own_join(const queued_command *item);
/* Queues such a join from before a crash. Its player has gone, so the ship leaves again. */
void players_restore_join(players *self, queued_command item);
/* Their inputs. */
command_source players_source(players *self);

/* `client` is NULL for one who is away. */
room_client *players_add(players *self, client_role role, session *client, const char *name, const char *user);
/* The welcome, or `room_full`, follows the next step. */
void players_queue_join(players *self, room_client *player, queued_command join);
/* Or tells the client why the token's ship was taken away. False if the token means nothing here. */
bool players_reclaim(players *self, session *client, const wire_hello *hello);
/* Gives a player's ship to another connection, with a new token. */
void players_take_over(players *self, room_client *player, session *client, const wire_hello *hello);
/* After its `address` or `seat_tally` has changed. */
void players_note_origin(players *self, const room_client *player);
/* The player's connection is gone. Its ship stops thrusting and firing, and waits. */
void players_disconnect(players *self, room_client *player);
/* Removes the ships of those who have now been away for longer than `grace_s`. */
void players_expire(players *self, double elapsed_s, double grace_s);
/* Removes a player and its ship now, telling it `reason`. */
void players_dismiss(players *self, room_client *player, const wire_error *reason);
/* Whether the ship gives way to a newcomer: it waits for a player who never flew it, or who has left another since. */
bool players_is_unused(const room_client *player);
/* Of ship.capacity. Bots and unused ships take none. */
size_t players_places_taken(const players *self);
bool players_fill_room(const players *self);

/* Reasons to give a client. */
wire_error players_no_room(const players *self);
wire_error players_joined_again(void);

/* How a client that the lobby has passed comes into a room, and how anybody is put out of one. */
#pragma once

#include "server/daemon/live/live.h"
#include "server/daemon/ops/reservations.h"

/* A client on its way from the lobby to a room. */
typedef struct arrival {
    session_transfer *transfer;
    wire_hello hello;
    char user[ORR_USER_SIZE];
    int64_t team;
    bool sees_all;   /* A spectator from whom the game hides nothing. */
    uint64_t number; /* Counts up over all rooms. */
    bool admitted;   /* If not, it may only reclaim a ship, and is otherwise told `refusal`. */
    wire_error refusal;
    place_kind place; /* In a fleet, for a new ship. With none, it may have only a ship that is already its own. */
} arrival;

/* The room_job for an arrival. */
void admission_take_arrival(room *self, void *data);
/* Whether a player who came now would be late, and so watch or be refused. */
bool admission_is_closed(const players *seated);
/* After every step: gives ships to those who have been watching, if the room is open again. */
void admission_seat_latecomers(live_room *self);
/* The room_job for a user_seat in another room, which ends that user's earlier ones. */
void admission_unseat_user(room *self, void *data);
/* Removes a client and any ship of theirs. With a `reason`, that also ends the session. */
void admission_remove(room_client *person, const wire_error *reason);

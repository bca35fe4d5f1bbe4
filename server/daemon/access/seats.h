/* One room's reclaim tokens. A token is a keyed hash of a seat, which is made anew at every join: it outlives a
 * restart, and is worthless against a later owner of the same ship id.
 *
 * The ships that a directing program joined are listed too. So a resumed ship that is in neither list has no owner. */
#pragma once

#include "host/ip.h"
#include "proto/wire/message.h"
#include "server/daemon/store/recorder.h"

#define SEAT_TOKEN_SIZE 65

typedef struct seats seats;

/* Where a seat's player last came from, so that bans and limits still find a waiting ship after a restart. */
typedef struct seat_origin {
    ip_address address;
    bool counted; /* Towards server.address_seats_max. */
} seat_origin;

/* `saved` is from resume_room, or NULL; seats that `world` does not bear out are dropped. `secret` is store_secret's,
 * or NULL for a random one. `recorder` may be NULL; the seats do not own it. */
seats *seats_create(const uint8_t *secret, const char *room, recorder *recorder, const char *saved,
                    const orr_world *world);
void seats_destroy(seats *seats);

/* Seats a player whose join is applied by the step from `tick`. Any earlier token for that ship dies. */
void seats_issue(seats *seats, int64_t ship, int64_t tick, char token[SEAT_TOKEN_SIZE]);
/* The ship that `token` reclaims, or 0. A token stays good until its seat is released. */
int64_t seats_claim(const seats *seats, const char *token);
bool seats_held(const seats *seats, int64_t ship);
seat_origin seats_origin(const seats *seats, int64_t ship);
void seats_set_origin(seats *seats, int64_t ship, seat_origin origin);
/* On every leave event, whoever caused it. Harmless for a ship with no seat. */
void seats_release(seats *seats, int64_t ship);
/* Call before the release, for a player who may not hear why it comes. The last few reasons are kept, in memory. */
void seats_keep_reason(seats *seats, int64_t ship, const wire_error *reason);
/* Gives, once, the reason that was kept for the seat of a dead token. */
bool seats_take_reason(seats *seats, const char *token, wire_error *reason);

/* Lists a ship that no player joined, in the step from `tick`. */
void seats_add_directed(seats *seats, const orr_entity *ship, int64_t tick);
void seats_remove_directed(seats *seats, int64_t ship);
bool seats_is_directed(const seats *seats, int64_t ship);
size_t seats_directed_count(const seats *seats);

/* Every tick, before recorder_step. Costs nothing unless a seat changed. */
void seats_save(seats *seats);

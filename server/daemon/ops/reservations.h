/* The places that allocations have promised, and who has come for them. No I/O and no clock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A player at the door. */
typedef struct claimant {
    uint64_t ticket; /* A hash of it, or 0 for none. */
    double issued_s; /* When the ticket was signed, on the ledger's clock. Without one, now. */
    bool returning;  /* It is known to have been here before. */
} claimant;

typedef enum place_kind {
    PLACE_OWN,
    PLACE_SPARE, /* As far as we know. An allocation that we have yet to hear of may have been given it. */
    PLACE_NONE
} place_kind;

/* Starts as {.last_s = …}. */
typedef struct reservations {
    double last_s;  /* How long a place is held. */
    double *made_s; /* Of those that nobody has taken, lapsed ones included, in no order. */
    size_t count, capacity;
    struct claim *claims;
    size_t claim_count, claim_capacity;
} reservations;

/* The counter has risen by this many. */
void reservations_add(reservations *self, int64_t places, double now_s);
int64_t reservations_held(const reservations *self, double now_s);
/* Ends the player's reservation, if they have one in force. `vacant` is how many places have no player in them. */
place_kind reservations_claim(reservations *self, claimant player, int64_t vacant, double now_s);
void reservations_free(reservations *self);

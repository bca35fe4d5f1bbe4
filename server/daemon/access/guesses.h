/* Limits how fast passwords can be tried. For the main thread. */
#pragma once

#include "server/daemon/net/address_tally.h"

/* Wrong ones are counted for a minute from the first, and then forgotten together. */
typedef struct guesses {
    address_tally wrong, right;
    int64_t wrong_count, right_count;
    double minute_ends_s;
} guesses;

#define GUESSES_NONE ((guesses){.wrong = ADDRESS_TALLY_EMPTY, .right = ADDRESS_TALLY_EMPTY})

/* For how many seconds the address may try no password; 0 if it may. `most` is for one address, or 0 for no limit. */
double guesses_wait_s(guesses *self, ip_address address, int64_t most, double now_s);
void guesses_count(guesses *self, ip_address address, bool right);
void guesses_free(guesses *self);

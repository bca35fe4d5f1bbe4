#include "server/daemon/access/guesses.h"

#include <math.h>

#define MINUTE_S 60
/* Addresses are cheap, so all of them together get only as many guesses as this many do. Those that have given the
 * right password before are spared that, or a guesser could lock the players out. */
#define ADDRESSES_WORTH 20
#define RIGHT_ADDRESSES_MAX 65536

double guesses_wait_s(guesses *self, ip_address address, int64_t most, double now_s) {
    if (now_s >= self->minute_ends_s) {
        address_tally_clear(&self->wrong);
        self->wrong_count = 0;
        self->minute_ends_s = now_s + MINUTE_S;
    }
    bool spent = address_tally_add(&self->wrong, address, 0) >= most ||
                 (self->wrong_count >= most * ADDRESSES_WORTH && address_tally_add(&self->right, address, 0) == 0);
    return most > 0 && spent ? ceil(self->minute_ends_s - now_s) : 0;
}

void guesses_count(guesses *self, ip_address address, bool right) {
    if (self->right_count == RIGHT_ADDRESSES_MAX) {
        address_tally_clear(&self->right);
        self->right_count = 0;
    }
    if (right) {
        self->right_count += address_tally_add(&self->right, address, 1) == 1;
    } else {
        address_tally_add(&self->wrong, address, 1);
        self->wrong_count++;
    }
}

void guesses_free(guesses *self) {
    address_tally_clear(&self->wrong);
    address_tally_clear(&self->right);
}

/* An allocation only raises a counter, so a reservation has no name on it, just the time at which we saw it. But a
 * matchmaker signs a ticket as it allocates, so a player's own reservation is the one nearest to the ticket's time.
 *
 * - A no-show's place therefore lapses on time, however many others come after.
 * - A player whose own has lapsed, or whose ticket has been here before, gets only a place that nobody is promised.
 * - A player can be quicker than the news of their allocation. So a new reservation first goes to anybody who has just
 *   come and found none near their time, and whichever they took for want of it is held again. */
#include "server/daemon/ops/reservations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* How far the sidecar's news may trail an allocation, with room for clocks that differ. */
#define NEAR_S 5.0
/* Of each list. It is more than a server has places for, and the oldest makes way. */
#define ENTRIES_MAX 8192
#define NONE SIZE_MAX

struct claim {
    claimant player;
    double came_s;
    double made_s; /* Of the reservation that it took, or -INFINITY. */
};

static bool is_held(const reservations *self, size_t index, double now_s) {
    return now_s < self->made_s[index] + self->last_s;
}

static bool is_near(double made_s, claimant player) {
    return fabs(made_s - player.issued_s) <= NEAR_S;
}

/* Among those still held at `held_at_s`. */
static size_t nearest(const reservations *self, double to_s, double held_at_s) {
    size_t best = NONE;
    for (size_t i = 0; i < self->count; i++)
        if (is_held(self, i, held_at_s) &&
            (best == NONE || fabs(self->made_s[i] - to_s) < fabs(self->made_s[best] - to_s)))
            best = i;
    return best;
}

static double take(reservations *self, size_t index) {
    if (index == NONE) return -INFINITY;
    double made_s = self->made_s[index];
    self->made_s[index] = self->made_s[--self->count];
    return made_s;
}

static void hold(reservations *self, double made_s) {
    if (self->count == ENTRIES_MAX) take(self, nearest(self, 0, -INFINITY));
    self->made_s = mem_grow(self->made_s, &self->capacity, self->count + 1, sizeof *self->made_s);
    self->made_s[self->count++] = made_s;
}

void reservations_add(reservations *self, int64_t places, double now_s) {
    for (size_t i = self->claim_count; places > 0 && i-- > 0 && self->claims[i].came_s >= now_s - NEAR_S;) {
        struct claim *early = &self->claims[i];
        if (is_near(early->made_s, early->player) || early->made_s >= early->came_s) continue;
        if (isfinite(early->made_s)) hold(self, early->made_s);
        early->made_s = now_s;
        places--;
    }
    for (int64_t i = 0; i < places && i < ENTRIES_MAX; i++) hold(self, now_s);
}

int64_t reservations_held(const reservations *self, double now_s) {
    int64_t held = 0;
    for (size_t i = 0; i < self->count; i++) held += is_held(self, i, now_s);
    return held;
}

static void remember(reservations *self, struct claim claim) {
    if (self->claim_count == ENTRIES_MAX)
        memmove(self->claims, self->claims + 1, --self->claim_count * sizeof *self->claims);
    self->claims = mem_grow(self->claims, &self->claim_capacity, self->claim_count + 1, sizeof *self->claims);
    self->claims[self->claim_count++] = claim;
}

place_kind reservations_claim(reservations *self, claimant player, int64_t vacant, double now_s) {
    int64_t held = reservations_held(self, now_s);
    place_kind left_over = held == 0 || vacant > held ? PLACE_SPARE : PLACE_NONE;
    if (player.returning) return left_over;
    for (size_t i = 0; player.ticket && i < self->claim_count; i++)
        if (self->claims[i].player.ticket == player.ticket) return left_over;

    size_t own = nearest(self, player.issued_s, -INFINITY);
    bool late = player.ticket && own != NONE && !is_held(self, own, now_s) && is_near(self->made_s[own], player);
    if (late && left_over == PLACE_NONE) return PLACE_NONE;
    remember(self, (struct claim){player, now_s, take(self, late ? own : nearest(self, player.issued_s, now_s))});
    return late ? PLACE_SPARE : PLACE_OWN;
}

void reservations_free(reservations *self) {
    free(self->made_s);
    free(self->claims);
}

/* Numbered receipts go into the stream, and the client returns each when it gets there.
 *
 * While they come back about as fast as they ever have, nothing is queued on the way and nothing is held back, however
 * sudden the burst. Once one is late, the bytes that the client has yet to take are kept within a window, which is what
 * it took in about the last LAG_MS. A queue of that size drains in LAG_MS at the link's own rate, whatever that is. The
 * window follows the link both ways, since a link with room to spare takes a whole window in every round trip.
 *
 * A snapshot is never held back unless a receipt is out, so one that is larger than the window still goes. But on a
 * link that has lately been slow, one snapshot could take seconds, so it is rationed to what is left of the window. */
#include "server/daemon/net/pacer.h"

#include <assert.h>
#include <math.h>

#define LAG_MS 1000
/* Over the least round trip, for jitter and for a client that reads once a frame. */
#define LATE_MS 150
/* Each costs us a read. A client that is behind gets more, since it can be sent more only as they return. */
#define INTERVAL_MS 500
#define RECEIPTS_A_WINDOW_BEHIND 8
#define WINDOW_BYTES_MIN 512
/* A receipt this late is more than jitter. A slow link keeps up while little happens, so it is remembered a while. */
#define SLOW_MS 500
#define SLOW_LASTS_MS 60000

static struct pacer_receipt *receipt_of(pacer *self, uint32_t number) {
    return &self->receipts[number % PACER_RECEIPTS_MAX];
}

bool pacer_allows(const pacer *self, uint64_t now_ms) {
    if (!self->answers || self->asked == self->returned) return true;
    if (!self->behind && now_ms < self->late_at_ms) return true;
    return self->sent_bytes - self->taken_bytes < self->window_bytes;
}

size_t pacer_ration_bytes(const pacer *self, uint64_t now_ms) {
    if (now_ms >= self->slow_until_ms) return SIZE_MAX;
    uint64_t untaken_bytes = self->sent_bytes - self->taken_bytes;
    return untaken_bytes < self->window_bytes ? (size_t)(self->window_bytes - untaken_bytes) : 0;
}

static void expect_oldest(pacer *self) {
    self->late_at_ms = receipt_of(self, self->returned + 1)->sent_ms + self->round_trip_min_ms + LATE_MS;
}

uint32_t pacer_ask(pacer *self, uint64_t now_ms) {
    if (self->asked - self->returned == PACER_RECEIPTS_MAX) return 0;
    *receipt_of(self, ++self->asked) = (struct pacer_receipt){self->sent_bytes, now_ms};
    expect_oldest(self);
    self->ask_at_ms = now_ms + INTERVAL_MS;
    self->ask_at_bytes = self->sent_bytes + self->window_bytes / (self->behind ? RECEIPTS_A_WINDOW_BEHIND : 1);
    return self->asked;
}

bool pacer_due(const pacer *self, uint64_t now_ms) {
    return self->answers && (now_ms >= self->ask_at_ms || self->sent_bytes >= self->ask_at_bytes);
}

bool pacer_take(pacer *self, int64_t receipt, uint64_t now_ms) {
    if (receipt <= self->returned || receipt > self->asked) return false;
    const struct pacer_receipt *taken = receipt_of(self, (uint32_t)receipt);
    assert(taken->sent_bytes >= self->taken_bytes);
    if (now_ms < taken->sent_ms) now_ms = taken->sent_ms; /* Another loop asked, and ours has yet to read the clock. */
    uint64_t round_trip_ms = now_ms - taken->sent_ms;
    if (self->returned == 0 || round_trip_ms < self->round_trip_min_ms)
        self->round_trip_min_ms = round_trip_ms < LAG_MS / 2 ? round_trip_ms : LAG_MS / 2;
    self->behind = round_trip_ms > self->round_trip_min_ms + LATE_MS;
    if (round_trip_ms > self->round_trip_min_ms + SLOW_MS) self->slow_until_ms = now_ms + SLOW_LASTS_MS;

    /* New bytes are taken to have come evenly since the last receipt, so those fade a little too. */
    double elapsed = fmax((double)now_ms - (double)self->returned_ms, 0) / LAG_MS, kept = exp(-elapsed);
    double fresh = (double)(taken->sent_bytes - self->taken_bytes) * (elapsed > 0 ? (1 - kept) / elapsed : 1);
    self->window_bytes = (uint64_t)fmax((double)self->window_bytes * kept + fresh, WINDOW_BYTES_MIN);

    self->answers = true;
    self->returned = (uint32_t)receipt;
    self->returned_ms = now_ms;
    self->taken_bytes = taken->sent_bytes;
    if (self->returned < self->asked) expect_oldest(self);
    return true;
}

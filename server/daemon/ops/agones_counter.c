/* The counter has two writers. An allocation adds one, which reserves a place, and nothing in Agones ever takes that
 * back. So whatever the count has gained since we last knew it is so many reservations. Each ends when a player arrives
 * or its time is up, and we then correct the count by a difference: setting it would erase an allocation made
 * meanwhile.
 *
 * Reads and changes take turns, so that a read never has to guess whether it includes a change. The counter's own route
 * is read, since /gameserver lacks the changes that the sidecar has yet to send on. The players are counted as a read
 * begins: one who had come by then was allocated before it, and so is never counted twice. */
#include "server/daemon/ops/agones_counter.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "host/clock.h"

#define PATH "/v1beta1/counters/" AGONES_COUNTER
/* A 500 is a refusal, which asking again soon would not mend. */
#define REFUSAL_LASTS_S 30
/* More than any server has places for, so that a wild count cannot take our memory. */
#define RESERVATIONS_MAX 65536

agones_counter agones_counter_create(const struct sockaddr_in *sidecar, double reservation_s) {
    return (agones_counter){
        .read = {sidecar, "GET", PATH}, .change = {sidecar, "PATCH", PATH}, .reservation_s = reservation_s};
}

void agones_counter_free(agones_counter *self) {
    fetch_free(&self->read.fetch);
    fetch_free(&self->change.fetch);
    free(self->reservations);
}

static void update_reservations(agones_counter *self, int64_t count) {
    double now_s = clock_now_s();
    for (int64_t i = self->count; i < count && self->reservation_count < RESERVATIONS_MAX; i++) {
        self->reservations = mem_grow(self->reservations, &self->reservation_capacity, self->reservation_count + 1,
                                      sizeof *self->reservations);
        self->reservations[self->reservation_count++] = now_s + self->reservation_s;
    }
    self->count = count;

    size_t ended = (size_t)least_int(self->sampled.arrivals - self->arrivals, (int64_t)self->reservation_count);
    self->arrivals = self->sampled.arrivals;
    while (ended < self->reservation_count && self->reservations[ended] <= now_s) ended++;
    if (ended == 0) return;
    self->reservation_count -= ended;
    memmove(self->reservations, self->reservations + ended, self->reservation_count * sizeof *self->reservations);
}

static void begin_change(agones_counter *self, const char *key, int64_t value, int64_t difference) {
    snprintf(self->asked, sizeof self->asked, "{\"%s\":\"%" PRId64 "\"}", key, value);
    if (strcmp(self->asked, self->refused) == 0 && clock_now_s() < self->refused_s + REFUSAL_LASTS_S) return;
    self->difference = difference;
    self->change.due_s = 0;
    agones_call_begin(&self->change, self->asked);
}

static void take_reading(agones_counter *self) {
    arena memory = {0};
    const json_node *counter = agones_call_answer(&self->read, &memory);
    int64_t count = most_int(0, strtoll(agones_text(counter, "count"), NULL, 10));
    int64_t capacity = strtoll(agones_text(counter, "capacity"), NULL, 10);
    arena_free(&memory);
    if (!counter) return;
    update_reservations(self, count);
    if (capacity != self->sampled.capacity) begin_change(self, "capacity", self->sampled.capacity, 0);
    int64_t wanted = least_int(self->sampled.players + (int64_t)self->reservation_count, most_int(0, capacity));
    if (wanted != count && self->change.fetch.state == FETCH_IDLE)
        begin_change(self, "countDiff", wanted - count, wanted - count);
}

/* A change that got no answer may have been made. If it was, the next read finds places to give back later. */
static void take_outcome(agones_counter *self, int status) {
    if (status == 200) self->count += self->difference;
    if (status == 500) {
        memcpy(self->refused, self->asked, sizeof self->refused);
        self->refused_s = clock_now_s();
    }
    if (status == 200 && self->difference != 0) self->refused[0] = '\0';
}

void agones_counter_keep(agones_counter *self, agones_places now) {
    take_outcome(self, agones_call_collect(&self->change));
    if (agones_call_collect(&self->read) == 200) take_reading(self);
    if (self->change.fetch.state != FETCH_IDLE) return;
    if (now.players != self->sampled.players || now.capacity != self->sampled.capacity) self->read.due_s = 0;
    if (agones_call_begin(&self->read, NULL)) self->sampled = now;
}

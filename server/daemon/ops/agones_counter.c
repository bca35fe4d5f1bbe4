/* The counter has two writers. An allocation adds one, which reserves a place, and nothing in Agones ever takes that
 * back. So whatever the count has gained since we last knew it is so many reservations. Each ends when a player arrives
 * or its time is up, and we then correct the count by a difference: setting it would erase an allocation made
 * meanwhile.
 *
 * Reads and changes take turns, so that a read never has to guess whether it includes a change. The counter's own route
 * is read, since /gameserver lacks the changes that the sidecar has yet to send on. */
#include "server/daemon/ops/agones_counter.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "host/clock.h"

#define PATH "/v1beta1/counters/" AGONES_COUNTER
/* A 500 is a refusal, which asking again soon would not mend. */
#define REFUSAL_LASTS_S 30

agones_counter agones_counter_create(const struct sockaddr_in *sidecar, double reservation_s) {
    return (agones_counter){
        .read = {sidecar, "GET", PATH}, .change = {sidecar, "PATCH", PATH}, .reservations.last_s = reservation_s};
}

void agones_counter_free(agones_counter *self) {
    fetch_free(&self->read.fetch);
    fetch_free(&self->change.fetch);
    reservations_free(&self->reservations);
}

static void begin_change(agones_counter *self, const char *key, int64_t value, int64_t difference) {
    snprintf(self->asked, sizeof self->asked, "{\"%s\":\"%" PRId64 "\"}", key, value);
    if (strcmp(self->asked, self->refused) == 0 && clock_now_s() < self->refused_s + REFUSAL_LASTS_S) return;
    self->difference = difference;
    self->change.due_s = 0;
    agones_call_begin(&self->change, self->asked);
}

static void take_reading(agones_counter *self, agones_places now) {
    arena memory = {0};
    const json_node *counter = agones_call_answer(&self->read, &memory);
    int64_t count = most_int(0, strtoll(agones_text(counter, "count"), NULL, 10));
    int64_t capacity = strtoll(agones_text(counter, "capacity"), NULL, 10);
    arena_free(&memory);
    if (!counter) return;
    double now_s = clock_now_s();
    reservations_add(&self->reservations, count - self->count, now_s);
    self->count = count;
    if (capacity != now.capacity) begin_change(self, "capacity", now.capacity, 0);
    int64_t wanted = least_int(now.players + reservations_held(&self->reservations, now_s), most_int(0, capacity));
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
    if (agones_call_collect(&self->read) == 200) take_reading(self, now);
    if (self->change.fetch.state != FETCH_IDLE) return;
    if (now.players != self->sampled.players || now.capacity != self->sampled.capacity) self->read.due_s = 0;
    if (agones_call_begin(&self->read, NULL)) self->sampled = now;
}

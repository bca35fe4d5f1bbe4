#include "server/room/audience.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

/* Many snapshots are encoded before any is sent, because the kernel's path through TCP and ours through the tracks
 * evict each other from the caches. The limits bound the first client's wait, and the buffer. */
#define BATCH_CLIENTS_MAX 256
#define BATCH_BYTES (128 * 1024)

member *audience_add(audience *self, member_role role, session *client, const char *name, const char *user) {
    member *added = mem_alloc(1, sizeof *added);
    *added = (member){.role = role, .room = self->room, .session = client};
    snprintf(added->name, sizeof added->name, "%s", name);
    snprintf(added->user, sizeof added->user, "%s", user);
    if (client) client->owner = added;
    self->members = mem_grow(self->members, &self->capacity, self->count + 1, sizeof *self->members);
    self->members[self->count++] = added;
    return added;
}

static buffer *empty_frames(audience *self) {
    self->frames.size = 0;
    return &self->frames;
}

void audience_welcome(audience *self, member *person, const wire_hello *hello, const char *token) {
    person->subscriber = subscriber_create(self->publisher, hello, person->ship);
    buffer *frames = empty_frames(self);
    subscriber_welcome(person->subscriber, self->room_name, token, frames);
    if (self->playback.replay || self->playback.paused) wire_write_playback(frames, &self->playback);
    session_send(person->session, frames);
}

void audience_disconnect(member *person, const wire_error *reason) {
    if (person->subscriber) subscriber_destroy(person->subscriber);
    person->subscriber = NULL;
    session *client = person->session;
    person->session = NULL;
    if (!client) return;
    client->owner = NULL;
    if (reason) session_fail(client, reason);
}

void audience_remove(audience *self, member *person, const wire_error *reason) {
    audience_disconnect(person, reason);
    size_t index = self->count - 1;
    while (self->members[index] != person) index--;
    self->count--;
    memmove(&self->members[index], &self->members[index + 1], (self->count - index) * sizeof *self->members);
    free(person->hello);
    free(person);
}

void audience_free(audience *self, const wire_error *reason) {
    while (self->count > 0) audience_remove(self, self->members[self->count - 1], reason);
    free(self->members);
    publisher_destroy(self->publisher);
    buffer_free(&self->frames);
}

member *audience_pilot(const audience *self, int64_t ship) {
    for (size_t i = 0; i < self->count; i++)
        if (self->members[i]->role == MEMBER_PLAYER && self->members[i]->ship == ship) return self->members[i];
    return NULL;
}

size_t audience_count(const audience *self, member_role role) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) count += self->members[i]->role == role;
    return count;
}

/* Snapshots that lie one after another in the audience's frames. */
typedef struct batch {
    size_t count;
    struct parcel {
        session *client;
        size_t offset, size;
    } parcels[BATCH_CLIENTS_MAX];
} batch;

static void add_snapshot(audience *self, batch *batch, const member *person) {
    size_t offset = self->frames.size;
    subscriber_write(person->subscriber, person->seq_applied, &self->frames);
    batch->parcels[batch->count++] = (struct parcel){person->session, offset, self->frames.size - offset};
}

static void send_batch(audience *self, batch *batch) {
    for (const struct parcel *parcel = batch->parcels; parcel < batch->parcels + batch->count; parcel++)
        session_send(parcel->client, &(buffer){.data = self->frames.data + parcel->offset, .size = parcel->size});
    self->snapshots_sent += batch->count;
    batch->count = 0;
    empty_frames(self);
}

static const subscriber *subscriber_at(const audience *self, size_t index) {
    return index < self->count ? self->members[index]->subscriber : NULL;
}

void audience_broadcast(audience *self) {
    batch batch;
    batch.count = 0;
    empty_frames(self);
    for (size_t i = 0; i < self->count; i++) {
        const member *person = self->members[i];
        subscriber_prefetch(subscriber_at(self, i + 1), subscriber_at(self, i + 2));
        if (!person->subscriber || !subscriber_due(person->subscriber)) continue;
        if (!session_ready(person->session)) {
            self->snapshots_skipped++;
            continue;
        }
        add_snapshot(self, &batch, person);
        if (batch.count == BATCH_CLIENTS_MAX || self->frames.size >= BATCH_BYTES) send_batch(self, &batch);
    }
    send_batch(self, &batch);
}

void audience_announce_playback(audience *self) {
    wire_write_playback(empty_frames(self), &self->playback);
    for (size_t i = 0; i < self->count; i++)
        if (self->members[i]->subscriber) session_send(self->members[i]->session, &self->frames);
}

bool audience_tell(audience *self, member *person, const char *text) {
    if (!person->subscriber) return false;
    wire_write_message(empty_frames(self), text);
    session_send(person->session, &self->frames);
    return true;
}

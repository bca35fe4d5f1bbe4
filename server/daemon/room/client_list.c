#include "server/daemon/room/client_list.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "host/clock.h"
#include "server/game/stream/screen.h"

/* Many snapshots are encoded before any is sent, because the kernel's path through TCP and ours through the tracks
 * evict each other from the caches. The limits bound the first client's wait, and the buffer. */
#define BATCH_BYTES (48 * 1024)
/* What one client is sent of a step's chat. Only a mode or an operator can say more. */
#define CHAT_BYTES_MAX (16 * 1024)

room_client *client_list_add(client_list *self, client_role role, session *client, const char *name, const char *user) {
    room_client *added = mem_alloc(1, sizeof *added);
    *added = (room_client){.role = role, .room = self->room, .session = client, .chat_paid_s = self->chat_paid_s};
    snprintf(added->name, sizeof added->name, "%s", name);
    snprintf(added->user, sizeof added->user, "%s", user);
    if (client) {
        client->owner = added;
        added->address = client->address;
    }
    self->items = mem_grow(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count++] = added;
    return added;
}

static buffer *empty_frames(client_list *self) {
    self->frames.size = 0;
    return &self->frames;
}

static void send_frames_to_all(client_list *self) {
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i]->subscriber) session_send(self->items[i]->session, &self->frames);
}

static void write_playback(const client_list *self, uint32_t answers, buffer *out) {
    wire_playback told = self->playback;
    told.answers = answers;
    told.draining = self->stop_s > 0;
    if (told.draining && isfinite(self->stop_s)) told.stops_in_s = most(1, ceil(self->stop_s - clock_now_s()));
    wire_write_playback(out, &told);
}

static void announce_playback(client_list *self) {
    if (self->playback.paused == self->announced.paused && self->playback.speed == self->announced.speed) return;
    self->announced = self->playback;
    write_playback(self, 0, empty_frames(self));
    send_frames_to_all(self);
}

void client_list_announce_drain(client_list *self, double stop_s) {
    self->stop_s = stop_s;
    write_playback(self, 0, empty_frames(self));
    send_frames_to_all(self);
}

void client_list_answer_controls(client_list *self) {
    for (size_t i = 0; i < self->count; i++) {
        room_client *person = self->items[i];
        if (person->controls_unanswered == 0 || subscriber_due(person->subscriber)) continue;
        write_playback(self, person->controls_unanswered, empty_frames(self));
        person->controls_unanswered = 0;
        session_send(person->session, &self->frames);
    }
}

static const char *mistake_on_show(const client_list *self) {
    return self->refusal ? self->refusal : self->mistake ? self->mistake : "";
}

/* Of its control characters, only the line ends stay. */
static void keep_text(char **kept, const char *text) {
    free(*kept);
    *kept = *text ? mem_text(text) : NULL;
    for (char *line = *kept, *end; line; line = end ? end + 1 : NULL) {
        if ((end = strchr(line, '\n'))) *end = '\0';
        utf8_make_printable(line);
        if (end) *end = '\n';
    }
}

static void announce_mistake(client_list *self) {
    wire_write_mistake(empty_frames(self), mistake_on_show(self));
    send_frames_to_all(self);
}

void client_list_show_refusal(client_list *self, const char *text) {
    keep_text(&self->refusal, text);
    if (!*text) keep_text(&self->mistake, "");
    announce_mistake(self);
}

void client_list_show_mistake(client_list *self, const char *text) {
    keep_text(&self->mistake, text);
    announce_mistake(self);
}

void client_list_welcome(client_list *self, room_client *person, const wire_hello *hello, const char *token) {
    announce_playback(self);
    person->subscriber = subscriber_create(self->publisher, hello, person->ship);
    if (person->latecomer) subscriber_keep_waiting(person->subscriber);
    person->predicts = hello->predict && person->ship != 0;
    buffer *frames = empty_frames(self);
    subscriber_welcome(person->subscriber, self->room_name, token, hello->guest, frames);
    if (self->playback.replay || self->playback.paused || self->stop_s > 0) write_playback(self, 0, frames);
    if (*mistake_on_show(self)) wire_write_mistake(frames, mistake_on_show(self));
    session_send(person->session, frames);
}

void client_list_disconnect(room_client *person, const wire_error *reason) {
    if (person->subscriber) subscriber_destroy(person->subscriber);
    person->subscriber = NULL;
    person->predicts = false;
    input_schedule_clear(&person->schedule);
    session *client = person->session;
    person->session = NULL;
    if (!client) return;
    client->owner = NULL;
    if (reason) session_fail(client, reason);
}

void client_list_remove(client_list *self, room_client *person, const wire_error *reason) {
    client_list_disconnect(person, reason);
    size_t index = self->count - 1;
    while (self->items[index] != person) index--;
    self->count--;
    memmove(&self->items[index], &self->items[index + 1], (self->count - index) * sizeof *self->items);
    if (person->seat_tally) address_tally_add(person->seat_tally, person->address, -1);
    if (person->chat_paid_s > self->chat_paid_s) self->chat_paid_s = person->chat_paid_s;
    free(person->hello);
    free(person->latecomer);
    free(person);
}

void client_list_free(client_list *self, const wire_error *reason) {
    while (self->count > 0) client_list_remove(self, self->items[self->count - 1], reason);
    free(self->items);
    free(self->refusal);
    free(self->mistake);
    publisher_destroy(self->publisher);
    buffer_free(&self->frames);
}

room_client *client_list_pilot(const client_list *self, int64_t ship) {
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i]->role == ROLE_PLAYER && self->items[i]->ship == ship) return self->items[i];
    return NULL;
}

size_t client_list_count(const client_list *self, client_role role) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) count += self->items[i]->role == role;
    return count;
}

/* Snapshots that lie one after another in the list's frames. */
typedef struct batch {
    size_t count;
    session_frames parts[BATCH_SENDS_MAX];
} batch;

static void add_snapshot(client_list *self, batch *batch, const room_client *person) {
    size_t offset = self->frames.size;
    subscriber_ration(person->subscriber, session_ration_bytes(person->session));
    subscriber_write(person->subscriber, person->seq_applied, &self->frames);
    batch->parts[batch->count++] = (session_frames){person->session, offset, self->frames.size - offset};
}

static void send_batch(client_list *self, batch *batch) {
    session_send_batch(batch->parts, batch->count, &self->frames);
    self->snapshots_sent += batch->count;
    batch->count = 0;
    empty_frames(self);
}

static const subscriber *subscriber_at(const client_list *self, size_t index) {
    return index < self->count ? self->items[index]->subscriber : NULL;
}

void client_list_broadcast(client_list *self) {
    batch batch;
    batch.count = 0;
    announce_playback(self);
    empty_frames(self);
    publisher_set_playback(self->publisher, &self->playback);
    publisher_set_time(self->publisher, clock_now_s());
    for (size_t i = 0; i < self->count; i++) {
        const room_client *person = self->items[i];
        subscriber_prefetch(subscriber_at(self, i + 1), subscriber_at(self, i + 2));
        if (!person->subscriber || !subscriber_due(person->subscriber)) continue;
        if (!session_ready(person->session)) {
            self->snapshots_skipped++;
            continue;
        }
        add_snapshot(self, &batch, person);
        if (batch.count == BATCH_SENDS_MAX || self->frames.size >= BATCH_BYTES) send_batch(self, &batch);
    }
    send_batch(self, &batch);
}

/* A spectator has no ship and no team, whomever it follows, so it hears only what is for all. */
static void pass_chat_to(client_list *self, const room_client *person, const orr_world *world, orr_events events) {
    orr_entity ship;
    audience hearer = {person->ship, orr_world_ship(world, person->ship, &ship) ? ship.ship.team : 0};
    buffer *frames = empty_frames(self);
    for (const orr_event *line = events.items; line < events.items + events.count; line++) {
        if (line->type != ORR_EVENT_CHAT || frames->size >= CHAT_BYTES_MAX ||
            !audience_includes((audience){line->ship, line->team}, hearer))
            continue;
        const room_client *from = client_list_pilot(self, line->other);
        wire_write_chat(frames, line, from ? from->speaker : 0);
    }
    if (frames->size > 0) session_send(person->session, frames);
}

void client_list_pass_chat(client_list *self, const orr_world *world) {
    orr_events events = orr_world_events(world);
    for (; events.count > 0 && events.items->type != ORR_EVENT_CHAT; events.count--) events.items++;
    for (size_t i = 0; events.count > 0 && i < self->count; i++)
        if (self->items[i]->subscriber) pass_chat_to(self, self->items[i], world, events);
}

bool client_list_tell(client_list *self, room_client *person, const char *text) {
    if (!person->subscriber) return false;
    wire_write_message(empty_frames(self), text);
    session_send(person->session, &self->frames);
    return true;
}

#include "server/daemon/control/events.h"

#include <inttypes.h>
#include <math.h>

#include "host/clock.h"
#include "proto/json/value.h"

/* Clients' messages may fill only part of a subscriber's backlog, so that they never cost it the world's events. One
 * who sends more than an ordinary amount gets a smaller part still, so that it never costs the others their messages.
 */
#define MESSAGE_SHARE 0.5
#define FLOOD_SHARE 0.125
#define ORDINARY_BYTES_A_SECOND 4096.0
#define ORDINARY_BURST_S 2.0

/* Lines of events, on their way to the main thread. */
typedef struct event_lines {
    buffer text;
    buffer events; /* The number of each line's event, a byte apiece. */
    double share;  /* Of a subscriber's backlog that they may fill. */
} event_lines;

static void end_line(json_writer *json) {
    json_end_object(json);
    json_end_line(json);
}

const char *control_event_name(unsigned event) {
    static const char *const notices[] = {"saved", "result", "refused", "message", "room_opened", "room_closed"};
    if (event >= NOTICE_SAVED) return event <= NOTICE_ROOM_CLOSED ? notices[event - NOTICE_SAVED] : NULL;
    const orr_schema *schema = orr_event_schema((orr_event_type)event);
    return schema ? schema->name : NULL;
}

static uint64_t subscription_events(const subscription *self, const char *room) {
    return !self->room[0] || strcmp(self->room, room) == 0 ? self->events : 0;
}

static void report_dropped(control_client *self) {
    if (self->events_dropped == 0) return;
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "event", "dropped");
    json_int(&self->json, "count", self->events_dropped);
    end_line(&self->json);
    self->events_dropped = 0;
}

/* Not before it has read all else, or the reports of a flood would themselves fill the backlog. */
void events_report_dropped(control_client *self) {
    if (!control_client_behind(self, 0)) report_dropped(self);
}

/* Sends the line if it has subscribed, or counts it as dropped if it is behind by `share`. */
static void offer_event(control_client *self, const char *room, unsigned event, byte_span line, double share) {
    if (self->closing || !(subscription_events(&self->subscribed, room) >> event & 1)) return;
    if (control_client_behind(self, share)) {
        self->events_dropped++;
        return;
    }
    report_dropped(self);
    buffer_append(&self->out, line.data, line.size);
}

static void deliver(room_handle *source, void *data) {
    event_lines *lines = data;
    const control_clients *subscribers = source->set->observer.context;
    const uint8_t *next = lines->text.data, *end = next + lines->text.size;
    for (size_t i = 0; i < lines->events.size; i++) {
        const uint8_t *newline = memchr(next, '\n', (size_t)(end - next));
        byte_span line = {next, (size_t)(newline - next) + 1};
        for (size_t j = 0; j < subscribers->count; j++)
            offer_event(subscribers->items[j], source->name, lines->events.data[i], line, lines->share);
        next += line.size;
    }
    buffer_free(&lines->text);
    buffer_free(&lines->events);
}

static bool wanted(const room *source, unsigned event) {
    return source->events_wanted >> event & 1;
}

static json_writer begin_line(event_lines *lines, const char *room, unsigned event) {
    buffer_append(&lines->events, &(uint8_t){(uint8_t)event}, 1);
    json_writer json = {.out = &lines->text};
    json_begin_object(&json, NULL);
    json_text(&json, "room", room);
    return json;
}

static json_writer begin_notice(event_lines *lines, const char *room, notice kind, int64_t tick) {
    json_writer json = begin_line(lines, room, kind);
    json_int(&json, "tick", tick);
    json_text(&json, "event", control_event_name(kind));
    return json;
}

/* ---- On a room's thread ---- */

void publish_events(room *source) {
    if (!source->events_wanted) return;
    orr_events events = orr_world_events(source->world);
    event_lines lines = {.share = 1};
    for (size_t i = 0; i < events.count; i++) {
        if (!wanted(source, events.items[i].type)) continue;
        json_writer json = begin_line(&lines, source->name, events.items[i].type);
        json_write_event(&json, &events.items[i]);
        end_line(&json);
    }
    if (lines.events.size > 0) room_tell_main(source, deliver, &lines, sizeof lines);
}

void publish_refusal(room *source, int64_t tick, const char *ref, const char *reason) {
    if (!wanted(source, NOTICE_REFUSED)) return;
    event_lines lines = {.share = 1};
    json_writer json = begin_notice(&lines, source->name, NOTICE_REFUSED, tick);
    if (ref[0]) json_raw(&json, "ref", ref);
    json_text(&json, "error", reason);
    end_line(&json);
    room_tell_main(source, deliver, &lines, sizeof lines);
}

/* Each gets what every event has put in front. A result names its room already. */
void publish_effects(room *source, effect_kind kind, const char *objects) {
    notice event = kind == EFFECT_RESULT ? NOTICE_RESULT : NOTICE_SAVED;
    if (!wanted(source, event)) return;
    event_lines lines = {.share = 1};
    for (const char *end; (end = strchr(objects, '\n')); objects = end + 1) {
        buffer_append(&lines.events, &(uint8_t){(uint8_t)event}, 1);
        buffer_format(&lines.text, "{\"event\":\"%s\",\"tick\":%" PRId64 ",", control_event_name(event),
                      orr_world_tick(source->world));
        if (event == NOTICE_SAVED) buffer_format(&lines.text, "\"room\":\"%s\",", source->name);
        buffer_append(&lines.text, objects + 1, (size_t)(end - objects));
    }
    room_tell_main(source, deliver, &lines, sizeof lines);
}

static bool floods(room_client *sender, size_t size) {
    double now_s = clock_now_s(), owed_s = fmin(fmax(sender->messages_paid_s - now_s, 0), ORDINARY_BURST_S);
    owed_s += (double)size / ORDINARY_BYTES_A_SECOND;
    sender->messages_paid_s = now_s + owed_s;
    return owed_s > ORDINARY_BURST_S;
}

void publish_message(room_client *sender, const char *text) {
    room *source = sender->room;
    if (!wanted(source, NOTICE_MESSAGE)) return;
    event_lines lines = {0};
    json_writer json = begin_notice(&lines, source->name, NOTICE_MESSAGE, orr_world_tick(source->world));
    json_int(&json, "client", (int64_t)sender->session->id);
    json_int(&json, "ship", sender->ship);
    json_text(&json, "name", sender->name);
    json_text(&json, "user", sender->user);
    json_text(&json, "text", text);
    end_line(&json);
    lines.share = floods(sender, lines.text.size) ? FLOOD_SHARE : MESSAGE_SHARE;
    room_tell_main(source, deliver, &lines, sizeof lines);
}

static void set_wanted(room *source, void *data) {
    source->events_wanted = *(uint64_t *)data;
    uint64_t timeless = UINT64_C(1) << NOTICE_ROOM_OPENED | UINT64_C(1) << NOTICE_ROOM_CLOSED |
                        UINT64_C(1) << NOTICE_MESSAGE | UINT64_C(1) << NOTICE_SAVED;
    source->followed = (source->events_wanted & ~timeless) != 0;
}

/* ---- On the main thread ---- */

static void update_room(const control_clients *subscribers, room_handle *source) {
    uint64_t events = 0;
    for (size_t i = 0; i < subscribers->count; i++) {
        const control_client *client = subscribers->items[i];
        if (client->closing) continue;
        events |= subscription_events(&client->subscribed, source->name);
        events |= subscription_events(&client->subscribing, source->name);
    }
    if (events != source->events_wanted) rooms_send(source, set_wanted, &events, sizeof events);
    source->events_wanted = events;
}

void events_update_rooms(const control_clients *subscribers, const room_set *rooms) {
    for (size_t i = 0; i < rooms->open.count; i++) update_room(subscribers, rooms->open.items[i]);
}

static void publish_notice(room_handle *source, notice kind) {
    event_lines lines = {.share = 1};
    json_writer json = begin_notice(&lines, source->name, kind, (int64_t)rooms_summary(source).metrics.tick);
    end_line(&json);
    deliver(source, &lines);
}

void publish_room_opened(void *subscribers, room_handle *opened) {
    publish_notice(opened, NOTICE_ROOM_OPENED);
    update_room(subscribers, opened);
}

void publish_room_closed(room_handle *closed) {
    publish_notice(closed, NOTICE_ROOM_CLOSED);
}

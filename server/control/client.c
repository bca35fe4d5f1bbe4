#include "server/control/client.h"

#include <stdio.h>

const char *control_event_name(unsigned event) {
    static const char *const notices[] = {"refused", "message", "room_opened", "room_closed"};
    if (event >= NOTICE_REFUSED) return event <= NOTICE_ROOM_CLOSED ? notices[event - NOTICE_REFUSED] : NULL;
    const orr_schema *schema = orr_event_schema((orr_event_type)event);
    return schema ? schema->name : NULL;
}

void reply_begin(json_writer *json, const char *ref, bool ok) {
    json_begin_object(json, NULL);
    json_bool(json, "ok", ok);
    if (ref[0]) json_raw(json, "ref", ref);
}

void control_client_end_line(control_client *self) {
    json_end_object(&self->json);
    json_end_line(&self->json);
}

void control_client_refuse(control_client *self, const char *ref, const char *reason) {
    reply_begin(&self->json, ref, false);
    json_text(&self->json, "error", reason);
    control_client_end_line(self);
}

void control_client_refuse_all(control_client *self, const char *ref, const problems *reasons) {
    buffer text = {0};
    problems_write(reasons, &text);
    if (text.size > 0) text.size--; /* The last line's end. */
    control_client_refuse(self, ref, buffer_text(&text));
    buffer_free(&text);
}

void control_client_defer(control_client *self, room *owing, const char *ref) {
    self->pending = mem_grow(self->pending, &self->pending_capacity, self->pending_count + 1, sizeof *self->pending);
    snprintf(self->pending[self->pending_count++].ref, REQUEST_REF_SIZE, "%s", ref);
    self->awaited_room = owing;
}

const char *control_client_next_reply(control_client *self) {
    const char *ref = self->pending[self->answered++].ref;
    if (self->answered == self->pending_count) {
        self->answered = self->pending_count = 0;
        self->awaited_room = NULL;
        self->awaits_steps = false;
        self->awaited_reload = 0;
    }
    return ref;
}

bool control_client_blocked(const control_client *self) {
    return self->awaits_steps || self->awaited_reload != 0;
}

bool control_client_behind(const control_client *self) {
    size_t unread_bytes = self->out.size + channel_backlog_bytes(&self->channel);
    return unread_bytes > (size_t)self->host.rooms->settings->server.control_backlog_bytes_max;
}

void control_client_report_dropped(control_client *self) {
    if (self->events_dropped == 0 || control_client_behind(self)) return;
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "event", "dropped");
    json_int(&self->json, "count", self->events_dropped);
    control_client_end_line(self);
    self->events_dropped = 0;
}

bool control_client_begin_event(control_client *self, const room *source, unsigned event) {
    if (self->closing || !(self->events >> event & 1)) return false;
    if (self->event_room[0] && strcmp(self->event_room, source->name) != 0) return false;
    if (control_client_behind(self)) {
        self->events_dropped++;
        return false;
    }
    control_client_report_dropped(self);
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "room", source->name);
    return true;
}

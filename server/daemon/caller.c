#include "server/daemon/caller.h"

#include <stdio.h>

const char *caller_event_name(unsigned event) {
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

void caller_end_line(caller *self) {
    json_end_object(&self->json);
    json_end_line(&self->json);
}

void caller_refuse(caller *self, const char *ref, const char *reason) {
    reply_begin(&self->json, ref, false);
    json_text(&self->json, "error", reason);
    caller_end_line(self);
}

void caller_refuse_all(caller *self, const char *ref, const problems *reasons) {
    buffer text = {0};
    problems_write(reasons, &text);
    if (text.size > 0) text.size--; /* The last line's end. */
    caller_refuse(self, ref, buffer_text(&text));
    buffer_free(&text);
}

void caller_owe(caller *self, room *owing, const char *ref) {
    self->debts = mem_grow(self->debts, &self->debt_capacity, self->debt_count + 1, sizeof *self->debts);
    snprintf(self->debts[self->debt_count++].ref, CALLER_REF_SIZE, "%s", ref);
    self->debt_room = owing;
}

const char *caller_pay(caller *self) {
    const char *ref = self->debts[self->debts_paid++].ref;
    if (self->debts_paid == self->debt_count) {
        self->debts_paid = self->debt_count = 0;
        self->debt_room = NULL;
        self->awaits_steps = false;
        self->awaited_reload = 0;
    }
    return ref;
}

bool caller_awaits_order(const caller *self) {
    return self->awaits_steps || self->awaited_reload != 0;
}

bool caller_behind(const caller *self) {
    size_t unread_bytes = self->out.size + channel_backlog_bytes(&self->channel);
    return unread_bytes > (size_t)self->service->settings.server.control_backlog_bytes_max;
}

void caller_report_dropped(caller *self) {
    if (self->events_dropped == 0 || caller_behind(self)) return;
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "event", "dropped");
    json_int(&self->json, "count", self->events_dropped);
    caller_end_line(self);
    self->events_dropped = 0;
}

bool caller_begin_event(caller *self, const room *source, unsigned event) {
    if (self->closing || !(self->events >> event & 1)) return false;
    if (self->event_room[0] && strcmp(self->event_room, source->name) != 0) return false;
    if (caller_behind(self)) {
        self->events_dropped++;
        return false;
    }
    caller_report_dropped(self);
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "room", source->name);
    return true;
}

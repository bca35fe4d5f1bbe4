#include "server/control/events.h"

#include "proto/json/value.h"

void publish_events(const control_clients *self, const room *source) {
    orr_events events = orr_world_events(source->world);
    for (size_t i = 0; self && i < self->count; i++) {
        control_client *listener = self->items[i];
        for (size_t j = 0; j < events.count && listener->events; j++) {
            if (!control_client_begin_event(listener, source, events.items[j].type)) continue;
            json_write_event(&listener->json, &events.items[j]);
            control_client_end_line(listener);
        }
    }
}

static bool begin_notice_at(control_client *listener, const room *source, notice kind, int64_t tick) {
    if (!control_client_begin_event(listener, source, kind)) return false;
    json_int(&listener->json, "tick", tick);
    json_text(&listener->json, "event", control_event_name(kind));
    return true;
}

static bool begin_notice(control_client *listener, const room *source, notice kind) {
    return begin_notice_at(listener, source, kind, orr_world_tick(source->world));
}

void publish_refusal(const control_clients *self, const room *source, int64_t tick, const char *ref,
                     const char *reason) {
    for (size_t i = 0; self && i < self->count; i++) {
        control_client *listener = self->items[i];
        if (!begin_notice_at(listener, source, NOTICE_REFUSED, tick)) continue;
        if (ref[0]) json_raw(&listener->json, "ref", ref);
        json_text(&listener->json, "error", reason);
        control_client_end_line(listener);
    }
}

void publish_message(const control_clients *self, const room_client *sender, const char *text) {
    for (size_t i = 0; self && i < self->count; i++) {
        control_client *listener = self->items[i];
        if (!begin_notice(listener, sender->room, NOTICE_MESSAGE)) continue;
        json_int(&listener->json, "client", (int64_t)sender->session->id);
        json_int(&listener->json, "ship", sender->ship);
        json_text(&listener->json, "name", sender->name);
        json_text(&listener->json, "user", sender->user);
        json_text(&listener->json, "text", text);
        control_client_end_line(listener);
    }
}

static void publish_notice(const control_clients *self, const room *source, notice kind) {
    for (size_t i = 0; self && i < self->count; i++)
        if (begin_notice(self->items[i], source, kind)) control_client_end_line(self->items[i]);
}

void publish_room_opened(const control_clients *self, const room *opened) {
    publish_notice(self, opened, NOTICE_ROOM_OPENED);
}

void publish_room_closing(const control_clients *self, const room *closing) {
    for (size_t i = 0; self && i < self->count; i++) {
        control_client *waiter = self->items[i];
        while (waiter->awaited_room == closing)
            control_client_refuse(waiter, control_client_next_reply(waiter), "the room has closed");
    }
    publish_notice(self, closing, NOTICE_ROOM_CLOSED);
}

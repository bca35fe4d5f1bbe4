#include "server/daemon/control.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "proto/json/value.h"
#include "server/daemon/request.h"
#include "server/net/control_socket.h"

/* How long one connection's requests may hold the loop before the rest wait for the next turn. */
#define SERVING_NS 2000000
/* A dump may have grown a buffer far past this. */
#define KEPT_BYTES 65536

struct control {
    service *service;
    uv_pipe_t listener;
    char *path;
    caller **callers;
    size_t count, capacity;
};

static void flush(caller *self) {
    channel_send(&self->channel, self->out.data, self->out.size);
    self->out.size = 0;
    if (self->out.capacity > KEPT_BYTES) buffer_free(&self->out);
}

/* Its commands stay on their way: a program may send them and leave. */
static void hang_up(caller *self) {
    flush(self);
    if (self->debt_room) agenda_forget(&self->debt_room->match.agenda, self);
    self->debt_room = NULL;
    self->closing = true;
    channel_close(&self->channel, TRANSPORT_LINGER_MS);
}

static void dismiss(caller *self, const char *what, size_t limit, const char *unit) {
    char *reason = mem_format("%s is over the limit of %zu %s", what, limit, unit);
    caller_refuse(self, "", reason);
    free(reason);
    hang_up(self);
}

/* Returns whether whole lines are still waiting. */
static bool take_lines(caller *self) {
    uint64_t until_ns = uv_hrtime() + SERVING_NS;
    size_t taken = 0;
    bool waiting = false;
    while (taken < self->in.size && !waiting) {
        const uint8_t *line = self->in.data + taken, *end = memchr(line, '\n', self->in.size - taken);
        if (!end) break;
        size_t size = (size_t)(end - line);
        /* World commands are cheap, and those sent together must not be parted. */
        bool overdue = taken > 0 && !self->debt_room && uv_hrtime() > until_ns;
        waiting = overdue || caller_behind(self) || !request_take(self, line, size);
        if (!waiting) taken += size + 1;
    }
    if (taken > 0) buffer_consume(&self->in, taken);
    return waiting;
}

static void serve(caller *self) {
    if (self->closing) return;
    if (self->awaits_steps && !room_busy(self->debt_room)) request_finish_steps(self);
    bool waiting = take_lines(self);
    caller_report_dropped(self);
    flush(self);
    bool overlong = !waiting && self->in.size > CONTROL_LINE_BYTES_MAX;
    channel_listen(&self->channel, !waiting && !overlong);
    bool listening = self->events != 0 || channel_backlog_bytes(&self->channel) > 0;
    bool owed = self->debt_count > 0;
    bool done = self->finished && !waiting && !owed && !(listening && channel_peer_reads(&self->channel));
    if (done) {
        hang_up(self);
    } else if (overlong && !owed) {
        dismiss(self, "a line", CONTROL_LINE_BYTES_MAX, "bytes");
    }
}

static void on_received(void *owner, const uint8_t *bytes, size_t size) {
    caller *self = owner;
    buffer_append(&self->in, bytes, size);
    if (memchr(bytes, '\n', size) || self->in.size > CONTROL_LINE_BYTES_MAX) serve(self);
}

static void on_ended(void *owner) {
    caller *self = owner;
    self->finished = true;
    buffer_append_text(&self->in, "\n");
    serve(self);
}

static void on_closed(void *owner) {
    caller *self = owner;
    control *socket = self->service->control;
    for (size_t i = 0; socket && i < socket->count; i++)
        if (socket->callers[i] == self) socket->callers[i] = socket->callers[--socket->count];
    buffer_free(&self->in);
    buffer_free(&self->out);
    free(self->debts);
    free(self);
}

static const channel_handlers handlers = {on_received, on_ended, on_closed};

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) return;
    control *self = listener->data;
    size_t open = 0, most = (size_t)self->service->settings.server.control_connections_max;
    for (size_t i = 0; i < self->count; i++) open += !self->callers[i]->closing;
    caller *arrived = mem_alloc(1, sizeof *arrived);
    arrived->service = self->service;
    arrived->json.out = &arrived->out;
    self->callers = mem_grow(self->callers, &self->capacity, self->count + 1, sizeof *self->callers);
    self->callers[self->count++] = arrived;
    channel_accept(&arrived->channel, listener, &handlers, arrived);
    if (open >= most) dismiss(arrived, "this connection", most, "at once (server.control_connections_max)");
}

control *control_start(service *owner, orr_error *error) {
    const char *folder = store_folder(owner->store);
    int descriptor = control_socket_bind(folder, error);
    if (descriptor < 0) return NULL;
    control *self = mem_alloc(1, sizeof *self);
    *self = (control){.service = owner, .path = mem_format("%s/" CONTROL_SOCKET_NAME, folder)};
    uv_pipe_init(&owner->loop, &self->listener, false);
    self->listener.data = self;
    int status = uv_pipe_open(&self->listener, descriptor);
    if (status == 0) status = uv_listen((uv_stream_t *)&self->listener, SOMAXCONN, on_connection);
    if (status == 0) return self;
    error_set(error, "%s: %s", self->path, uv_strerror(status));
    control_stop(self);
    return NULL;
}

static void on_listener_closed(uv_handle_t *listener) {
    control *self = listener->data;
    free(self->callers);
    free(self->path);
    free(self);
}

void control_stop(control *self) {
    if (!self) return;
    for (size_t i = 0; i < self->count; i++) {
        caller *leaving = self->callers[i];
        if (leaving->closing) continue;
        if (leaving->awaited_reload) caller_refuse(leaving, caller_pay(leaving), "the server is shutting down");
        hang_up(leaving);
    }
    unlink(self->path);
    uv_close((uv_handle_t *)&self->listener, on_listener_closed);
}

void control_turn(control *self) {
    for (size_t i = 0; self && i < self->count; i++) serve(self->callers[i]);
}

void control_reloaded(control *self, uint64_t number, size_t set_count, const problems *refusal) {
    for (size_t i = 0; self && i < self->count; i++)
        if (self->callers[i]->awaited_reload == number) request_finish_reload(self->callers[i], set_count, refusal);
}

void control_publish_events(control *self, const room *source) {
    orr_events events = orr_world_events(room_world(source));
    for (size_t i = 0; self && i < self->count; i++) {
        caller *listener = self->callers[i];
        for (size_t j = 0; j < events.count && listener->events; j++) {
            if (!caller_begin_event(listener, source, events.items[j].type)) continue;
            json_write_event(&listener->json, &events.items[j]);
            caller_end_line(listener);
        }
    }
}

static bool begin_notice_at(caller *listener, const room *source, notice kind, int64_t tick) {
    if (!caller_begin_event(listener, source, kind)) return false;
    json_int(&listener->json, "tick", tick);
    json_text(&listener->json, "event", caller_event_name(kind));
    return true;
}

static bool begin_notice(caller *listener, const room *source, notice kind) {
    return begin_notice_at(listener, source, kind, orr_world_tick(room_world(source)));
}

void control_publish_refusal(control *self, const room *source, int64_t tick, const char *ref, const char *reason) {
    for (size_t i = 0; self && i < self->count; i++) {
        caller *listener = self->callers[i];
        if (!begin_notice_at(listener, source, NOTICE_REFUSED, tick)) continue;
        if (ref[0]) json_raw(&listener->json, "ref", ref);
        json_text(&listener->json, "error", reason);
        caller_end_line(listener);
    }
}

void control_publish_message(control *self, const member *sender, const char *text) {
    for (size_t i = 0; self && i < self->count; i++) {
        caller *listener = self->callers[i];
        if (!begin_notice(listener, sender->room, NOTICE_MESSAGE)) continue;
        json_int(&listener->json, "client", (int64_t)sender->session->id);
        json_int(&listener->json, "ship", sender->ship);
        json_text(&listener->json, "name", sender->name);
        json_text(&listener->json, "user", sender->user);
        json_text(&listener->json, "text", text);
        caller_end_line(listener);
    }
}

static void publish_notice(control *self, const room *source, notice kind) {
    for (size_t i = 0; self && i < self->count; i++)
        if (begin_notice(self->callers[i], source, kind)) caller_end_line(self->callers[i]);
}

void control_room_opened(control *self, const room *opened) {
    publish_notice(self, opened, NOTICE_ROOM_OPENED);
}

void control_room_closing(control *self, const room *closing) {
    for (size_t i = 0; self && i < self->count; i++) {
        caller *waiter = self->callers[i];
        while (waiter->debt_room == closing) caller_refuse(waiter, caller_pay(waiter), "the room has closed");
    }
    publish_notice(self, closing, NOTICE_ROOM_CLOSED);
}

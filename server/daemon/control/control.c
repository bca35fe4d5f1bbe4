#include "server/daemon/control/control.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "server/daemon/control/dispatch.h"
#include "server/daemon/control/events.h"
#include "server/daemon/control/moderation.h"
#include "server/daemon/net/control_socket.h"
#include "server/daemon/ops/logger.h"

/* A dump may have grown a buffer far past this. */
#define KEPT_BYTES 65536

struct control {
    control_host host;
    uv_pipe_t *listener;
    char *path;
    struct stat bound; /* The file that was made there. */
    control_clients clients;
};

static void flush(control_client *self) {
    channel_send(&self->channel, self->out.data, self->out.size);
    self->out.size = 0;
    if (self->out.capacity > KEPT_BYTES) buffer_free(&self->out);
}

static void hang_up(control_client *self) {
    flush(self);
    request_abandon_all(self);
    self->closing = true;
    if (self->peers && self->subscribing.events) events_update_rooms(self->peers, self->host.rooms);
    channel_close(&self->channel, CHANNEL_LINGER_MS);
}

static void dismiss(control_client *self, const char *what, size_t limit, const char *unit) {
    request *refused = request_create(self);
    request_enqueue(refused);
    (void)request_fail(refused, "%s is over the limit of %zu %s", what, limit, unit);
    request_finish(refused);
    hang_up(self);
}

/* Returns whether whole lines are still waiting. */
static bool take_lines(control_client *self) {
    size_t taken = 0;
    bool waiting = false;
    while (taken < self->in.size && !waiting) {
        const uint8_t *line = self->in.data + taken, *end = memchr(line, '\n', self->in.size - taken);
        if (!end) break;
        size_t size = (size_t)(end - line);
        waiting = control_client_behind(self, 1) || !request_take(self, line, size);
        if (!waiting) taken += size + 1;
    }
    if (taken > 0) buffer_consume(&self->in, taken);
    return waiting;
}

static void serve(control_client *self) {
    if (self->closing) return;
    request_pass_over_stuck_rooms(self->oldest);
    flush(self);
    events_report_dropped(self);
    bool waiting = take_lines(self);
    flush(self);
    bool overlong = !waiting && self->in.size > CONTROL_LINE_BYTES_MAX;
    channel_listen(&self->channel, !waiting && !overlong);
    bool listening = self->subscribed.events != 0 || channel_backlog_bytes(&self->channel) > 0;
    bool owed = self->owed > 0;
    bool done = self->finished && !waiting && !owed && !(listening && channel_peer_reads(&self->channel));
    if (done) {
        hang_up(self);
    } else if (overlong && !owed) {
        dismiss(self, "a line", CONTROL_LINE_BYTES_MAX, "bytes");
    }
}

static void on_received(void *owner, const uint8_t *bytes, size_t size) {
    control_client *self = owner;
    buffer_append(&self->in, bytes, size);
    if ((size > 0 && memchr(bytes, '\n', size)) || self->in.size > CONTROL_LINE_BYTES_MAX) serve(self);
}

static void on_ended(void *owner) {
    control_client *self = owner;
    self->finished = true;
    buffer_append_text(&self->in, "\n");
    serve(self);
}

static void on_closed(void *owner) {
    control_client *self = owner;
    control_clients *socket = self->peers;
    for (size_t i = 0; socket && i < socket->count; i++)
        if (socket->items[i] == self) socket->items[i] = socket->items[--socket->count];
    buffer_free(&self->in);
    buffer_free(&self->out);
    free(self);
}

static const channel_handlers handlers = {on_received, on_ended, on_closed};

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) return;
    control *self = listener->data;
    size_t open = 0, most = (size_t)self->host.rooms->settings->server.control_connections_max;
    for (size_t i = 0; i < self->clients.count; i++) open += !self->clients.items[i]->closing;
    control_client *arrived = mem_alloc(1, sizeof *arrived);
    arrived->host = self->host;
    arrived->peers = &self->clients;
    arrived->json.out = &arrived->out;
    self->clients.items =
        mem_grow(self->clients.items, &self->clients.capacity, self->clients.count + 1, sizeof *self->clients.items);
    self->clients.items[self->clients.count++] = arrived;
    if (!channel_accept(&arrived->channel, listener, &handlers, arrived))
        on_closed(arrived);
    else if (open >= most)
        dismiss(arrived, "this connection", most, "at once (server.control_connections_max)");
}

static void on_room_opened(void *context, room_handle *opened) {
    control *self = (control *)((char *)context - offsetof(control, clients));
    moderation_apply_bans(self->host.bans, opened);
    if (self->host.mutes->count > 0) moderation_send_mutes(self->host.mutes, opened);
    publish_room_opened(&self->clients, opened);
}

static void on_room_closed(void *context, room_handle *closed) {
    const control_clients *clients = context;
    publish_room_closed(closed);
    for (size_t i = 0; i < clients->count; i++) {
        request *asked = clients->items[i]->oldest;
        if (asked && asked->awaits_close && asked->handle == closed) request_finish(asked);
    }
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static bool open_listener(control *self, uv_loop_t *loop, orr_error *error) {
    int descriptor = control_socket_bind(store_folder(self->host.rooms->store), error);
    if (descriptor < 0) return false;
    uv_pipe_t *listener = mem_alloc(1, sizeof *listener);
    uv_pipe_init(loop, listener, false);
    listener->data = self;
    int status = uv_pipe_open(listener, descriptor);
    if (status == 0) status = uv_listen((uv_stream_t *)listener, SOMAXCONN, on_connection);
    uv_pipe_t *unwanted = status == 0 ? self->listener : listener;
    if (unwanted) uv_close((uv_handle_t *)unwanted, free_handle);
    if (status != 0) return FAIL(error, "%s: %s", self->path, uv_strerror(status));
    self->listener = listener;
    stat(self->path, &self->bound);
    return true;
}

control *control_start(uv_loop_t *loop, const control_host *host, orr_error *error) {
    control *self = mem_alloc(1, sizeof *self);
    *self = (control){.host = *host, .path = mem_format("%s/" CONTROL_SOCKET_NAME, store_folder(host->rooms->store))};
    if (!open_listener(self, loop, error)) {
        free(self->path);
        free(self);
        return NULL;
    }
    host->rooms->observer = (room_observer){publish_events, publish_message, on_room_opened,
                                            on_room_closed, &self->clients,  publish_effects};
    return self;
}

static bool socket_is_ours(const control *self) {
    struct stat found;
    return stat(self->path, &found) == 0 && found.st_dev == self->bound.st_dev && found.st_ino == self->bound.st_ino;
}

void control_tend(control *self) {
    if (!self || socket_is_ours(self) || !store_reclaim_folder(self->host.rooms->store)) return;
    orr_error error;
    if (!open_listener(self, self->listener->loop, &error)) return;
    logger_warn(NULL, "%s had gone, and has been made again", self->path);
    if (self->host.bans->count > 0 && !bans_save(self->host.bans, &error)) logger_error(NULL, "%s", error.message);
}

static void on_listener_closed(uv_handle_t *listener) {
    control *self = listener->data;
    free(listener);
    free(self->clients.items);
    free(self->path);
    free(self);
}

void control_stop(control *self) {
    if (!self) return;
    for (size_t i = 0; i < self->clients.count; i++) {
        control_client *leaving = self->clients.items[i];
        leaving->peers = NULL;
        if (leaving->closing) continue;
        if (leaving->oldest && !leaving->oldest->away) {
            (void)request_fail(leaving->oldest, "the server is shutting down");
            request_finish(leaving->oldest);
        }
        hang_up(leaving);
    }
    self->host.rooms->observer = (room_observer){0};
    if (socket_is_ours(self)) unlink(self->path);
    uv_close((uv_handle_t *)self->listener, on_listener_closed);
}

void control_turn(control *self) {
    for (size_t i = 0; self && i < self->clients.count; i++) serve(self->clients.items[i]);
}

void control_reloaded(control *self, uint64_t number, reload_changes changes, const problems *refusal) {
    for (size_t i = 0; self && i < self->clients.count; i++) {
        request *asked = self->clients.items[i]->oldest;
        if (!asked || asked->awaited_reload != number) continue;
        json_int(&asked->json, "changed", (int64_t)changes.sets);
        json_int(&asked->json, "modes_changed", (int64_t)changes.modes);
        request_finish_with(asked, refusal);
    }
}

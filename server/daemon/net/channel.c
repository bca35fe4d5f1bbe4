#include "server/daemon/net/channel.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "server/daemon/net/batch_send.h"

/* These bound how long one sender can hold the loop. */
#define READ_BYTES 4096
#define READS_PER_TURN 32

static bool released(const channel *self) {
    return uv_is_closing((const uv_handle_t *)&self->poll);
}

static void on_ready(uv_poll_t *poll, int status, int events);

/* A new socket is writable, so asking for that gets the unread bytes delivered without more having to arrive. */
static void watch(channel *self) {
    if (released(self)) return;
    int events = self->listening && !self->ended ? UV_READABLE : 0;
    if (self->backlog.size > 0 || self->starting) events |= UV_WRITABLE;
    if (events != self->watched_events) uv_poll_start(&self->poll, events, on_ready);
    self->watched_events = events;
}

static void drop_backlog(channel *self) {
    buffer_free(&self->backlog);
    self->backlog_sent_bytes = 0;
}

static void on_closed(uv_handle_t *handle) {
    channel *self = handle->data;
    drop_backlog(self);
    buffer_free(&self->unread);
    self->handlers->closed(self->owner);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void hang_up(channel *self) {
    if (released(self)) return;
    channel_send_farewell(self);
    self->broken = true;
    if (self->linger) uv_close((uv_handle_t *)self->linger, free_handle);
    uv_close((uv_handle_t *)&self->poll, on_closed);
    close(self->descriptor);
}

/* Closing a socket with unread input resets it, and a reset can overtake our last words. So we only stop writing, and
 * discard input until the peer hangs up too. */
static void continue_closing(channel *self) {
    if (self->backlog.size > 0) return;
    if (self->ended || self->broken)
        hang_up(self);
    else if (self->farewell.size == 0)
        shutdown(self->descriptor, SHUT_WR);
}

/* Returns how many bytes need not be kept. After a failure that is all of them, and the next read reports it. */
static size_t bytes_done(channel *self, size_t size, ssize_t result) {
    if (result >= 0) return (size_t)result;
    self->broken = result != -EAGAIN && result != -EINTR;
    return self->broken ? size : 0;
}

static void write_backlog(channel *self) {
    size_t size = channel_backlog_bytes(self);
    ssize_t result = plain_send(self->descriptor, self->backlog.data + self->backlog_sent_bytes, size);
    self->backlog_sent_bytes += bytes_done(self, size, result);
    if (channel_backlog_bytes(self) == 0) {
        drop_backlog(self);
    } else if (self->backlog_sent_bytes > self->backlog.size / 2) { /* Seldom enough to move each byte about once. */
        buffer_consume(&self->backlog, self->backlog_sent_bytes);
        self->backlog_sent_bytes = 0;
    }
}

static void deliver(channel *self, const uint8_t *bytes, size_t size) {
    if (!self->linger || self->farewell.size > 0) self->handlers->received(self->owner, bytes, size);
}

static void deliver_unread(channel *self) {
    buffer unread = self->unread;
    self->unread = (buffer){0};
    self->starting = false;
    deliver(self, unread.data, unread.size);
    buffer_free(&unread);
}

static void read_input(channel *self) {
    uint8_t bytes[READ_BYTES];
    for (int i = 0; i < READS_PER_TURN && self->listening && !self->ended && !released(self); i++) {
        ssize_t size = recv(self->descriptor, bytes, sizeof bytes, 0);
        if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
        self->ended = size <= 0;
        if (!self->ended)
            deliver(self, bytes, (size_t)size);
        else if (!self->linger)
            self->handlers->ended(self->owner);
        if (size < READ_BYTES) return;
    }
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    channel *self = poll->data;
    if (status < 0) { /* libuv has stopped watching. Reading and writing find out what is wrong. */
        self->watched_events = 0;
        events = UV_READABLE | UV_WRITABLE;
    }
    if ((events & UV_WRITABLE) && self->backlog.size > 0) write_backlog(self);
    if (self->starting) deliver_unread(self);
    if (events & UV_READABLE) read_input(self);
    if (self->linger && !released(self)) continue_closing(self);
    watch(self);
}

void channel_open(channel *self, uv_loop_t *loop, channel_socket socket, const channel_handlers *handlers,
                  void *owner) {
    *self = (channel){.descriptor = socket.descriptor,
                      .listening = true,
                      .starting = true,
                      .backlog = socket.unsent,
                      .unread = socket.unread,
                      .handlers = handlers,
                      .owner = owner};
    if (uv_poll_init(loop, &self->poll, socket.descriptor) != 0) abort(); /* The kernel is out of memory. */
    self->poll.data = self;
    watch(self);
}

bool channel_accept(channel *self, uv_stream_t *listener, const channel_handlers *handlers, void *owner) {
    uv_pipe_t *accepted = mem_alloc(1, sizeof *accepted);
    uv_pipe_init(listener->loop, accepted, false);
    int descriptor = -1;
    uv_accept(listener, (uv_stream_t *)accepted);
    uv_fileno((uv_handle_t *)accepted, &descriptor);
    descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    uv_close((uv_handle_t *)accepted, free_handle);
    if (descriptor >= 0) channel_open(self, listener->loop, (channel_socket){descriptor}, handlers, owner);
    return descriptor >= 0;
}

void channel_listen(channel *self, bool listening) {
    self->listening = listening;
    watch(self);
}

void channel_finish_send(channel *self, const uint8_t *bytes, size_t size, ssize_t result) {
    size_t done = bytes_done(self, size, result);
    if (done == size) return;
    buffer_append(&self->backlog, bytes + done, size - done);
    watch(self);
}

void channel_send(channel *self, const uint8_t *bytes, size_t size) {
    if (self->broken || size == 0) return;
    channel_finish_send(self, bytes, size, self->backlog.size > 0 ? 0 : plain_send(self->descriptor, bytes, size));
}

void channel_send_farewell(channel *self) {
    channel_send(self, self->farewell.data, self->farewell.size);
    buffer_free(&self->farewell);
}

bool channel_peer_reads(const channel *self) {
    struct pollfd hangup = {.fd = self->descriptor};
    return !self->broken && poll(&hangup, 1, 0) <= 0;
}

static void on_linger_over(uv_timer_t *timer) {
    hang_up(timer->data);
}

void channel_close(channel *self, uint64_t linger_ms) {
    assert(!self->linger && !released(self));
    if (linger_ms == 0) {
        hang_up(self);
        return;
    }
    self->linger = mem_alloc(1, sizeof *self->linger);
    uv_timer_init(self->poll.loop, self->linger);
    self->linger->data = self;
    uv_timer_start(self->linger, on_linger_over, linger_ms, 0);
    channel_listen(self, true);
    continue_closing(self);
}

channel_socket channel_detach(channel *self) {
    assert(!self->linger && !released(self));
    channel_socket socket = {self->descriptor, self->unread};
    if (self->backlog.size > 0)
        buffer_append(&socket.unsent, self->backlog.data + self->backlog_sent_bytes, channel_backlog_bytes(self));
    self->unread = (buffer){0};
    self->descriptor = -1;
    self->broken = true;
    uv_close((uv_handle_t *)&self->poll, on_closed);
    return socket;
}

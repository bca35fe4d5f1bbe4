#include "server/net/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/memory.h"

/* libuv reads at most 32 times a turn, so this also bounds how long one sender can hold the loop. */
#define READ_BYTES 4096

/* libuv borrows `writing` until the write is done; meanwhile more gathers in `waiting`. */
typedef struct channel_backlog {
    uv_write_t request;
    buffer writing, waiting;
} channel_backlog;

typedef struct channel_linger {
    uv_timer_t timer;
} channel_linger;

static void on_closed(uv_handle_t *handle) {
    channel *self = handle->data;
    self->handlers->closed(self->owner);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void hang_up(channel *self) {
    if (uv_is_closing(&self->handle)) return;
    if (self->linger) uv_close((uv_handle_t *)&self->linger->timer, free_handle);
    uv_close(&self->handle, on_closed);
}

/* Closing a socket with unread input resets it, and a reset can overtake our last words. So we only stop writing, and
 * discard input until the peer hangs up too. */
static void continue_closing(channel *self) {
    if (self->backlog) return;
    if (self->ended || self->broken)
        hang_up(self);
    else
        shutdown(self->descriptor, SHUT_WR);
}

static void lend_read_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *lent) {
    (void)handle;
    (void)suggested;
    /* Every read is handled before the next begins, so all connections share this. */
    static char bytes[READ_BYTES];
    *lent = uv_buf_init(bytes, sizeof bytes);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *bytes) {
    channel *self = stream->data;
    if (size >= 0) {
        if (size > 0 && !self->linger) self->handlers->received(self->owner, (uint8_t *)bytes->base, (size_t)size);
        return;
    }
    uv_read_stop(stream);
    self->ended = true;
    if (self->linger)
        continue_closing(self);
    else
        self->handlers->ended(self->owner);
}

void channel_listen(channel *self, bool listening) {
    if (listening && !self->ended)
        uv_read_start(&self->stream, lend_read_buffer, on_read);
    else
        uv_read_stop(&self->stream);
}

void channel_accept(channel *self, uv_stream_t *listener, const channel_handlers *handlers, void *owner) {
    *self = (channel){.handlers = handlers, .owner = owner, .descriptor = -1};
    if (listener->type == UV_TCP)
        uv_tcp_init(listener->loop, &self->tcp);
    else
        uv_pipe_init(listener->loop, &self->pipe, false);
    self->handle.data = self;
    /* libuv promises that this succeeds once in each connection callback. */
    uv_accept(listener, &self->stream);
    uv_fileno(&self->handle, &self->descriptor);
    channel_listen(self, true);
}

static void drop_backlog(channel *self) {
    buffer_free(&self->backlog->writing);
    buffer_free(&self->backlog->waiting);
    free(self->backlog);
    self->backlog = NULL;
}

static void on_written(uv_write_t *request, int status);

static void write_backlog(channel *self) {
    channel_backlog *backlog = self->backlog;
    buffer_free(&backlog->writing);
    backlog->writing = backlog->waiting;
    backlog->waiting = (buffer){0};
    uv_buf_t bytes = {.base = (char *)backlog->writing.data, .len = backlog->writing.size};
    if (uv_write(&backlog->request, &self->stream, &bytes, 1, on_written) == 0) return;
    self->broken = true;
    drop_backlog(self);
}

static void on_written(uv_write_t *request, int status) {
    channel *self = request->handle->data;
    if (status < 0 || uv_is_closing(&self->handle)) self->broken = true;
    if (!self->broken && self->backlog->waiting.size > 0)
        write_backlog(self);
    else
        drop_backlog(self);
    if (self->linger) continue_closing(self);
}

void channel_send(channel *self, const uint8_t *bytes, size_t size) {
    if (self->broken || size == 0) return;
    if (self->backlog) {
        buffer_append(&self->backlog->waiting, bytes, size);
        return;
    }
    ssize_t result = send(self->descriptor, bytes, size, MSG_NOSIGNAL);
    if (result == (ssize_t)size) return;
    if (result < 0 && errno != EAGAIN && errno != EINTR) {
        self->broken = true; /* The next read reports it. */
        return;
    }
    size_t sent = result < 0 ? 0 : (size_t)result;
    self->backlog = mem_alloc(1, sizeof *self->backlog);
    buffer_append(&self->backlog->waiting, bytes + sent, size - sent);
    write_backlog(self);
}

size_t channel_backlog_bytes(const channel *self) {
    return self->backlog ? self->backlog->writing.size + self->backlog->waiting.size : 0;
}

bool channel_peer_reads(const channel *self) {
    struct pollfd hangup = {.fd = self->descriptor};
    return !self->broken && poll(&hangup, 1, 0) <= 0;
}

static void on_linger_over(uv_timer_t *timer) {
    hang_up(timer->data);
}

void channel_close(channel *self, uint64_t linger_ms) {
    self->linger = mem_alloc(1, sizeof *self->linger);
    uv_timer_init(self->handle.loop, &self->linger->timer);
    self->linger->timer.data = self;
    if (linger_ms == 0) {
        hang_up(self);
        return;
    }
    uv_timer_start(&self->linger->timer, on_linger_over, linger_ms, 0);
    channel_listen(self, true);
    continue_closing(self);
}

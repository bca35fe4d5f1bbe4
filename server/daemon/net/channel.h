/* A connected stream socket, TCP or Unix, whose writes never block and allocate only when the peer is behind. The loop
 * only watches the descriptor and does not own it, so a socket can move to another loop. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/buffer.h"

/* How long closing usually waits for a peer to take the last bytes. */
#define CHANNEL_LINGER_MS 1000

typedef struct channel_handlers {
    /* A channel's first call has the socket's `unread` bytes, even if there are none. */
    void (*received)(void *owner, const uint8_t *bytes, size_t size);
    /* The peer will send no more, though it may still read. The owner must close the channel, now or later. */
    void (*ended)(void *owner);
    /* After channel_close or channel_detach, once the loop has let go. */
    void (*closed)(void *owner);
} channel_handlers;

/* A socket that is on no loop. */
typedef struct channel_socket {
    int descriptor; /* Non-blocking. */
    buffer unread, unsent;
} channel_socket;

/* Embedded in its owner, which must last until `closed`. */
typedef struct channel {
    int descriptor; /* -1 once detached. */
    bool broken;    /* A write failed: there is no point in another. */
    bool ended, listening, starting;
    buffer backlog; /* Holds no memory while the peer keeps up. */
    size_t backlog_sent_bytes;
    buffer unread;
    int watched_events;
    const channel_handlers *handlers;
    void *owner;
    uv_timer_t *linger; /* NULL until it is closing. */
    buffer farewell; /* What the owner puts here before closing waits for channel_send_farewell, or the linger's end. */
    uv_poll_t poll;
} channel;

/* Takes the socket and its buffers, and starts reading. No handler is called before the loop next polls. */
void channel_open(channel *self, uv_loop_t *loop, channel_socket socket, const channel_handlers *handlers, void *owner);
/* Opens the connection that a Unix `listener` announced. False if there is no descriptor for it. */
bool channel_accept(channel *self, uv_stream_t *listener, const channel_handlers *handlers, void *owner);
/* While it is not listening, the kernel's buffer fills and holds the peer back. */
void channel_listen(channel *self, bool listening);
void channel_send(channel *self, const uint8_t *bytes, size_t size);
/* For a caller that sent the bytes itself, which it may do only while there is no backlog. Keeps what the kernel did
 * not take. `result` is as in a batched_send. */
void channel_finish_send(channel *self, const uint8_t *bytes, size_t size, ssize_t result);
static inline size_t channel_backlog_bytes(const channel *self) {
    return self->backlog.size - self->backlog_sent_bytes;
}
/* Tells a peer that has only stopped sending from one that has gone. Over TCP, only after a write. */
bool channel_peer_reads(const channel *self);
/* Gives the peer up to `linger_ms` to take what was sent. Only `closed` is called after this, and `received` while a
 * farewell waits. */
void channel_close(channel *self, uint64_t linger_ms);
void channel_send_farewell(channel *self);
/* Gives the socket back at once. Only `closed` is called after this. */
channel_socket channel_detach(channel *self);

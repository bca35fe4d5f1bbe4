/* An accepted stream socket, TCP or Unix, whose writes never block and allocate only when the peer is behind. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/buffer.h"

typedef struct channel channel;

typedef struct channel_handlers {
    void (*received)(void *owner, const uint8_t *bytes, size_t size);
    /* The peer will send no more, though it may still read. The owner must close the channel, now or later. */
    void (*ended)(void *owner);
    /* After channel_close, once the descriptor is released. */
    void (*closed)(void *owner);
} channel_handlers;

/* Embedded in its owner, which must last until `closed`. */
struct channel {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_pipe_t pipe;
    };
    int descriptor;
    const channel_handlers *handlers;
    void *owner;
    struct channel_backlog *backlog; /* NULL while the peer keeps up. */
    struct channel_linger *linger;   /* NULL until it is closing. */
    bool broken;                     /* A write failed: there is no point in another. */
    bool ended;
};

/* Takes the connection that `listener` announced and starts reading. */
void channel_accept(channel *self, uv_stream_t *listener, const channel_handlers *handlers, void *owner);
/* While it is not listening, the kernel's buffer fills and holds the peer back. */
void channel_listen(channel *self, bool listening);
void channel_send(channel *self, const uint8_t *bytes, size_t size);
size_t channel_backlog_bytes(const channel *self);
/* Tells a peer that has only stopped sending from one that has gone. Over TCP, only after a write. */
bool channel_peer_reads(const channel *self);
/* Gives the peer up to `linger_ms` to take what was sent. Only `closed` is called after this. */
void channel_close(channel *self, uint64_t linger_ms);

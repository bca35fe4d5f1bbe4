/* How a connection carries a session. A transport (TCP, WebSocket) only moves bytes; limits, timeouts and the
 * handling of slow clients belong to the session, so they are the same over every transport.
 *
 * A transport embeds `transport` in its connection and calls session_open. The pairing ends in one of two ways: the
 * session calls `close`, or the transport calls session_lost. After either, neither side calls the other again.
 * Any session_ function may call `send` and `close` before it returns; those never call back into the session. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How long `close` may spend delivering the last bytes to a client that is not reading. */
#define TRANSPORT_LINGER_MS 1000

typedef struct session session;
typedef struct session_hub session_hub;
typedef struct transport transport;

typedef struct transport_methods {
    const char *name; /* "tcp" or "websocket". */
    /* Takes whole frames, each after its 4-byte big-endian length. Never blocks: it copies what it cannot write. */
    void (*send)(transport *transport, const uint8_t *frames, size_t size);
    /* What `send` took and the kernel has not. The session skips snapshots until this is 0, and bounds it. */
    size_t (*backlog_bytes)(const transport *transport);
    /* Whether the peer has gone in a way that no callback will report. Asked at every sweep. */
    bool (*gone)(transport *transport);
    /* Delivers the backlog if it can within TRANSPORT_LINGER_MS, hangs up, and frees the connection. */
    void (*close)(transport *transport);
} transport_methods;

struct transport {
    const transport_methods *methods;
    int descriptor; /* Of its TCP socket. */
    char peer[64];  /* HOST:PORT, for logs and `players`. */
};

/* NULL when the server is full, in which case it has already sent the error and called `close`. */
session *session_open(session_hub *hub, transport *carrier);
/* Bytes of a stream of length-prefixed frames, split anywhere. */
void session_receive_stream(session *client, const uint8_t *bytes, size_t size);
/* A piece of a message that has no length prefix; `last` ends it. The session reassembles it and bounds its size. */
void session_receive_part(session *client, const uint8_t *bytes, size_t size, bool last);
/* Sends an error frame and closes: for faults that only the transport can see, such as a text message. */
void session_refuse(session *client, const char *code, const char *message);
/* The peer will send no more. False if there is no point in going on: then the transport calls session_lost. */
bool session_finish_receiving(session *client);
/* The peer hung up or the connection failed. Frees the session. */
void session_lost(session *client);

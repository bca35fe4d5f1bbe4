/* One game client's connection: framing, limits and timeouts. TCP and WebSocket differ only in their framing. */
#pragma once

#include "host/ip.h"
#include "proto/wire/message.h"
#include "server/daemon/net/batch_send.h"
#include "server/daemon/net/channel.h"
#include "server/daemon/net/pacer.h"
#include "server/daemon/net/peer.h"
#include "server/daemon/net/websocket.h"

typedef struct session_hub session_hub;

typedef struct session {
    /* What sending a snapshot reads comes first, to share a cache line with the start of the channel. */
    session_hub *hub;
    websocket *websocket; /* NULL over TCP. */
    bool open;            /* Until it ends or is detached. */
    bool greeted, answered, overflowed;
    bool finished_unanswered; /* It stopped sending before it was sent anything, so it may have heard nothing. */
    bool returns_receipts;    /* As messages. Other WebSocket clients get theirs as pings. */
    double stalled_s;
    pacer pacer;
    channel channel;

    uint64_t id;               /* Counts up from 1, over all hubs. */
    void *owner;               /* The handlers' own. */
    char peer[PEER_NAME_SIZE]; /* HOST:PORT, or only the host of a client behind a trusted proxy. */
    ip_address address;        /* The same host. */
    bool local;                /* It came straight from loopback, so the limits for each address spare it. */
    size_t index;              /* In the hub's list. */
    frame_reader reader;
    byte_span input;  /* While a request is handled, the bytes that came after it. */
    double allowance; /* Messages that it may still send. */
    double age_s, frame_age_s;
    double reach_checked_s; /* Its age then. */
} session;

/* One session's part of a buffer of frames. */
typedef struct session_frames {
    session *client;
    size_t offset, size;
} session_frames;

/* "tcp" or "websocket". */
const char *session_transport(const session *client);
/* Whether the client is keeping up with what it was sent, and so may have a snapshot. */
bool session_ready(session *client);
/* How large its next snapshot should be at most; SIZE_MAX unless its link is slow. */
size_t session_ration_bytes(const session *client);
/* Sends whole frames. Never ends the session, so it is safe while walking a list of them. */
void session_send(session *client, const buffer *frames);
/* The same for the snapshots of up to BATCH_SENDS_MAX different sessions of one hub, each open and ready, at less cost.
 */
void session_send_batch(const session_frames *parts, size_t count, const buffer *frames);
/* Sends the error and, if it is fatal, ends the session. */
void session_fail(session *client, const wire_error *error);
/* Ends it with no error. */
void session_close(session *client);
void session_refuse(session *client, const char *code, const char *message);
#define SESSION_FAIL(session, ...)                        \
    do {                                                  \
        wire_error failure = wire_error_new(__VA_ARGS__); \
        session_fail(session, &failure);                  \
    } while (0)

/* The rest is for the hub. */
void session_earn(session *client, double elapsed_s);
void session_receive(session *client, const uint8_t *bytes, size_t size);
/* The peer will send no more. */
void session_finish_receiving(session *client);
void session_enforce_timeouts(session *client, double elapsed_s);

/* Every game client's session, over whichever transport: framing, limits and timeouts. What a request means is for
 * the hub's handlers to say. */
#pragma once

#include "proto/wire/message.h"
#include "server/net/transport.h"
#include "server/ops/metrics.h"
#include "server/settings/server_table.h"

struct session {
    uint64_t id; /* Counts up from 1. */
    void *owner; /* The handlers' own. */
    session_hub *hub;
    transport *transport; /* NULL once it has ended. */
    frame_reader reader;
    buffer parts;
    double allowance; /* Messages that it may still send. */
    double age_s, frame_age_s, stalled_s;
    double reach_checked_s; /* Its age then. */
    bool greeted, answered, overflowed;
    bool finished_unanswered; /* It stopped sending before it was sent anything, so it may have heard nothing. */
};

typedef struct hub_handlers {
    void *context;
    /* The first request is a hello, and no later one is. */
    void (*request)(void *context, session *session, const wire_request *request);
    /* Once for every session. `reason` is the error that it was sent, or NULL if the client hung up. */
    void (*ended)(void *context, session *session, const wire_error *reason);
} hub_handlers;

struct session_hub {
    const server_settings *settings;
    hub_handlers handlers;
    size_t sessions_max; /* What the descriptor limit leaves room for. */
    server_metrics metrics;
    char codes[METRICS_REASONS_MAX][WIRE_CODE_SIZE];
    session **sessions; /* Ended ones stay until the next sweep, so that a pointer outlives the call that ends it. */
    size_t count, capacity;
    unpacker unpacker;
    buffer frame;
};

/* Borrows the settings, and follows any change to them. */
session_hub *hub_create(const server_settings *settings, size_t sessions_max, hub_handlers handlers);
/* Ends every session with this error. */
void hub_end_all(session_hub *hub, const wire_error *error);
/* End its sessions first. */
void hub_destroy(session_hub *hub);
size_t hub_clients_max(const session_hub *hub);
/* Enforces the timeouts. Call it several times a second. */
void hub_sweep(session_hub *hub, double elapsed_s);

/* Whether the client has taken all that it was sent. */
bool session_ready(session *client);
/* Sends whole frames. Never ends the session, so it is safe while walking a list of them. */
void session_send(session *client, const buffer *frames);
/* Sends the error and, if it is fatal, ends the session. */
void session_fail(session *client, const wire_error *error);
#define SESSION_FAIL(session, ...)                        \
    do {                                                  \
        wire_error failure = wire_error_new(__VA_ARGS__); \
        session_fail(session, &failure);                  \
    } while (0)

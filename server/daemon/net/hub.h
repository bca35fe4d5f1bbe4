/* The sessions of one loop. A hub and its sessions belong to that loop's thread; a session moves to another hub as a
 * transfer, and all hubs add to the same totals. What a request means is for the hub's handlers to say. */
#pragma once

#include "server/daemon/net/hub_totals.h"
#include "server/daemon/net/session.h"
#include "server/daemon/settings/server_table.h"

typedef struct hub_handlers {
    void *context;
    /* Only `rooms` comes before a connection's one hello. An adopted session has had its hello. */
    void (*request)(void *context, session *session, const wire_request *request);
    /* Once for every session that is not detached. `reason` is the error that it was sent, or NULL if it hung up. */
    void (*ended)(void *context, session *session, const wire_error *reason);
} hub_handlers;

struct session_hub {
    uv_loop_t *loop;
    hub_totals *totals;
    hub_handlers handlers;
    session **sessions; /* Ended ones stay until their sockets close, so a pointer outlives the call that ends it. */
    size_t count, capacity;
    unpacker unpacker;
    uint64_t file_period_end_ms, file_bytes; /* What has been sent of files in this period. */
    buffer frame, messages; /* Scratch: a frame of the hub's own, and frames made into WebSocket messages. */
    server_settings settings;
};

/* A session that is on no loop. It still counts as a client, and any one thread may own it. */
typedef struct session_transfer session_transfer;

/* Borrows `totals` and copies `settings`. A hub without sessions holds no descriptor, and nothing on the loop. */
session_hub *hub_create(uv_loop_t *loop, hub_totals *totals, const server_settings *settings, hub_handlers handlers);
/* For a reload. */
void hub_configure(session_hub *hub, const server_settings *settings);
/* Ends every session with this error. Their sockets close within CHANNEL_LINGER_MS, as the loop runs. */
void hub_end_all(session_hub *hub, const wire_error *error);
/* End its sessions and let the loop drain first. Accepts NULL. */
void hub_destroy(session_hub *hub);
/* Enforces the timeouts, and renews the allowances of messages. Call it several times a second while `count` > 0. */
void hub_sweep(session_hub *hub, double elapsed_s);

static inline size_t hub_clients_max(const session_hub *hub) {
    size_t wanted = (size_t)hub->settings.clients_max, possible = hub->totals->sessions_max;
    return wanted < possible ? wanted : possible;
}

/* Each takes a new connection's descriptor, and refuses the client if the server is full. */
void hub_accept_tcp(session_hub *hub, int descriptor);
/* After the handshake. `unread` came with it, and `forwarded_for` is its X-Forwarded-For header or NULL. */
void hub_accept_websocket(session_hub *hub, int descriptor, byte_span unread, const char *forwarded_for);

/* Takes an open session off its hub, even from within its `request` handler. No handler hears of it again. */
session_transfer *session_detach(session *client);
/* Consumes the transfer. Adopting calls no handler, so there is time to set `owner`: the requests
 * that followed the hello are delivered when the loop next polls. */
session *hub_adopt(session_hub *hub, session_transfer *transfer);

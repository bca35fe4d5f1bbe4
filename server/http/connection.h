/* What the parts of server/http share: http.c accepts connections, routes.c answers their requests, and websocket.c
 * carries a session over those that upgrade. */
#pragma once

#include <libwebsockets.h>

#include "server/http/http.h"

typedef struct http_connection {
    transport transport; /* First, so that a transport leads back to its connection. */
    http_server *server;
    struct lws *socket;

    /* Without a session a connection is on the clock, and in the server's list of such. */
    struct lws_dll2 waiting;
    double waiting_since_s, deadline_s;

    session *session;
    buffer frames;        /* Not yet given to libwebsockets. */
    size_t last_bytes;    /* Of the message that it was given last. */
    int neglected_sweeps; /* In a row, at which it had left input unread. */
    bool closing;
} http_connection;

/* The listening socket is ours and not the library's: that gives a bind error its cause, and bounds connections. */
struct http_server {
    http_options options;
    char *origins;
    struct sockaddr_storage address;
    int listen_fd;
    uv_poll_t listener;
    uv_poll_cb accept;
    uv_timer_t sweeper;

    struct lws_context *context;
    struct lws_vhost *host;
    struct lws_dll2_owner waiting; /* Oldest first. */
    size_t connection_count;
    buffer staged;
    enum { SERVING, DRAINING, DESTROYING } phase;
};

void http_resume_accepting(http_server *server);
const http_options *http_server_options(const http_server *server);
/* Hangs up on the connection after `timeout_s`, or sooner if its place is needed. */
void http_connection_set_deadline(http_connection *connection, double timeout_s);
void http_connection_clear_deadline(http_connection *connection);
/* Returns the bytes after the headroom that lws_write needs, in memory that lasts until the next call. */
uint8_t *http_connection_stage(http_connection *connection, const void *bytes, size_t size);

void routes_answer(http_connection *connection, const char *path);
/* Answers a request that it does not allow. */
bool routes_allow_upgrade(http_connection *connection, const char *protocol);

void websocket_opened(http_connection *connection);
void websocket_received(http_connection *connection, const uint8_t *bytes, size_t size);
/* False to hang up. */
bool websocket_writable(http_connection *connection);
void websocket_lost(http_connection *connection);

/* What an HTTP port answers. Every port has /healthz, and the options add the rest. A new route is a row in routes.c.
 */
#pragma once

#include "base/buffer.h"
#include "server/daemon/net/hub.h"

typedef struct http_options {
    const struct sockaddr *address;
    /* Connections at once that are not WebSockets. Past it, the oldest makes way. */
    size_t connections_max;
    void *context;
    /* Whether ticks are advancing. A false may append its reason. */
    bool (*healthy)(void *context, buffer *reason);
    /* If not NULL, answers /metrics. */
    void (*metrics)(void *context, buffer *out);
    /* If not NULL, serves the web page and takes WebSockets at /ws. */
    session_hub *hub;
    /* With a hub, answers /rooms with JSON. */
    void (*rooms)(void *context, buffer *out);
    /* Borrowed, so that it follows a reload. */
    const server_settings *settings;
    bool on_loopback; /* Filled in by the server. */
} http_options;

typedef struct http_request http_request;

/* Whether any route takes the method. */
bool routes_take_method(const char *method);
void routes_answer(http_request *request, const http_options *options);

/* An HTTP port, on libwebsockets and the daemon's loop. Every port answers /healthz; the options add the rest. */
#pragma once

#include <uv.h>

#include "base/buffer.h"
#include "server/net/transport.h"
#include "sim/orrery.h"

typedef struct http_server http_server;

typedef struct http_options {
    const struct sockaddr *address;
    /* Connections at once that have no session. Past it, the oldest makes way. */
    size_t connections_max;
    void *context;
    /* Whether ticks are advancing. A false may append its reason. */
    bool (*healthy)(void *context, buffer *reason);
    /* If not NULL, answers /metrics. */
    void (*metrics)(void *context, buffer *out);
    /* If not NULL, serves the web page and takes WebSockets at /ws. */
    session_hub *hub;
    /* Origins allowed beside the page's own, separated by commas or spaces; "*" for any. Copied; may be NULL. */
    const char *origins;
} http_options;

/* Set the descriptor limit first: libwebsockets sizes its tables by it. Let the loop drain after a failure too. */
http_server *http_start(uv_loop_t *loop, const http_options *options, orr_error *error);
/* With the real port, if port 0 was asked for. */
const struct sockaddr *http_address(const http_server *server);
/* Close the sessions first. Stops listening, and frees the server as the loop drains, which takes at most
 * TRANSPORT_LINGER_MS. No callback of the options is called again. Accepts NULL. */
void http_stop(http_server *server);
/* For a reload. Accepts NULL. */
void http_set_origins(http_server *server, const char *origins);

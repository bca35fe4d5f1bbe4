/* An HTTP port, on libmicrohttpd and the daemon's loop. */
#pragma once

#include "host/address.h"
#include "server/daemon/http/routes.h"

typedef struct http_server http_server;

http_server *http_start(uv_loop_t *loop, const http_options *options, orr_error *error);
/* With the real port, if port 0 was asked for. */
address http_address(const http_server *server);
/* Hangs up on all but the WebSockets, which are the hub's. No callback of the options is called again, and the server
 * frees itself as the loop turns. Accepts NULL. */
void http_stop(http_server *server);

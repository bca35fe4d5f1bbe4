/* The WebSocket handshake, after which the socket is the hub's. */
#pragma once

#include "server/daemon/http/routes.h"

/* Whether the request asks for a WebSocket. Any other offer, such as h2c, is passed over, as a server is free to. */
bool upgrade_wanted(http_request *request);
void upgrade_answer(http_request *request, const http_options *options);

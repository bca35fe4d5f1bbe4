/* The game port: sessions over TCP. */
#pragma once

#include <uv.h>

#include "host/address.h"
#include "server/net/transport.h"

typedef struct tcp_port tcp_port;

tcp_port *tcp_listen(uv_loop_t *loop, const struct sockaddr *where, session_hub *hub, orr_error *error);
/* With the real port, if port 0 was asked for. */
address tcp_address(const tcp_port *port);
/* End the sessions first. The port frees itself once their connections have closed. Accepts NULL. */
void tcp_stop(tcp_port *port);

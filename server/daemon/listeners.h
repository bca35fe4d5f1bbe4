/* Where the daemon listens: the game port, the web page and metrics. */
#pragma once

#include "host/flags.h"
#include "proto/json/writer.h"
#include "server/daemon/http/http.h"
#include "server/daemon/net/listener.h"
#include "server/daemon/settings/server_table.h"

/* Fill in the first four, and then open it. */
typedef struct listeners {
    uv_loop_t *loop;
    const server_settings *settings;
    session_hub *hub;
    http_options probes; /* Only `context`, `healthy`, `metrics` and `rooms`. */

    listener *game_port;
    http_server *web_port, *metrics_port;
} listeners;

exit_code listeners_open(listeners *self, orr_error *error);
/* Prints how to join. */
void listeners_announce(const listeners *self);
/* Writes "listen", "http" and "metrics" with their real ports; null for one that is off. */
void listeners_write(const listeners *self, json_writer *json);
void listeners_close(listeners *self);

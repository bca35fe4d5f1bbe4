#include "server/http/connection.h"

#include "host/clock.h"

const http_options *http_server_options(const http_server *server) {
    return &server->options;
}

void http_connection_set_deadline(http_connection *connection, double timeout_s) {
    connection->waiting_since_s = clock_now_s();
    connection->deadline_s = connection->waiting_since_s + timeout_s;
    lws_dll2_remove(&connection->waiting);
    lws_dll2_add_tail(&connection->waiting, &connection->server->waiting);
}

void http_resume_accepting(http_server *server) {
    if (server->phase == SERVING && !uv_is_active((uv_handle_t *)&server->listener))
        uv_poll_start(&server->listener, UV_READABLE, server->accept);
}

void http_connection_clear_deadline(http_connection *connection) {
    lws_dll2_remove(&connection->waiting);
    http_resume_accepting(connection->server);
}

uint8_t *http_connection_stage(http_connection *connection, const void *bytes, size_t size) {
    uint8_t *start = buffer_reserve(&connection->server->staged, LWS_PRE + size) + LWS_PRE;
    return memcpy(start, bytes, size);
}

/* A session's transport over a WebSocket: each frame travels as one binary message, without its length. */
#include <poll.h>

#include "proto/wire/frame.h"
#include "server/http/connection.h"
#include "server/net/peer.h"

static void send_frames(transport *transport, const uint8_t *frames, size_t size) {
    http_connection *connection = (http_connection *)transport;
    buffer_append(&connection->frames, frames, size);
    lws_callback_on_writable(connection->socket);
}

/* The library says only whether it holds a remainder, so the whole of the last message counts until it is gone. */
static size_t backlog_bytes(const transport *transport) {
    const http_connection *connection = (const http_connection *)transport;
    return connection->frames.size + (lws_partial_buffered(connection->socket) ? connection->last_bytes : 0);
}

/* If the library decides to hang up while it holds a remainder, it tells nobody, stops reading, and polls without rest
 * for five seconds. That shows as input which lies unread from one sweep to the next. */
static bool gone(transport *transport) {
    http_connection *connection = (http_connection *)transport;
    struct pollfd input = {.fd = transport->descriptor, .events = POLLIN};
    bool unread = lws_partial_buffered(connection->socket) && poll(&input, 1, 0) > 0;
    connection->neglected_sweeps = unread ? connection->neglected_sweeps + 1 : 0;
    return connection->neglected_sweeps > 1;
}

static void close_after_backlog(transport *transport) {
    http_connection *connection = (http_connection *)transport;
    connection->session = NULL;
    connection->closing = true;
    http_connection_set_deadline(connection, connection->neglected_sweeps > 1 ? 0 : TRANSPORT_LINGER_MS / 1000.0);
    lws_callback_on_writable(connection->socket);
}

static const transport_methods methods = {"websocket", send_frames, backlog_bytes, gone, close_after_backlog};

void websocket_opened(http_connection *connection) {
    connection->transport.descriptor = lws_get_socket_fd(connection->socket);
    peer_tune_socket(connection->transport.descriptor);
    http_connection_clear_deadline(connection);
    connection->transport.methods = &methods;
    connection->session = session_open(http_server_options(connection->server)->hub, &connection->transport);
}

void websocket_received(http_connection *connection, const uint8_t *bytes, size_t size) {
    connection->neglected_sweeps = 0;
    if (!connection->session) return;
    struct lws *socket = connection->socket;
    if (!lws_frame_is_binary(socket)) {
        session_refuse(connection->session, "bad_frame", "a WebSocket message must be binary, and this is text");
        return;
    }
    bool last = lws_is_final_fragment(socket) && lws_remaining_packet_payload(socket) == 0;
    session_receive_part(connection->session, bytes, size, last);
}

/* On libuv the library hangs up without a close frame, and at once, so that unread input turns into a reset which can
 * overtake the error that was just sent. This leaves the hanging up to the client, or to the deadline. */
static void say_goodbye(struct lws *socket) {
    static const uint8_t normal_close[] = {0x88, 2, LWS_CLOSE_STATUS_NORMAL >> 8, LWS_CLOSE_STATUS_NORMAL & 0xff};
    send(lws_get_socket_fd(socket), normal_close, sizeof normal_close, MSG_NOSIGNAL);
    shutdown(lws_get_socket_fd(socket), SHUT_WR);
}

bool websocket_writable(http_connection *connection) {
    struct lws *socket = connection->socket;
    byte_span unsent = {connection->frames.data, connection->frames.size};
    byte_span body;
    bool has_room = true;
    while (has_room && frame_next(&unsent, &body)) {
        uint8_t *staged = http_connection_stage(connection, body.data, body.size);
        if (lws_write(socket, staged, body.size, LWS_WRITE_BINARY) < 0) return false;
        connection->last_bytes = body.size;
        has_room = !lws_partial_buffered(socket);
    }
    buffer_consume(&connection->frames, connection->frames.size - unsent.size);

    if (!has_room) lws_callback_on_writable(socket);
    if (has_room && connection->closing) say_goodbye(socket);
    return true;
}

void websocket_lost(http_connection *connection) {
    session *session = connection->session;
    connection->session = NULL;
    if (session) session_lost(session);
}

#include "server/net/tcp.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "server/net/channel.h"
#include "server/net/hub.h"
#include "server/net/peer.h"

/* Refused connections that may linger on a full server. More would use up the descriptors that the rest needs. */
#define LINGERING_SPARE 8

struct tcp_port {
    uv_tcp_t listener;
    session_hub *hub;
    size_t holders; /* The listener and every connection. */
};

typedef struct connection {
    transport transport; /* First, so that it leads back here. */
    channel channel;
    tcp_port *port;
    session *session;
} connection;

static void release_port(tcp_port *port) {
    if (--port->holders == 0) free(port);
}

static void send_frames(transport *carrier, const uint8_t *frames, size_t size) {
    channel_send(&((connection *)carrier)->channel, frames, size);
}

static size_t backlog_bytes(const transport *carrier) {
    return channel_backlog_bytes(&((const connection *)carrier)->channel);
}

static bool gone(transport *carrier) {
    const channel *socket = &((connection *)carrier)->channel;
    return socket->ended && !channel_peer_reads(socket);
}

static void close_connection(transport *carrier) {
    connection *self = (connection *)carrier;
    bool crowded = self->port->holders > hub_clients_max(self->port->hub) + LINGERING_SPARE;
    channel_close(&self->channel, crowded ? 0 : TRANSPORT_LINGER_MS);
}

static void on_received(void *owner, const uint8_t *bytes, size_t size) {
    session_receive_stream(((connection *)owner)->session, bytes, size);
}

static void on_ended(void *owner) {
    connection *self = owner;
    if (session_finish_receiving(self->session) && !gone(&self->transport)) return;
    session_lost(self->session);
    channel_close(&self->channel, 0);
}

static void on_closed(void *owner) {
    release_port(((connection *)owner)->port);
    free(owner);
}

static const transport_methods methods = {"tcp", send_frames, backlog_bytes, gone, close_connection};
static const channel_handlers handlers = {on_received, on_ended, on_closed};

static void name_peer(connection *self) {
    struct sockaddr_storage peer = {0};
    int size = sizeof peer;
    if (uv_tcp_getpeername(&self->channel.tcp, (struct sockaddr *)&peer, &size) != 0) return;
    address where = address_of_socket(&peer);
    char text[ADDRESS_TEXT_SIZE];
    snprintf(self->transport.peer, sizeof self->transport.peer, "%s", address_format(&where, text));
}

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) return;
    connection *self = mem_alloc(1, sizeof *self);
    self->transport.methods = &methods;
    self->port = listener->data;
    self->port->holders++;
    channel_accept(&self->channel, listener, &handlers, self);
    self->transport.descriptor = self->channel.descriptor;
    peer_tune_socket(self->transport.descriptor);
    name_peer(self);
    self->session = session_open(self->port->hub, &self->transport);
}

tcp_port *tcp_listen(uv_loop_t *loop, const struct sockaddr *where, session_hub *hub, orr_error *error) {
    tcp_port *port = mem_alloc(1, sizeof *port);
    *port = (tcp_port){.hub = hub, .holders = 1};
    uv_tcp_init(loop, &port->listener);
    port->listener.data = port;
    int status = uv_tcp_bind(&port->listener, where, 0);
    if (status == 0) status = uv_listen((uv_stream_t *)&port->listener, SOMAXCONN, on_connection);
    if (status == 0) return port;
    error_set(error, "%s", uv_strerror(status));
    tcp_stop(port);
    return NULL;
}

address tcp_address(const tcp_port *port) {
    struct sockaddr_storage bound = {0};
    int size = sizeof bound;
    uv_tcp_getsockname(&port->listener, (struct sockaddr *)&bound, &size);
    return address_of_socket(&bound);
}

static void on_listener_closed(uv_handle_t *listener) {
    release_port(listener->data);
}

void tcp_stop(tcp_port *port) {
    if (port) uv_close((uv_handle_t *)&port->listener, on_listener_closed);
}

#include "server/daemon/net/hub.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* Timeouts count no more than this for one sweep: a stall of ours is not the clients' fault. */
#define SWEEP_MAX_S 0.25

struct session_transfer {
    session session; /* All but its hub and its channel. */
    channel_socket socket;
    hub_totals *totals;
};

session_hub *hub_create(uv_loop_t *loop, hub_totals *totals, const server_settings *settings, hub_handlers handlers) {
    session_hub *hub = mem_alloc(1, sizeof *hub);
    *hub = (session_hub){.loop = loop, .totals = totals, .handlers = handlers, .settings = *settings};
    return hub;
}

void hub_configure(session_hub *hub, const server_settings *settings) {
    hub->settings = *settings;
}

static void free_parts(session *client) {
    frame_reader_free(&client->reader);
    websocket_destroy(client->websocket);
}

static void on_received(void *client, const uint8_t *bytes, size_t size) {
    session_receive(client, bytes, size);
}

static void on_ended(void *client) {
    session_finish_receiving(client);
}

static void on_closed(void *owner) {
    session *client = owner;
    session_hub *hub = client->hub;
    assert(hub->sessions[client->index] == client);
    hub->sessions[client->index] = hub->sessions[--hub->count];
    hub->sessions[client->index]->index = client->index;
    if (client->channel.descriptor >= 0) hub->totals->sockets--;
    free_parts(client);
    free(client);
}

static session *attach(session_hub *hub, const session *state, channel_socket socket) {
    static const channel_handlers handlers = {on_received, on_ended, on_closed};
    session *client = mem_copy(state, 1, sizeof *state);
    client->hub = hub;
    client->index = hub->count;
    client->open = true;
    hub->sessions = mem_grow(hub->sessions, &hub->capacity, hub->count + 1, sizeof *hub->sessions);
    hub->sessions[hub->count++] = client;
    channel_open(&client->channel, hub->loop, socket, &handlers, client);
    return client;
}

static void identify(const session_hub *hub, session *state, int descriptor, const char *forwarded_for) {
    peer_name(descriptor, state->peer);
    ip_range peer = {0};
    ip_range_parse(state->peer, &peer, &(orr_error){0}); /* One that has already gone has no address. */
    state->address = ip_behind_proxies(peer.first, forwarded_for, hub->settings.trusted_proxies);
    state->local = !forwarded_for && ip_is_loopback(state->address);
    if (!ip_range_holds(peer, state->address)) ip_range_format((ip_range){state->address, 128}, state->peer);
}

static void admit(session_hub *hub, session *state, channel_socket socket, const char *forwarded_for) {
    state->id = ++hub->totals->connections;
    state->reader.body_max = FRAME_TO_SERVER_MAX;
    peer_tune_socket(socket.descriptor);
    identify(hub, state, socket.descriptor, forwarded_for);
    session *client = attach(hub, state, socket);
    session_earn(client, INFINITY);
    hub->totals->sockets++;
    size_t most = hub_clients_max(hub);
    int64_t from_there = address_tally_add(&hub->totals->address_connections, client->address, 1);
    int64_t most_from_there = hub->settings.address_connections_max;
    if (++hub->totals->clients > most)
        SESSION_FAIL(client, "server_full", "the server is full: it takes %zu clients (%s)", most,
                     most == (size_t)hub->settings.clients_max ? "server.clients_max" : "its limit on open files");
    else if (most_from_there > 0 && !client->local && from_there > most_from_there)
        SESSION_FAIL(client, "too_many",
                     "one address may have %" PRId64 " connections (server.address_connections_max)", most_from_there);
}

void hub_accept_tcp(session_hub *hub, int descriptor) {
    admit(hub, &(session){0}, (channel_socket){descriptor}, NULL);
}

void hub_accept_websocket(session_hub *hub, int descriptor, byte_span unread, const char *forwarded_for) {
    session state = {.websocket = websocket_create()};
    channel_socket socket = {descriptor};
    buffer_append(&socket.unread, unread.data, unread.size);
    admit(hub, &state, socket, forwarded_for);
}

session_transfer *session_detach(session *client) {
    assert(client->open);
    session_transfer *transfer = mem_alloc(1, sizeof *transfer);
    *transfer = (session_transfer){*client, channel_detach(&client->channel), client->hub->totals};
    buffer_append(&transfer->socket.unread, client->input.data, client->input.size);
    if (!client->websocket) transfer->totals->received_bytes -= client->input.size; /* The next hub counts them. */
    transfer->session.input = (byte_span){0};
    transfer->session.owner = NULL;
    client->open = false;
    client->reader = (frame_reader){0};
    client->websocket = NULL;
    return transfer;
}

session *hub_adopt(session_hub *hub, session_transfer *transfer) {
    assert(transfer->totals == hub->totals);
    session *client = attach(hub, &transfer->session, transfer->socket);
    free(transfer);
    return client;
}

void hub_sweep(session_hub *hub, double elapsed_s) {
    for (size_t i = 0; i < hub->count; i++) {
        session *client = hub->sessions[i];
        if (!client->open) continue;
        session_earn(client, elapsed_s);
        session_enforce_timeouts(client, fmin(elapsed_s, SWEEP_MAX_S));
    }
}

void hub_end_all(session_hub *hub, const wire_error *error) {
    for (size_t i = 0; i < hub->count; i++) session_fail(hub->sessions[i], error);
}

void hub_destroy(session_hub *hub) {
    if (!hub) return;
    assert(hub->count == 0);
    free(hub->sessions);
    unpacker_free(&hub->unpacker);
    buffer_free(&hub->frame);
    buffer_free(&hub->messages);
    free(hub);
}

#include "server/net/hub.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "server/net/peer.h"

/* A client may save up this many seconds of its message rate, so that a network hiccup is not taken for a flood. */
#define BURST_S 10
/* Timeouts count no more than this for one sweep: a stall of ours is not the clients' fault. */
#define SWEEP_MAX_S 0.25
/* Asking the kernel about every client at every sweep would cost a crowded server too much. */
#define REACH_CHECK_S 1.0

session_hub *hub_create(const server_settings *settings, size_t sessions_max, hub_handlers handlers) {
    session_hub *hub = mem_alloc(1, sizeof *hub);
    *hub = (session_hub){.settings = settings, .sessions_max = sessions_max, .handlers = handlers};
    return hub;
}

size_t hub_clients_max(const session_hub *hub) {
    size_t wanted = (size_t)hub->settings->clients_max;
    return wanted < hub->sessions_max ? wanted : hub->sessions_max;
}

static double allowance_max(const session_hub *hub) {
    return (double)hub->settings->message_rate_max * BURST_S;
}

static void transmit(session *client, const buffer *frames) {
    client->answered = true;
    client->hub->metrics.sent_bytes += frames->size;
    client->transport->methods->send(client->transport, frames->data, frames->size);
}

static size_t backlog_bytes(const session *client) {
    return client->transport->methods->backlog_bytes(client->transport);
}

bool session_ready(session *client) {
    if (client->overflowed || backlog_bytes(client) > 0) return false;
    client->stalled_s = 0;
    return true;
}

void session_send(session *client, const buffer *frames) {
    if (!client->transport) return;
    if (backlog_bytes(client) > (size_t)client->hub->settings->backlog_bytes_max) client->overflowed = true;
    if (!client->overflowed) transmit(client, frames);
}

static void end_session(session *client, const wire_error *reason) {
    session_hub *hub = client->hub;
    hub->metrics.clients--;
    hub->handlers.ended(hub->handlers.context, client, reason);
    client->transport = NULL;
}

/* The metrics borrow their reasons. There are only so many codes. */
static const char *lasting_code(session_hub *hub, const char *code) {
    for (size_t i = 0; i < METRICS_REASONS_MAX; i++) {
        if (!hub->codes[i][0]) memcpy(hub->codes[i], code, WIRE_CODE_SIZE);
        if (strcmp(hub->codes[i], code) == 0) return hub->codes[i];
    }
    return "other";
}

void session_fail(session *client, const wire_error *error) {
    transport *carrier = client->transport;
    if (!carrier) return;
    buffer *frame = &client->hub->frame;
    frame->size = 0;
    wire_write_error(frame, error);
    if (!error->fatal) {
        session_send(client, frame);
        return;
    }
    transmit(client, frame);
    metrics_count_reason(&client->hub->metrics.drops, lasting_code(client->hub, error->code));
    end_session(client, error);
    carrier->methods->close(carrier);
}

void session_refuse(session *client, const char *code, const char *message) {
    SESSION_FAIL(client, code, "%s", message);
}

/* Only a write tells a peer that has closed from one that still reads, and a paused room would make none. */
bool session_finish_receiving(session *client) {
    if (!client->greeted || frame_reader_waiting(&client->reader)) return false;
    client->finished_unanswered = !client->answered;
    if (!client->answered) return true;
    buffer *frame = &client->hub->frame;
    frame->size = 0;
    wire_write_map(frame, WIRE_TUNABLES, &(pack_list){0});
    session_send(client, frame);
    return true;
}

void session_lost(session *client) {
    end_session(client, NULL);
}

session *session_open(session_hub *hub, transport *carrier) {
    session *client = mem_alloc(1, sizeof *client);
    *client = (session){.id = ++hub->metrics.connections,
                        .hub = hub,
                        .transport = carrier,
                        .reader = {.body_max = FRAME_TO_SERVER_MAX},
                        .allowance = allowance_max(hub)};
    hub->sessions = mem_grow(hub->sessions, &hub->capacity, hub->count + 1, sizeof *hub->sessions);
    hub->sessions[hub->count++] = client;
    size_t most = hub_clients_max(hub);
    if (++hub->metrics.clients <= most) return client;
    SESSION_FAIL(client, "server_full", "the server is full: it takes %zu clients (%s)", most,
                 most == (size_t)hub->settings->clients_max ? "server.clients_max" : "its limit on open files");
    return NULL;
}

static void answer_ping(session *client, int64_t value) {
    buffer *frame = &client->hub->frame;
    frame->size = 0;
    wire_write_ping(frame, value);
    session_send(client, frame);
}

static void take_body(session *client, byte_span body) {
    session_hub *hub = client->hub;
    client->frame_age_s = 0;
    wire_request request;
    wire_error error;
    if (--client->allowance < 0) {
        SESSION_FAIL(client, "too_fast", "more than %" PRId64 " messages a second (server.message_rate_max)",
                     hub->settings->message_rate_max);
    } else if (!wire_read_request(&hub->unpacker, body, &request, &error)) {
        session_fail(client, &error);
    } else if (!client->greeted && request.type != WIRE_HELLO) {
        session_refuse(client, "hello_first", "the first message must be a hello");
    } else if (client->greeted && request.type == WIRE_HELLO) {
        session_refuse(client, "bad_message", "a connection may say hello only once");
    } else if (request.type == WIRE_PING) {
        answer_ping(client, request.ping);
    } else if (request.type != WIRE_UNKNOWN) {
        client->greeted = true;
        hub->handlers.request(hub->handlers.context, client, &request);
    }
}

void session_receive_stream(session *client, const uint8_t *bytes, size_t size) {
    client->hub->metrics.received_bytes += size;
    byte_span input = {bytes, size};
    while (client->transport) {
        byte_span body;
        orr_error error;
        frame_result result = frame_read(&client->reader, &input, &body, &error);
        if (result == FRAME_INCOMPLETE) return;
        if (result == FRAME_READY)
            take_body(client, body);
        else
            session_refuse(client, result == FRAME_TOO_LARGE ? "too_large" : "bad_frame", error.message);
    }
}

void session_receive_part(session *client, const uint8_t *bytes, size_t size, bool last) {
    client->hub->metrics.received_bytes += size;
    if (size > FRAME_TO_SERVER_MAX - client->parts.size) {
        SESSION_FAIL(client, "too_large", "a message is over the limit of %d bytes", FRAME_TO_SERVER_MAX);
    } else if (last && client->parts.size == 0) {
        take_body(client, (byte_span){bytes, size});
    } else {
        buffer_append(&client->parts, bytes, size);
        if (!last) return;
        take_body(client, (byte_span){client->parts.data, client->parts.size});
        buffer_free(&client->parts);
    }
}

static bool unreachable(session *client) {
    if (client->age_s < client->reach_checked_s + REACH_CHECK_S) return false;
    client->reach_checked_s = client->age_s;
    return peer_unreachable_s(client->transport->descriptor) > client->hub->settings->network_timeout_s;
}

static void enforce_timeouts(session *client, double elapsed_s) {
    const server_settings *limits = client->hub->settings;
    bool mid_frame = frame_reader_waiting(&client->reader) || client->parts.size > 0;
    client->age_s += elapsed_s;
    client->frame_age_s = mid_frame ? client->frame_age_s + elapsed_s : 0;
    if (!session_ready(client)) client->stalled_s += elapsed_s;

    if (!client->greeted && client->age_s > limits->hello_timeout_s)
        SESSION_FAIL(client, "timeout", "no hello within %g s (server.hello_timeout_s)", limits->hello_timeout_s);
    else if (client->frame_age_s > limits->frame_timeout_s)
        SESSION_FAIL(client, "timeout", "a frame took over %g s (server.frame_timeout_s)", limits->frame_timeout_s);
    else if (unreachable(client))
        SESSION_FAIL(client, "timeout", "nothing got through for %g s (server.network_timeout_s)",
                     limits->network_timeout_s);
    else if (client->overflowed)
        SESSION_FAIL(client, "too_slow", "over %" PRId64 " bytes are waiting to be read (server.backlog_bytes_max)",
                     limits->backlog_bytes_max);
    else if (client->stalled_s > limits->stall_timeout_s)
        SESSION_FAIL(client, "too_slow", "a snapshot went unread for %g s (server.stall_timeout_s)",
                     limits->stall_timeout_s);
}

static bool end_if_gone(session *client) {
    transport *carrier = client->transport;
    if (!carrier->methods->gone(carrier)) return false;
    end_session(client, NULL);
    carrier->methods->close(carrier);
    return true;
}

static void free_ended_sessions(session_hub *hub) {
    size_t kept = 0;
    for (size_t i = 0; i < hub->count; i++) {
        session *client = hub->sessions[i];
        if (client->transport) {
            hub->sessions[kept++] = client;
            continue;
        }
        frame_reader_free(&client->reader);
        buffer_free(&client->parts);
        free(client);
    }
    hub->count = kept;
}

void hub_sweep(session_hub *hub, double elapsed_s) {
    double earned = elapsed_s * (double)hub->settings->message_rate_max;
    for (size_t i = 0; i < hub->count; i++) {
        session *client = hub->sessions[i];
        if (!client->transport || end_if_gone(client)) continue;
        client->allowance = fmin(client->allowance + earned, allowance_max(hub));
        enforce_timeouts(client, fmin(elapsed_s, SWEEP_MAX_S));
    }
    free_ended_sessions(hub);
}

void hub_end_all(session_hub *hub, const wire_error *error) {
    for (size_t i = 0; i < hub->count; i++) session_fail(hub->sessions[i], error);
}

void hub_destroy(session_hub *hub) {
    if (!hub) return;
    free_ended_sessions(hub);
    free(hub->sessions);
    unpacker_free(&hub->unpacker);
    buffer_free(&hub->frame);
    free(hub);
}

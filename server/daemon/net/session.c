#include "server/daemon/net/session.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

#include "server/daemon/net/hub.h"
#include "server/game/files/blob.h"

/* A client may save up this many seconds of its message rate, so that a network hiccup is not taken for a flood. */
#define BURST_S 10
/* Asking the kernel about every client at every sweep would cost a crowded server too much. */
#define REACH_CHECK_S 1.0
/* Refused connections that may linger on a full server. More would use up the descriptors that the rest needs. */
#define LINGERING_SPARE 8
/* What one room spends on files, so that they take about a hundredth of its thread: 16 MB or 4,000 pieces a second. */
#define FILE_PERIOD_MS 16
#define FILE_PERIOD_BYTES (256 << 10)
#define FILE_PIECE_COST_BYTES 4096
#define WEBSOCKET_NORMAL_CLOSURE 1000

const char *session_transport(const session *client) {
    return client->websocket ? "websocket" : "tcp";
}

static buffer *emptied(buffer *scratch) {
    scratch->size = 0;
    return scratch;
}

static void transmit(session *client, const buffer *frames) {
    session_hub *hub = client->hub;
    client->answered = true;
    hub->totals->sent_bytes += frames->size;
    client->pacer.sent_bytes += frames->size;
    if (client->websocket) {
        websocket_write_messages(emptied(&hub->messages), (byte_span){frames->data, frames->size});
        frames = &hub->messages;
    }
    channel_send(&client->channel, frames->data, frames->size);
}

static uint64_t now_ms(const session *client) {
    return uv_now(client->hub->loop);
}

/* A browser answers a ping by itself. Its body is the message, which any client that looks inside must skip. */
static void write_receipt(const session *client, uint32_t number, buffer *out) {
    buffer *frame = emptied(&client->hub->frame);
    wire_write_receipt(client->websocket ? frame : out, number);
    if (!client->websocket) return;
    if (client->returns_receipts)
        websocket_write_messages(out, (byte_span){frame->data, frame->size});
    else
        websocket_write_ping(out, (byte_span){frame->data + FRAME_HEADER_SIZE, frame->size - FRAME_HEADER_SIZE});
}

bool session_ready(session *client) {
    if (client->overflowed || channel_backlog_bytes(&client->channel) > 0) return false;
    /* One that has shut down its sending side can return no more receipts. */
    if (!pacer_allows(&client->pacer, now_ms(client)) && !client->channel.ended) return false;
    client->stalled_s = 0;
    return true;
}

size_t session_ration_bytes(const session *client) {
    return pacer_ration_bytes(&client->pacer, now_ms(client));
}

static bool takes_more(session *client) {
    size_t backlog_bytes = channel_backlog_bytes(&client->channel);
    if (backlog_bytes > (size_t)client->hub->settings.backlog_bytes_max) client->overflowed = true;
    return client->open && !client->overflowed;
}

void session_send(session *client, const buffer *frames) {
    if (takes_more(client)) transmit(client, frames);
}

void session_send_batch(const session_frames *parts, size_t count, const buffer *frames) {
    if (count == 0) return;
    assert(count <= BATCH_SENDS_MAX);
    session_hub *hub = parts[0].client->hub;
    buffer *messages = emptied(&hub->messages);
    batched_send sends[BATCH_SENDS_MAX];
    size_t sent_bytes = 0;
    uint64_t now = uv_now(hub->loop);
    for (size_t i = 0; i < count; i++) {
        session *client = parts[i].client;
        assert(client->hub == hub && client->open && channel_backlog_bytes(&client->channel) == 0);
        client->answered = true;
        sent_bytes += parts[i].size;
        sends[i] = (batched_send){client->channel.descriptor, frames->data + parts[i].offset, parts[i].size};
        client->pacer.sent_bytes += parts[i].size;
        uint32_t receipt = pacer_due(&client->pacer, now) ? pacer_ask(&client->pacer, now) : 0;
        if (!client->websocket && !receipt) continue;
        size_t begun = messages->size;
        if (client->websocket)
            websocket_write_messages(messages, (byte_span){sends[i].bytes, sends[i].size});
        else
            buffer_append(messages, sends[i].bytes, sends[i].size);
        if (receipt) write_receipt(client, receipt, messages);
        sends[i].bytes = NULL;
        sends[i].size = messages->size - begun;
    }
    /* Only now have the messages stopped moving. */
    for (size_t i = 0, offset = 0; i < count; i++) {
        if (sends[i].bytes) continue;
        sends[i].bytes = messages->data + offset;
        offset += sends[i].size;
    }
    batch_send(sends, count);
    for (size_t i = 0; i < count; i++)
        channel_finish_send(&parts[i].client->channel, sends[i].bytes, sends[i].size, sends[i].result);
    hub->totals->sent_bytes += sent_bytes;
}

static void end(session *client, const wire_error *reason, uint64_t linger_ms) {
    session_hub *hub = client->hub;
    assert(client->open);
    client->open = false;
    hub->totals->clients--;
    address_tally_add(&hub->totals->address_connections, client->address, -1);
    hub->handlers.ended(hub->handlers.context, client, reason);
    bool crowded = hub->totals->sockets > hub_clients_max(hub) + LINGERING_SPARE;
    channel_close(&client->channel, crowded ? 0 : linger_ms);
}

/* Godot drops a message that comes together with the close. So after an error, the close waits for the answer to an
 * empty ping, unless the client's frames are past reading. */
static void send_close(session *client, const char *error_code) {
    uint16_t status = websocket_close_status(client->websocket);
    bool waits = *error_code && status == WEBSOCKET_NORMAL_CLOSURE;
    buffer *frame = emptied(&client->hub->messages);
    if (waits) websocket_write_ping(frame, (byte_span){0});
    websocket_write_close(waits ? &client->channel.farewell : frame, status, error_code);
    channel_send(&client->channel, frame->data, frame->size);
}

void session_fail(session *client, const wire_error *error) {
    if (!client->open) return;
    buffer *frame = emptied(&client->hub->frame);
    wire_write_error(frame, error);
    if (!error->fatal) {
        session_send(client, frame);
        return;
    }
    transmit(client, frame);
    if (client->websocket) send_close(client, error->code);
    hub_totals_count_drop(client->hub->totals, error->code);
    end(client, error, CHANNEL_LINGER_MS);
}

void session_close(session *client) {
    if (!client->open) return;
    if (client->websocket) send_close(client, "");
    end(client, NULL, CHANNEL_LINGER_MS);
}

void session_refuse(session *client, const char *code, const char *message) {
    SESSION_FAIL(client, code, "%s", message);
}

void session_earn(session *client, double elapsed_s) {
    double rate = (double)client->hub->settings.message_rate_max;
    client->allowance = fmin(client->allowance + elapsed_s * rate, BURST_S * rate);
}

/* False if that has ended the session. */
static bool count_frame(session *client) {
    if (--client->allowance >= 0) return true;
    SESSION_FAIL(client, "too_fast", "more than %" PRId64 " messages a second (server.message_rate_max)",
                 client->hub->settings.message_rate_max);
    return false;
}

/* What we asked for does not count towards the client's rate. */
static void take_receipt(session *client, int64_t number) {
    if (pacer_take(&client->pacer, number, now_ms(client))) client->allowance++;
}

static void take_pong(session *client, byte_span body) {
    wire_request request;
    if (wire_read_request(&client->hub->unpacker, body, &request, &(wire_error){0}) && request.type == WIRE_RECEIPT)
        take_receipt(client, request.receipt);
}

/* Ahead of the welcome, so that we know that it answers pings before a slow link has been given much to carry. */
static void greet(session *client) {
    client->greeted = true;
    if (!client->websocket) return;
    buffer *ping = emptied(&client->hub->messages);
    write_receipt(client, pacer_ask(&client->pacer, now_ms(client)), ping);
    channel_send(&client->channel, ping->data, ping->size);
}

/* A piece is never queued. A client that is behind, or whose room has sent its fill, gets no bytes and asks again. */
static void send_piece(session *client, const wire_piece *piece) {
    session_hub *hub = client->hub;
    if (now_ms(client) >= hub->file_period_end_ms) {
        hub->file_period_end_ms = now_ms(client) + FILE_PERIOD_MS;
        hub->file_bytes = 0;
    }
    const blob *file = blob_find(piece->hash);
    size_t offset = (size_t)piece->offset, length = (size_t)piece->length;
    byte_span bytes = {0};
    if (file && offset < file->size && hub->file_bytes < FILE_PERIOD_BYTES && session_ready(client)) {
        if (length > session_ration_bytes(client)) length = session_ration_bytes(client);
        bytes = (byte_span){file->data + offset, length < file->size - offset ? length : file->size - offset};
        hub->file_bytes += bytes.size + FILE_PIECE_COST_BYTES;
        client->allowance++;
    }
    wire_write_piece(emptied(&hub->frame), piece, file ? (int64_t)file->size : -1, bytes);
    session_send(client, &hub->frame);
    blob_release(file);
}

static void take_body(session *client, byte_span body) {
    session_hub *hub = client->hub;
    client->frame_age_s = 0;
    wire_request request;
    wire_error error;
    if (!wire_read_request(&hub->unpacker, body, &request, &error)) {
        session_fail(client, &error);
    } else if (!client->greeted && request.type != WIRE_HELLO && request.type != WIRE_ROOMS) {
        session_refuse(client, "hello_first", "the first message must be a hello");
    } else if (client->greeted && request.type == WIRE_HELLO) {
        session_refuse(client, "bad_message", "a connection may say hello only once");
    } else if (request.type == WIRE_PING) {
        wire_write_ping(emptied(&hub->frame), request.ping);
        session_send(client, &hub->frame);
    } else if (request.type == WIRE_FILE) {
        send_piece(client, &request.piece);
    } else if (request.type == WIRE_RECEIPT) {
        client->returns_receipts = client->pacer.answers = true;
        take_receipt(client, request.receipt);
    } else if (request.type != WIRE_UNKNOWN) {
        if (request.type == WIRE_HELLO) greet(client);
        hub->handlers.request(hub->handlers.context, client, &request);
    }
}

/* These two are false when the input has run out. */
static bool take_tcp_frame(session *client) {
    byte_span body;
    orr_error error;
    frame_result result = frame_read(&client->reader, &client->input, &body, &error);
    if (result == FRAME_INCOMPLETE) return false;
    if (result != FRAME_READY)
        session_refuse(client, result == FRAME_TOO_LARGE ? "too_large" : "bad_frame", error.message);
    else if (count_frame(client))
        take_body(client, body);
    return true;
}

static bool take_websocket_frame(session *client) {
    byte_span body;
    orr_error error;
    websocket_result result = websocket_read(client->websocket, &client->input, &body, &error);
    if (result == WEBSOCKET_INCOMPLETE) return false;
    bool unreadable = result == WEBSOCKET_TOO_LARGE || result == WEBSOCKET_INVALID;
    if (!client->open) {
        if (unreadable || result == WEBSOCKET_CLOSE || (result == WEBSOCKET_PONG && body.size == 0))
            channel_send_farewell(&client->channel);
    } else if (unreadable) {
        session_refuse(client, result == WEBSOCKET_TOO_LARGE ? "too_large" : "bad_frame", error.message);
    } else if (result == WEBSOCKET_CLOSE) {
        send_close(client, "");
        end(client, NULL, CHANNEL_LINGER_MS);
    } else if (!count_frame(client)) {
        return true;
    } else if (result == WEBSOCKET_MESSAGE) {
        client->hub->totals->received_bytes += body.size;
        take_body(client, body);
    } else if (result == WEBSOCKET_PONG) {
        take_pong(client, body);
    } else if (result == WEBSOCKET_PING && takes_more(client)) {
        buffer *pong = emptied(&client->hub->messages);
        websocket_write_pong(pong, body);
        channel_send(&client->channel, pong->data, pong->size);
    }
    return true;
}

void session_receive(session *client, const uint8_t *bytes, size_t size) {
    if (!client->websocket) client->hub->totals->received_bytes += size;
    client->input = (byte_span){bytes, size};
    while (client->open || client->channel.farewell.size > 0)
        if (!(client->websocket ? take_websocket_frame(client) : take_tcp_frame(client))) break;
    client->input = (byte_span){0};
}

static bool mid_frame(const session *client) {
    return client->websocket ? websocket_waiting(client->websocket) : frame_reader_waiting(&client->reader);
}

static bool gone(const session *client) {
    return client->channel.ended && !channel_peer_reads(&client->channel);
}

/* A TCP client may stop sending and go on watching. Only a write tells that from one that has closed, and a paused room
 * would make none. */
void session_finish_receiving(session *client) {
    bool may_watch = !client->websocket && client->greeted && !mid_frame(client);
    if (may_watch) client->finished_unanswered = !client->answered;
    if (may_watch && client->answered) {
        wire_write_map(emptied(&client->hub->frame), WIRE_TUNABLES, &(pack_list){0});
        session_send(client, &client->hub->frame);
    }
    if (!may_watch || gone(client)) end(client, NULL, 0);
}

static bool unreachable(session *client) {
    if (client->age_s < client->reach_checked_s + REACH_CHECK_S) return false;
    client->reach_checked_s = client->age_s;
    return peer_unreachable_s(client->channel.descriptor) > client->hub->settings.network_timeout_s;
}

void session_enforce_timeouts(session *client, double elapsed_s) {
    const server_settings *limits = &client->hub->settings;
    client->age_s += elapsed_s;
    client->frame_age_s = mid_frame(client) ? client->frame_age_s + elapsed_s : 0;
    if (!session_ready(client)) client->stalled_s += elapsed_s;

    if (gone(client))
        end(client, NULL, 0);
    else if (!client->greeted && client->age_s > limits->hello_timeout_s)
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

#include "client/link/link.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/clock.h"

#define ADDRESSES_MAX 4
#define READ_SIZE 8192
#define UNSENT_MAX (64 * 1024)
#define CONNECT_TIMEOUT_S 5.0
#define SILENCE_TIMEOUT_S 8.0
#define PING_INTERVAL_S 1.0
#define RETRY_MIN_S 0.1
#define RETRY_MAX_S 2.0
/* The longest that link_wait sleeps, so that pings and timeouts are not late. */
#define WAIT_MAX_S 0.1

struct client_link {
    link_options options;
    link_status status;
    struct sockaddr_storage addresses[ADDRESSES_MAX];
    size_t address_count, address_index;

    int socket;
    bool connected, has_ship;
    double heard_s; /* When bytes last came, or this attempt began. */
    double polled_s, retry_at_s, retry_delay_s, ping_at_s;
    double counted_since_s;
    uint64_t counted_bytes;

    buffer unsent;
    frame_reader reader;
    unpacker unpacker;
    byte_span unread;
    bool drained; /* The last read emptied the socket. */
    uint8_t received[READ_SIZE];

    wire_input input;
    bool camera_unsent; /* It has moved since the hello. */
};

client_link *link_open(const link_options *options, orr_error *error) {
    client_link *link = mem_alloc(1, sizeof *link);
    link->options = *options;
    link->socket = -1;
    link->reader.body_max = FRAME_TO_CLIENT_MAX;
    link->retry_delay_s = RETRY_MIN_S;
    link->address_count = address_resolve(&options->address, link->addresses, ADDRESSES_MAX, error);
    if (link->address_count > 0) return link;
    free(link);
    return NULL;
}

static void hang_up(client_link *link) {
    if (link->socket >= 0) close(link->socket);
    link->socket = -1;
    link->connected = false;
    link->drained = false;
    link->unread.size = 0;
    buffer_free(&link->unsent);
    frame_reader_free(&link->reader);
}

void link_close(client_link *link) {
    if (!link) return;
    hang_up(link);
    unpacker_free(&link->unpacker);
    free(link);
}

static void give_up_connection(client_link *link, wire_error problem) {
    hang_up(link);
    link->status.problem = problem;
    link->status.bytes_per_s = 0;
    if (!problem.retry || !link->options.reconnect) {
        link->status.phase = LINK_CLOSED;
        return;
    }
    if (link->status.phase == LINK_JOINED) link->status.phase = LINK_RECONNECTING;
    /* The clock's low digits spread out the clients that one restart dropped together. */
    double now_s = clock_now_s();
    link->retry_at_s = now_s + link->retry_delay_s * (0.75 + fmod(now_s * 1e6, 1) / 2);
    link->retry_delay_s = fmin(2 * link->retry_delay_s, RETRY_MAX_S);
}

static void fail(client_link *link, const char *code, const char *what, const char *cause) {
    char place[ADDRESS_TEXT_SIZE];
    wire_error problem = wire_error_new(code, "%s %s: %s", what, address_format(&link->options.address, place), cause);
    problem.retry = strcmp(code, "bad_server") != 0;
    give_up_connection(link, problem);
}

static void lose(client_link *link, const char *cause) {
    fail(link, "lost", "lost the connection to", cause);
}

static void fail_to_connect(client_link *link, int error_number) {
    hang_up(link);
    link->address_index = (link->address_index + 1) % link->address_count;
    if (link->address_index == 0) fail(link, "unreachable", "cannot connect to", strerror(error_number));
}

static void start_connecting(client_link *link, double now_s) {
    const struct sockaddr_storage *address = &link->addresses[link->address_index];
    link->heard_s = now_s;
    link->socket = socket(address->ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool started =
        link->socket >= 0 &&
        (connect(link->socket, (const struct sockaddr *)address, sizeof *address) == 0 || errno == EINPROGRESS);
    if (!started) fail_to_connect(link, errno);
}

static void finish_connecting(client_link *link, double now_s) {
    if (poll(&(struct pollfd){link->socket, POLLOUT}, 1, 0) <= 0) {
        if (now_s - link->heard_s > CONNECT_TIMEOUT_S) fail_to_connect(link, ETIMEDOUT);
        return;
    }
    int error_number = 0;
    getsockopt(link->socket, SOL_SOCKET, SO_ERROR, &error_number, &(socklen_t){sizeof error_number});
    if (error_number != 0) {
        fail_to_connect(link, error_number);
        return;
    }
    setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    link->connected = true;
    link->heard_s = now_s;
    link->camera_unsent = false;
    wire_write_hello(&link->unsent, &link->options.hello);
}

/* A failure is left for the next read to find, after whatever the server said last. */
static void flush(client_link *link) {
    if (link->unsent.size == 0) return;
    ssize_t sent = send(link->socket, link->unsent.data, link->unsent.size, MSG_NOSIGNAL);
    if (sent > 0) buffer_consume(&link->unsent, (size_t)sent);
}

static void do_chores(client_link *link, double now_s) {
    if (link->status.phase == LINK_JOINED && !link->options.silent && now_s >= link->ping_at_s) {
        wire_write_ping(&link->unsent, (int64_t)(now_s * 1e6));
        link->ping_at_s = now_s + PING_INTERVAL_S;
    }
    if (now_s - link->counted_since_s >= 1) {
        link->status.bytes_per_s = (double)link->counted_bytes / (now_s - link->counted_since_s);
        link->counted_since_s = now_s;
        link->counted_bytes = 0;
    }
    flush(link);
    if (link->unsent.size > UNSENT_MAX) lose(link, "the server has stopped reading");
}

static void check_silence(client_link *link, double now_s) {
    bool expects_answer = !link->options.silent || link->status.phase != LINK_JOINED;
    /* If it is the caller that was away, the server has had no ping to answer. */
    if (now_s - link->polled_s > PING_INTERVAL_S) link->heard_s = now_s;
    if (expects_answer && now_s - link->heard_s > SILENCE_TIMEOUT_S) lose(link, "the server does not answer");
}

static bool read_socket(client_link *link, double now_s) {
    ssize_t size = recv(link->socket, link->received, sizeof link->received, 0);
    if (size > 0) {
        link->unread = (byte_span){link->received, (size_t)size};
        link->drained = link->unread.size < sizeof link->received;
        link->heard_s = now_s;
        link->status.bytes_received += link->unread.size;
        link->counted_bytes += link->unread.size;
    } else if (size == 0) {
        lose(link, "the server closed it");
    } else if (errno == EAGAIN || errno == EINTR) {
        check_silence(link, now_s);
    } else {
        lose(link, strerror(errno));
    }
    return size > 0;
}

/* Returns whether there are new bytes. */
static bool refill(client_link *link) {
    if (link->drained || link->status.phase == LINK_CLOSED) {
        link->drained = false; /* Saves the system call that would only say so. */
        return false;
    }
    double now_s = clock_now_s();
    if (link->socket < 0 && now_s >= link->retry_at_s) start_connecting(link, now_s);
    if (link->socket >= 0 && !link->connected) finish_connecting(link, now_s);
    if (link->connected) do_chores(link, now_s);
    bool filled = link->connected && read_socket(link, now_s);
    link->polled_s = now_s;
    return filled;
}

static void on_welcome(client_link *link, const msgpack_object *map) {
    const char *token = link->options.hello.token;
    link->status.ship_replaced = *token && !unpack_text_equals(unpack_key(map, "token"), token);
    unpack_text(unpack_key(map, "token"), link->options.hello.token, sizeof link->options.hello.token);
    /* The token is good in only the copy that gave it. */
    unpack_text(unpack_key(map, "room"), link->options.hello.room, sizeof link->options.hello.room);
    link->options.hello.any = false;
    link->status.phase = LINK_JOINED;
    link->status.problem = (wire_error){0};
    link->retry_delay_s = RETRY_MIN_S;
    link->ping_at_s = 0;
    link->counted_since_s = clock_now_s();
    link->counted_bytes = 0;
    int64_t ship = 0;
    link->has_ship = unpack_int(unpack_key(map, "ship"), 1, ORR_INT_MAX, &ship);
    if (link->has_ship && link->input.seq != 0) wire_write_input(&link->unsent, &link->input);
    if (link->camera_unsent) wire_write_camera(&link->unsent, &link->options.hello.camera);
    flush(link);
}

static void on_ping(client_link *link, const msgpack_object *value) {
    double sent_us = 0;
    if (!unpack_real(value, &sent_us)) return;
    double sample_s = fmin(fmax(clock_now_s() - sent_us * 1e-6, 1e-6), SILENCE_TIMEOUT_S);
    double *round_trip_s = &link->status.round_trip_s;
    *round_trip_s = *round_trip_s == 0 ? sample_s : *round_trip_s + (sample_s - *round_trip_s) / 4;
}

/* Reads a snapshot's tick and seq and no further. False for any other message, or a rarer encoding. */
static bool peek_snapshot(client_link *link, byte_span body) {
    if (body.size < 2 || (body.data[0] & 0xf0) != 0x90 || body.data[1] != WIRE_SNAPSHOT) return false;
    size_t offset = 2;
    int64_t numbers[2];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        msgpack_object value;
        orr_error ignored;
        if (!unpack_next(&link->unpacker, body.data, body.size, &offset, &value, &ignored)) return false;
        if (!unpack_int(&value, 0, ORR_INT_MAX, &numbers[i])) return false;
    }
    link->status.tick = numbers[0];
    link->status.input_seq = (uint32_t)numbers[1];
    return true;
}

static void capture(buffer *out, byte_span body) {
    size_t begun = frame_begin(out);
    buffer_append(out, body.data, body.size);
    frame_end(out, begun);
}

static bool handle(client_link *link, byte_span body, wire_type *type, orr_error *error) {
    if (link->options.capture) capture(link->options.capture, body);
    if (link->options.mirror && !mirror_receive(link->options.mirror, body, type, error)) return false;
    if (peek_snapshot(link, body)) {
        *type = WIRE_SNAPSHOT;
        return true;
    }
    msgpack_object message;
    if (!wire_open(&link->unpacker, body, type, &message, error)) return false;
    if (*type == WIRE_WELCOME) on_welcome(link, unpack_item(&message, 1));
    if (*type == WIRE_PING) on_ping(link, unpack_item(&message, 1));
    if (*type == WIRE_ERROR) {
        wire_error problem = wire_read_error(&message);
        if (problem.fatal) give_up_connection(link, problem);
    }
    return true;
}

bool link_next(client_link *link, wire_type *type) {
    while (link->unread.size > 0 || refill(link)) {
        byte_span body;
        orr_error error;
        frame_result result = frame_read(&link->reader, &link->unread, &body, &error);
        if (result == FRAME_INCOMPLETE) continue;
        if (result == FRAME_READY && handle(link, body, type, &error)) return true;
        fail(link, "bad_server", "cannot understand", error.message);
    }
    return false;
}

/* Closing a socket with bytes unread resets it, which could overtake the message. So the server hangs up first. */
void link_leave(client_link *link) {
    enum { PATIENCE_MS = 500 };
    if (!link || link->status.phase != LINK_JOINED || !link->has_ship) return;
    wire_write_leave(&link->unsent);
    flush(link);
    double until_s = clock_now_s() + PATIENCE_MS / 1000.0;
    while (clock_now_s() < until_s && poll(&(struct pollfd){link->socket, POLLIN}, 1, PATIENCE_MS) > 0 &&
           recv(link->socket, link->received, sizeof link->received, 0) > 0)
        continue;
    hang_up(link);
    link->status.phase = LINK_CLOSED;
}

void link_wait(const client_link *link, double seconds) {
    seconds = fmin(seconds, WAIT_MAX_S);
    if (link->socket < 0 && link->status.phase != LINK_CLOSED)
        seconds = fmin(seconds, link->retry_at_s - clock_now_s());
    bool writing = !link->connected || link->unsent.size > 0;
    poll(&(struct pollfd){link->socket, writing ? POLLIN | POLLOUT : POLLIN}, 1, (int)ceil(fmax(seconds, 0) * 1000));
}

int link_socket(const client_link *link) {
    return link->socket;
}

const link_status *link_read(const client_link *link) {
    return &link->status;
}

uint32_t link_send_input(client_link *link, const orr_input *input) {
    if (link->input.seq != 0 && wire_inputs_equal(input, &link->input.input)) return link->input.seq;
    link->input = (wire_input){link->input.seq % UINT32_MAX + 1, *input};
    if (link->status.phase == LINK_JOINED && link->has_ship) {
        wire_write_input(&link->unsent, &link->input);
        flush(link);
    }
    return link->input.seq;
}

void link_send_camera(client_link *link, const wire_camera *camera) {
    link->options.hello.camera = *camera;
    link->camera_unsent = link->status.phase != LINK_JOINED;
    if (link->camera_unsent) return;
    wire_write_camera(&link->unsent, camera);
    flush(link);
}

void link_send_control(client_link *link, const wire_control *control) {
    if (link->status.phase != LINK_JOINED) return;
    wire_write_control(&link->unsent, control);
    flush(link);
}

void link_send_answer(client_link *link, const wire_answer *answer) {
    if (link->status.phase != LINK_JOINED) return;
    wire_write_answer(&link->unsent, answer);
    flush(link);
}

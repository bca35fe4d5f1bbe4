#include "client/link/link.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "client/link/guest_file.h"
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

    int guest_file; /* Or -1. What it holds is in the options' hello. */
    int socket;
    bool connected;
    double heard_s; /* When bytes last came, or this attempt began. */
    double polled_s, retry_at_s, retry_delay_s;
    double clock_offset_s; /* From the system's time to the caller's. */
    double counted_since_s;
    uint64_t counted_bytes;

    orrc_client *client;
    byte_span unread;
    bool drained; /* The last read emptied the socket. */
    uint8_t received[READ_SIZE];
};

client_link *link_open(const link_options *options, orr_error *error) {
    client_link *link = mem_alloc(1, sizeof *link);
    link->options = *options;
    link->socket = link->guest_file = -1;
    link->retry_delay_s = RETRY_MIN_S;
    link->address_count = address_resolve(&options->address, link->addresses, ADDRESSES_MAX, error);
    if (link->address_count == 0) {
        free(link);
        return NULL;
    }
    link->client = client_create(&options->hello, options->skim);
    link->client->silent = options->silent;
    return link;
}

static void hang_up(client_link *link) {
    if (link->socket >= 0) close(link->socket);
    link->socket = -1;
    link->connected = false;
    link->drained = false;
    link->unread.size = 0;
    orrc_disconnect(link->client);
}

void link_close(client_link *link) {
    if (!link) return;
    hang_up(link);
    if (link->guest_file >= 0) close(link->guest_file);
    orrc_destroy(link->client);
    free(link);
}

/* The server says when a ban ends in UTC, which is not the player's clock. */
static wire_error in_local_time(wire_error problem) {
    const char *until = strcmp(problem.code, "banned") == 0 ? strstr(problem.message, " until ") : NULL;
    struct tm parts = {0};
    const char *rest = until ? strptime(until, " until %Y-%m-%dT%H:%M:%SZ", &parts) : NULL;
    if (!rest) return problem;
    char local[64];
    strftime(local, sizeof local, "%Y-%m-%d %H:%M:%S %Z", localtime_r(&(time_t){timegm(&parts)}, &(struct tm){0}));
    return wire_error_new("banned", "%.*s until %s%s", (int)(until - problem.message), problem.message, local, rest);
}

static void give_up_connection(client_link *link, wire_error problem) {
    hang_up(link);
    link->status.problem = in_local_time(problem);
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

/* Not as the link opens, because one that it replaces may still have the file then. */
static void recall_guest(client_link *link) {
    wire_hello *hello = &link->options.hello;
    if (!link->options.keeps_guest || hello->spectate || hello->guest[0] || link->guest_file >= 0) return;
    link->guest_file = guest_file_take(&link->options.address, hello->guest);
    memcpy(link->client->hello.guest, hello->guest, sizeof hello->guest);
}

static void keep_guest(client_link *link) {
    wire_hello *kept = &link->options.hello;
    if (!link->options.keeps_guest || strcmp(kept->guest, link->client->hello.guest) == 0) return;
    memcpy(kept->guest, link->client->hello.guest, sizeof kept->guest);
    link->guest_file = guest_file_keep(&link->options.address, link->guest_file, kept->guest);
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
    recall_guest(link);
    (link->options.lists_rooms ? orrc_ask_for_rooms : orrc_connect)(link->client);
}

/* A failure is left for the next read to find, after whatever the server said last. */
void link_flush(client_link *link) {
    orrc_bytes waiting = orrc_output(link->client);
    if (waiting.size == 0 || !link->connected) return;
    ssize_t sent = send(link->socket, waiting.data, waiting.size, MSG_NOSIGNAL);
    if (sent > 0) orrc_sent(link->client, (size_t)sent);
}

static void do_chores(client_link *link, double now_s) {
    orrc_keep_alive(link->client, now_s + link->clock_offset_s);
    if (now_s - link->counted_since_s >= 1) {
        link->status.bytes_per_s = (double)link->counted_bytes / (now_s - link->counted_since_s);
        link->counted_since_s = now_s;
        link->counted_bytes = 0;
    }
    link_flush(link);
    if (orrc_output(link->client).size > UNSENT_MAX) lose(link, "the server has stopped reading");
}

static void check_silence(client_link *link, double now_s) {
    bool expects_answer = !link->options.silent || link->status.phase != LINK_JOINED;
    /* If it is the caller that was away, the server has had no ping to answer. */
    if (now_s - link->polled_s > PING_INTERVAL_S) link->heard_s = now_s;
    double patience_s = link->options.lists_rooms ? CONNECT_TIMEOUT_S : SILENCE_TIMEOUT_S;
    if (expects_answer && now_s - link->heard_s > patience_s) lose(link, "the server does not answer");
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

static void capture(buffer *out, byte_span body) {
    size_t begun = frame_begin(out);
    buffer_append(out, body.data, body.size);
    frame_end(out, begun);
}

static bool handle(client_link *link, byte_span body, double now_s, wire_type *type, orr_error *error) {
    const orrc_client *client = link->client;
    link_status *status = &link->status;
    bool taken = client_take(link->client, body, now_s, type, error);
    if (taken && *type == WIRE_RECEIPT) {
        link_flush(link);
        return true;
    }
    if (link->options.capture) capture(link->options.capture, body);
    if (!taken) return false;
    if (*type == WIRE_ERROR && *client->problem.code) give_up_connection(link, client->problem);
    if (*type != WIRE_WELCOME) return true;
    keep_guest(link);
    status->phase = LINK_JOINED;
    status->problem = (wire_error){0};
    link->retry_delay_s = RETRY_MIN_S;
    link->counted_since_s = clock_now_s();
    link->counted_bytes = 0;
    link_flush(link);
    return true;
}

bool link_next(client_link *link, wire_type *type) {
    while (link->unread.size > 0 || refill(link)) {
        byte_span body;
        orr_error error;
        frame_result result = frame_read(&link->client->reader, &link->unread, &body, &error);
        if (result == FRAME_INCOMPLETE) continue;
        if (result != FRAME_READY || !handle(link, body, link->heard_s + link->clock_offset_s, type, &error))
            fail(link, "bad_server", "cannot understand", error.message);
        else if (*type != WIRE_RECEIPT)
            return true;
    }
    return false;
}

void link_update(client_link *link) {
    for (wire_type type; link_next(link, &type);) continue;
}

/* Closing a socket with bytes unread resets it, which could overtake the message. So the server hangs up first. */
void link_leave(client_link *link) {
    enum { PATIENCE_MS = 500 };
    if (!link || link->status.phase != LINK_JOINED || link->client->ship == 0) return;
    orrc_leave(link->client);
    link_flush(link);
    double until_s = clock_now_s() + PATIENCE_MS / 1000.0;
    while (clock_now_s() < until_s && poll(&(struct pollfd){link->socket, POLLIN}, 1, PATIENCE_MS) > 0 &&
           recv(link->socket, link->received, sizeof link->received, 0) > 0)
        continue;
    hang_up(link);
    link->status.phase = LINK_CLOSED;
}

void link_set_time(client_link *link, double now_s) {
    link->clock_offset_s = now_s - clock_now_s();
}

orrc_client *link_client(const client_link *link) {
    return link->client;
}

void link_wait(const client_link *link, double seconds) {
    seconds = fmin(seconds, WAIT_MAX_S);
    if (link->socket < 0 && link->status.phase != LINK_CLOSED)
        seconds = fmin(seconds, link->retry_at_s - clock_now_s());
    bool writing = !link->connected || orrc_output(link->client).size > 0;
    poll(&(struct pollfd){link->socket, writing ? POLLIN | POLLOUT : POLLIN}, 1, (int)ceil(fmax(seconds, 0) * 1000));
}

int link_socket(const client_link *link) {
    return link->socket;
}

const link_status *link_read(const client_link *link) {
    return &link->status;
}

uint32_t link_send_input(client_link *link, const orr_input *input) {
    uint32_t seq = client_send_input(link->client, input, link->polled_s + link->clock_offset_s);
    link_flush(link);
    return seq;
}

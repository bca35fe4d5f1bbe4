/* A proxy that delays bytes and does not read them, so it serves TCP, HTTP and WebSocket alike. Each read is held for
 * half the round trip, give or take half the jitter, and never overtakes the one before. */
#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "client/cli/commands.h"
#include "host/address.h"
#include "host/clock.h"

#define PAIRS_MAX 480
#define READ_SIZE 16384
/* Past this, the sender is not read, and so feels the receiver's slowness as it would without a proxy. */
#define HELD_MAX (4 * 1024 * 1024)
#define STALL_S 0.15

typedef struct chunk {
    struct chunk *next;
    double due_s;
    size_t size, sent; /* A size of 0 is the end of the stream. */
    uint8_t bytes[];
} chunk;

/* One socket, and what has been read from it. */
typedef struct side {
    int socket;
    chunk *first, *last;
    size_t held;
    bool ended, blocked; /* It will be read no more; the other side takes no more for now. */
} side;

typedef struct proxy {
    double delay_s, jitter_s, loss;
    struct sockaddr_storage server;
    char server_text[ADDRESS_TEXT_SIZE];
    int listener;
    side sides[2 * PAIRS_MAX]; /* A client's is even, and its server's next to it. */
    size_t count;
} proxy;

static void accept_client(proxy *self) {
    int client = accept4(self->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client < 0) return;
    int server = socket(self->server.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (server < 0 ||
        (connect(server, (const struct sockaddr *)&self->server, sizeof self->server) != 0 && errno != EINPROGRESS)) {
        fprintf(stderr, "cannot connect to %s: %s\n", self->server_text, strerror(errno));
        if (server >= 0) close(server);
        close(client);
        return;
    }
    for (int i = 0; i < 2; i++) {
        self->sides[self->count] = (side){i == 0 ? client : server};
        setsockopt(self->sides[self->count++].socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

static void read_side(const proxy *self, side *from) {
    uint8_t bytes[READ_SIZE];
    ssize_t result = recv(from->socket, bytes, sizeof bytes, 0);
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (result < 0 && errno == ECONNREFUSED)
        fprintf(stderr, "cannot connect to %s: %s\n", self->server_text, strerror(errno));
    size_t size = result > 0 ? (size_t)result : 0;
    chunk *added = mem_alloc(1, sizeof *added + size);
    added->due_s = clock_now_s() + self->delay_s + self->jitter_s * (drand48() - 0.5);
    if (drand48() < self->loss) added->due_s += STALL_S;
    added->size = size;
    memcpy(added->bytes, bytes, size);
    *(from->first ? &from->last->next : &from->first) = added;
    from->last = added;
    from->held += sizeof *added + size;
    from->ended = size == 0;
}

static void drop_first(side *from) {
    chunk *first = from->first;
    from->first = first->next;
    from->held -= sizeof *first + first->size;
    free(first);
}

static void deliver(side *from, int to, double now_s) {
    from->blocked = false;
    while (from->first && from->first->due_s <= now_s && !from->blocked) {
        chunk *first = from->first;
        if (first->size == 0) shutdown(to, SHUT_WR);
        ssize_t sent = first->size ? send(to, first->bytes + first->sent, first->size - first->sent, MSG_NOSIGNAL) : 0;
        if (sent < 0 && errno != EAGAIN && errno != EINTR) {
            while (from->first) drop_first(from);
            from->ended = true;
            return;
        }
        if (sent > 0) first->sent += (size_t)sent;
        from->blocked = first->sent < first->size;
        if (!from->blocked) drop_first(from);
    }
}

static void close_finished_pairs(proxy *self) {
    for (size_t i = self->count; i > 0; i -= 2) {
        side *pair = &self->sides[i - 2];
        if (!pair[0].ended || !pair[1].ended || pair[0].first || pair[1].first) continue;
        close(pair[0].socket);
        close(pair[1].socket);
        self->count -= 2;
        memmove(pair, &self->sides[self->count], 2 * sizeof *pair);
    }
}

static void turn(proxy *self) {
    struct pollfd waits[2 * PAIRS_MAX + 1];
    double now_s = clock_now_s(), wait_s = 3600;
    for (size_t i = 0; i < self->count; i++) deliver(&self->sides[i], self->sides[i ^ 1].socket, now_s);
    close_finished_pairs(self);
    size_t count = self->count;
    for (size_t i = 0; i < count; i++) {
        const side *one = &self->sides[i];
        short events =
            (short)((!one->ended && one->held < HELD_MAX ? POLLIN : 0) | (self->sides[i ^ 1].blocked ? POLLOUT : 0));
        waits[i] = (struct pollfd){events ? one->socket : -1, events};
        if (one->first && !one->blocked) wait_s = fmin(wait_s, fmax(one->first->due_s - now_s, 0));
    }
    waits[count] = (struct pollfd){count < 2 * PAIRS_MAX ? self->listener : -1, POLLIN};
    if (ppoll(waits, count + 1, &(struct timespec){(time_t)wait_s, (long)(fmod(wait_s, 1) * 1e9)}, NULL) <= 0) return;
    for (size_t i = 0; i < count; i++)
        if (waits[i].events & POLLIN && waits[i].revents & ~POLLOUT) read_side(self, &self->sides[i]);
    if (waits[count].revents) accept_client(self);
}

static bool find(const char *text, uint16_t default_port, struct sockaddr_storage *found, orr_error *error) {
    address place;
    return address_parse(text, default_port, &place, error) && address_resolve(&place, found, 1, error) > 0;
}

static const char *describe(const struct sockaddr_storage *socket, char text[ADDRESS_TEXT_SIZE]) {
    address place = address_of_socket(socket);
    return address_format(&place, text);
}

static exit_code run(const arguments *arguments) {
    double round_trip_ms = 150, jitter_ms = 0, loss_percent = 0;
    if (!flag_real(arguments, "rtt", 0, 10000, &round_trip_ms) ||
        !flag_real(arguments, "jitter", 0, 10000, &jitter_ms) || !flag_real(arguments, "loss", 0, 100, &loss_percent))
        return EXIT_BAD_INPUT;
    proxy self = {round_trip_ms / 2000, jitter_ms / 1000, loss_percent / 100};
    struct sockaddr_storage here;
    orr_error error;
    if (!find(arguments->operands[0], 0, &here, &error) ||
        !find(arguments->operands[1], ADDRESS_GAME_PORT, &self.server, &error))
        return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    char text[ADDRESS_TEXT_SIZE];
    if (strcmp(describe(&here, text), describe(&self.server, self.server_text)) == 0)
        return cli_fail(arguments, EXIT_BAD_INPUT, "LISTEN and SERVER are both %s", text);

    self.listener = socket(here.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    setsockopt(self.listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(self.listener, (const struct sockaddr *)&here, sizeof here) != 0 || listen(self.listener, SOMAXCONN) != 0)
        return cli_fail(arguments, EXIT_OTHER, "cannot listen on %s: %s", text, strerror(errno));
    getsockname(self.listener, (struct sockaddr *)&here, &(socklen_t){sizeof here});
    fprintf(stderr, "%s with a round trip of %g ms is at %s\n", self.server_text, round_trip_ms, describe(&here, text));
    for (;;) turn(&self);
}

static const flag flags[] = {
    {"rtt", "MS", "The round trip to add (default: 150)."},
    {"jitter", "MS", "The range over which the delay varies, each way (default: 0)."},
    {"loss", "PERCENT", "Packets that are lost, each of which stalls its stream for 150 ms (default: 0)."},
    {0},
};

const cli_command lag_command = {
    .name = "lag",
    .summary = "Put a server further away: a proxy that delays TCP and WebSocket alike.",
    .operands = "LISTEN SERVER",
    .operands_min = 2,
    .operands_max = 2,
    .flags = flags,
    .run = run,
};

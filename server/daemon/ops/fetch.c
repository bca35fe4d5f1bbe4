#include "server/daemon/ops/fetch.h"

#include <assert.h>
#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "host/clock.h"

static void finish(fetch *fetch, fetch_state state) {
    if (fetch->fd >= 0) close(fetch->fd);
    fetch->state = state;
}

static void give_up(fetch *fetch, const char *cause) {
    error_set(&fetch->error, "%s", cause);
    finish(fetch, FETCH_FAILED);
}

static void read_response(fetch *fetch) {
    const char *text = buffer_text(&fetch->received);
    const char *blank_line = strstr(text, "\r\n\r\n");
    if (strncmp(text, "HTTP/1.", 7) != 0 || !blank_line) {
        give_up(fetch, *text ? "the answer is not HTTP" : "it hung up without answering");
        return;
    }
    fetch->status = (int)strtol(text + strlen("HTTP/1.x"), NULL, 10);
    fetch->body = blank_line + 4;
    finish(fetch, FETCH_ANSWERED);
}

/* One send or one receive. False if the socket is not ready for it. */
static bool move_bytes(fetch *fetch) {
    enum { READ_BYTES = 16384 };
    bool sending = fetch->unsent.size > 0;
    ssize_t moved = sending ? send(fetch->fd, fetch->unsent.data, fetch->unsent.size, MSG_NOSIGNAL)
                            : recv(fetch->fd, buffer_reserve(&fetch->received, READ_BYTES), READ_BYTES, 0);
    if (moved < 0 && errno == EAGAIN) return false;
    if (moved < 0)
        give_up(fetch, strerror(errno));
    else if (sending)
        buffer_consume(&fetch->unsent, (size_t)moved);
    else if (moved == 0)
        read_response(fetch);
    else if (fetch->received.size + (size_t)moved > FETCH_RESPONSE_BYTES_MAX)
        give_up(fetch, "the answer is over 1 MiB");
    else
        fetch->received.size += (size_t)moved;
    return true;
}

static void advance(fetch *fetch) {
    while (fetch->state == FETCH_WAITING && move_bytes(fetch)) continue;
    if (fetch->state == FETCH_WAITING && clock_now_s() > fetch->deadline_s) give_up(fetch, "no answer in time");
}

void fetch_begin(fetch *fetch, const struct sockaddr *address, const char *method, const char *path, const char *json,
                 double timeout_s) {
    assert(fetch->state == FETCH_IDLE);
    fetch->state = FETCH_WAITING;
    fetch->deadline_s = clock_now_s() + timeout_s;
    fetch->unsent.size = 0;
    fetch->received.size = 0;
    /* An answer to HTTP/1.0 is never chunked, and ends when the connection does. */
    buffer_format(&fetch->unsent, "%s %s HTTP/1.0\r\nHost: localhost\r\nConnection: close\r\n", method, path);
    if (json) buffer_format(&fetch->unsent, "Content-Type: application/json\r\nContent-Length: %zu\r\n", strlen(json));
    buffer_format(&fetch->unsent, "\r\n%s", json ? json : "");

    socklen_t size = address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    fetch->fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fetch->fd < 0 || (connect(fetch->fd, address, size) < 0 && errno != EINPROGRESS))
        give_up(fetch, strerror(errno));
    advance(fetch);
}

fetch_state fetch_poll(fetch *fetch) {
    advance(fetch);
    fetch_state state = fetch->state;
    if (state != FETCH_WAITING) fetch->state = FETCH_IDLE;
    return state;
}

fetch_state fetch_wait(fetch *fetch) {
    fetch_state state;
    while ((state = fetch_poll(fetch)) == FETCH_WAITING)
        poll(&(struct pollfd){.fd = fetch->fd, .events = fetch->unsent.size ? POLLOUT : POLLIN}, 1, 50);
    return state;
}

void fetch_free(fetch *fetch) {
    if (fetch->state == FETCH_WAITING) finish(fetch, FETCH_IDLE);
    buffer_free(&fetch->unsent);
    buffer_free(&fetch->received);
}

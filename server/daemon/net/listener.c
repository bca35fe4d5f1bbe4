#include "server/daemon/net/listener.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

#define ACCEPTS_PER_TURN 64
#define PAUSE_MS 10

struct listener {
    int descriptor;
    listener_handlers handlers;
    uv_poll_t poll;
    uv_timer_t pause;
};

static void on_connections(uv_poll_t *poll, int status, int events);

static void resume(uv_timer_t *pause) {
    listener *self = pause->data;
    uv_poll_start(&self->poll, UV_READABLE, on_connections);
}

/* False if the next connection must wait. */
static bool accept_some(const listener *self) {
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        if (self->handlers.has_place && !self->handlers.has_place(self->handlers.context)) return false;
        int descriptor = accept4(self->descriptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0) return errno == EAGAIN || errno == ECONNABORTED;
        self->handlers.accepted(self->handlers.context, descriptor);
    }
    return true;
}

static void on_connections(uv_poll_t *poll, int status, int events) {
    (void)events;
    listener *self = poll->data;
    if (status == 0 && accept_some(self)) return;
    uv_poll_stop(poll); /* Or the loop would spin. */
    uv_timer_start(&self->pause, resume, PAUSE_MS, 0);
}

listener *listener_open(uv_loop_t *loop, const struct sockaddr *where, listener_handlers handlers, orr_error *error) {
    socklen_t size = where->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    int descriptor = socket(where->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* So that [::] takes IPv4 too, whatever the system's default. */
    if (descriptor >= 0) setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (descriptor < 0 || setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(descriptor, where, size) != 0 || listen(descriptor, SOMAXCONN) != 0) {
        error_set(error, "%s", strerror(errno));
        if (descriptor >= 0) close(descriptor);
        return NULL;
    }
    listener *self = mem_alloc(1, sizeof *self);
    *self = (listener){.descriptor = descriptor, .handlers = handlers};
    uv_poll_init(loop, &self->poll, descriptor);
    uv_timer_init(loop, &self->pause);
    self->poll.data = self->pause.data = self;
    resume(&self->pause);
    return self;
}

address listener_address(const listener *self) {
    struct sockaddr_storage bound = {0};
    getsockname(self->descriptor, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    return address_of_socket(&bound);
}

static void free_listener(uv_handle_t *pause) {
    free(pause->data);
}

static void close_pause(uv_handle_t *poll) {
    uv_close((uv_handle_t *)&((listener *)poll->data)->pause, free_listener);
}

void listener_close(listener *self) {
    if (!self) return;
    uv_timer_stop(&self->pause);
    uv_close((uv_handle_t *)&self->poll, close_pause);
    close(self->descriptor);
}

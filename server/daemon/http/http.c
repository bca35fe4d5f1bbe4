/* libmicrohttpd parses and answers, with no thread of its own: the loop watches its epoll descriptor. The listening
 * socket and the timeouts are ours, because the library would leave a probe queued behind silent connections.
 *
 * With one connection too many, all are first read, and then the oldest is closed, provided that it is between
 * requests or has had GRACE_S to make one. That time includes its wait in the kernel's queue, so any number of silent
 * connections use up their grace together, and delay a probe by no more than one would. */
#include "server/daemon/http/http.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "base/error.h"
#include "host/clock.h"
#include "server/daemon/http/request.h"
#include "server/daemon/net/listener.h"

/* For a request, for each further part of its answer, and then for the next request to begin. */
#define REQUEST_TIMEOUT_S 10
#define GRACE_S 0.25
/* Holds a request's headers, a second copy of its cookies, and the answer's headers. */
#define CONNECTION_BYTES (64 * 1024)
/* The library takes each connection a step further in one run. */
#define RUNS_PER_TURN 8
#define SWEEP_MS 250

typedef struct connection {
    TAILQ_ENTRY(connection) link;
    struct MHD_Connection *handle;
    bool listed; /* Until it is hung up on, after which the library will close it. */
    bool idle;   /* It has been answered, and has not asked again. */
    bool answering;
    double since_s;
} connection;

struct http_server {
    http_options options;
    listener *listener;
    struct MHD_Daemon *library;
    uv_poll_t poll;
    uv_timer_t timer;
    TAILQ_HEAD(, connection) connections; /* Oldest first. */
    size_t count;
    size_t added; /* Since the last run. From version 1.0 the library announces a connection only as it runs. */
};

address http_address(const http_server *server) {
    return listener_address(server->listener);
}

static void unlist(http_server *server, connection *client) {
    if (!client->listed) return;
    TAILQ_REMOVE(&server->connections, client, link);
    client->listed = false;
    server->count--;
}

static void list_as_newest(http_server *server, connection *client, double since_s) {
    unlist(server, client);
    TAILQ_INSERT_TAIL(&server->connections, client, link);
    client->listed = true;
    client->since_s = since_s;
    server->count++;
}

/* The library sees the socket end, in whatever state it is, and frees it by its usual path. A connection that it has
 * suspended was just upgraded: that is on its way out already, and shares its socket with a session. */
static void hang_up(http_server *server, connection *client) {
    unlist(server, client);
    if (MHD_get_connection_info(client->handle, MHD_CONNECTION_INFO_CONNECTION_SUSPENDED)->suspended == MHD_NO)
        shutdown(http_request_descriptor(client->handle), SHUT_RDWR);
}

static connection *connection_of(struct MHD_Connection *handle) {
    return MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void on_connection(void *server, struct MHD_Connection *handle, void **state,
                          enum MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        connection *client = *state = mem_alloc(1, sizeof *client);
        client->handle = handle;
        list_as_newest(server, client, clock_now_s() - peer_waited_s(http_request_descriptor(handle)));
    } else {
        unlist(server, *state);
        free(*state);
    }
}

/* Called for the headers, for each piece of a body, and once more. An earlier answer closes the connection after it. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *handle, const char *target, const char *method,
                                  const char *version, const char *body, size_t *body_size, void **state) {
    (void)body;
    http_server *server = context;
    connection *client = connection_of(handle);
    if (!client->listed) return MHD_NO;
    bool whole = *state && *body_size == 0;
    *state = client;
    *body_size = 0;
    client->idle = false;
    if (!whole && routes_take_method(method)) return MHD_YES;

    http_request request = http_request_begin(handle, method, target, version);
    routes_answer(&request, &server->options);
    client->answering = true;
    list_as_newest(server, client, clock_now_s());
    return http_request_finish(&request) ? MHD_YES : MHD_NO;
}

static void on_answered(void *server, struct MHD_Connection *handle, void **state,
                        enum MHD_RequestTerminationCode outcome) {
    (void)state;
    connection *client = connection_of(handle);
    if (!client->listed || outcome != MHD_REQUEST_TERMINATED_COMPLETED_OK) return;
    list_as_newest(server, client, clock_now_s());
    client->idle = true;
    client->answering = false;
}

static bool library_has_work(const http_server *server) {
    MHD_UNSIGNED_LONG_LONG wait_ms;
    return MHD_get_timeout(server->library, &wait_ms) == MHD_YES && wait_ms == 0;
}

static void on_timer(uv_timer_t *timer);

static void run_library(http_server *server) {
    int runs = 0;
    if (server->added > 0) MHD_run(server->library); /* That may only begin to watch them. */
    server->added = 0;
    do MHD_run(server->library);
    while (library_has_work(server) && ++runs < RUNS_PER_TURN);
    /* Not 0, which would starve the loop's other sockets. */
    if (library_has_work(server))
        uv_timer_start(&server->timer, on_timer, 1, 0);
    else if (server->count > 0 && !uv_is_active((uv_handle_t *)&server->timer))
        uv_timer_start(&server->timer, on_timer, SWEEP_MS, 0);
}

/* The library misses the end of a stream that arrives together with the last request. */
static bool finished(const connection *client) {
    return client->idle && recv(http_request_descriptor(client->handle), &(char){0}, 1, MSG_PEEK) == 0;
}

static bool overdue(const connection *client) {
    return clock_now_s() - client->since_s > REQUEST_TIMEOUT_S &&
           (!client->answering || peer_waited_s(http_request_descriptor(client->handle)) > REQUEST_TIMEOUT_S);
}

static void on_timer(uv_timer_t *timer) {
    http_server *server = timer->data;
    run_library(server); /* First, since a stall of ours is not the clients' fault. */
    for (connection *client = TAILQ_FIRST(&server->connections), *next; client; client = next) {
        next = TAILQ_NEXT(client, link);
        if (overdue(client) || (!library_has_work(server) && finished(client))) hang_up(server, client);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    run_library(poll->data);
}

static bool has_place(void *context) {
    http_server *server = context;
    size_t most = server->options.connections_max;
    if (server->count + server->added <= most) return true;
    run_library(server);
    double now_s = clock_now_s();
    for (connection *client = TAILQ_FIRST(&server->connections), *next; client && server->count > most; client = next) {
        next = TAILQ_NEXT(client, link);
        if (client->idle || now_s - client->since_s >= GRACE_S) hang_up(server, client);
    }
    return server->count <= most;
}

static void on_accepted(void *context, int descriptor) {
    http_server *server = context;
    /* The library would only repeat the address to us. It closes the descriptor if it fails. */
    struct sockaddr_in nobody = {.sin_family = AF_INET};
    MHD_add_connection(server->library, descriptor, (struct sockaddr *)&nobody, sizeof nobody);
    server->added++;
}

http_server *http_start(uv_loop_t *loop, const http_options *options, orr_error *error) {
    http_server *server = mem_alloc(1, sizeof *server);
    server->options = *options;
    TAILQ_INIT(&server->connections);
    server->listener =
        listener_open(loop, options->address, (listener_handlers){server, on_accepted, has_place}, error);
    if (server->listener)
        server->library =
            MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_UPGRADE, 0, NULL, NULL, on_request,
                             server, MHD_OPTION_NOTIFY_CONNECTION, on_connection, server, MHD_OPTION_NOTIFY_COMPLETED,
                             on_answered, server, MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
                             MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_END);
    if (!server->library) {
        if (server->listener) error_set(error, "libmicrohttpd cannot start");
        listener_close(server->listener);
        free(server);
        return NULL;
    }
    ip_range own;
    address where = http_address(server);
    server->options.on_loopback = ip_range_parse(where.host, &own, error) && ip_is_loopback(own.first);
    uv_poll_init(loop, &server->poll, MHD_get_daemon_info(server->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_timer_init(loop, &server->timer);
    server->poll.data = server->timer.data = server;
    uv_poll_start(&server->poll, UV_READABLE, on_ready);
    return server;
}

static void free_server(uv_handle_t *timer) {
    http_server *server = timer->data;
    free(server);
}

static void close_timer(uv_handle_t *poll) {
    uv_close((uv_handle_t *)&((http_server *)poll->data)->timer, free_server);
}

void http_stop(http_server *server) {
    if (!server) return;
    listener_close(server->listener);
    uv_timer_stop(&server->timer);
    uv_close((uv_handle_t *)&server->poll, close_timer);
    MHD_stop_daemon(server->library);
}

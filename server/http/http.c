#include "server/http/http.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/address.h"
#include "host/clock.h"
#include "server/http/connection.h"
#include "server/ops/logger.h"

#define REQUEST_TIMEOUT_S 10
#define HEADER_BYTES_MAX 16384
/* A connection younger than this keeps its place, so that a crowd arriving together waits in the kernel's queue. */
#define EVICTABLE_AFTER_S 0.25
#define ACCEPTS_PER_TURN 16
#define SWEEP_MS 100
#define STOPPING_SWEEP_MS 10

const struct sockaddr *http_address(const http_server *server) {
    return (const struct sockaddr *)&server->address;
}

void http_set_origins(http_server *server, const char *origins) {
    if (!server) return;
    free(server->origins);
    server->origins = mem_text(origins ? origins : "");
    server->options.origins = server->origins;
}

static void free_connection(http_connection *connection) {
    websocket_lost(connection);
    http_connection_clear_deadline(connection);
    connection->server->connection_count--;
    buffer_free(&connection->frames);
    free(connection);
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    (void)user;
    http_connection *connection = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!connection) return 0;
    bool serving = connection->server->phase == SERVING;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        if (serving) routes_answer(connection, in);
        return -1; /* One request a connection. The library sends what it still holds before it hangs up. */
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return serving && routes_allow_upgrade(connection, in) ? 0 : -1;
    case LWS_CALLBACK_RAW_ADOPT: /* What the library makes of CONNECT. */
        return -1;
    case LWS_CALLBACK_ESTABLISHED:
        websocket_opened(connection);
        return 0;
    case LWS_CALLBACK_RECEIVE:
        websocket_received(connection, in, size);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return websocket_writable(connection) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        websocket_lost(connection);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(socket, NULL);
        free_connection(connection);
        return 0;
    default:
        return 0;
    }
}

static http_connection *waiting_connection(struct lws_dll2 *link) {
    return lws_container_of(link, http_connection, waiting);
}

/* The library sees the socket end, in whatever state it is, and frees it by its usual path. */
static void hang_up(http_connection *connection) {
    lws_dll2_remove(&connection->waiting);
    shutdown(lws_get_socket_fd(connection->socket), SHUT_RDWR);
}

static bool make_room(http_server *server) {
    if (server->waiting.count < server->options.connections_max) return true;
    http_connection *oldest = waiting_connection(server->waiting.head);
    if (clock_now_s() - oldest->waiting_since_s < EVICTABLE_AFTER_S) return false;
    hang_up(oldest);
    return true;
}

static void adopt(http_server *server, int fd, const struct sockaddr_storage *peer) {
    struct lws *socket = lws_adopt_socket_vhost(server->host, fd); /* Closes the descriptor if it fails. */
    if (!socket) return;
    http_connection *connection = mem_alloc(1, sizeof *connection);
    connection->server = server;
    connection->socket = socket;
    address from = address_of_socket(peer);
    char text[ADDRESS_TEXT_SIZE];
    snprintf(connection->transport.peer, sizeof connection->transport.peer, "%s", address_format(&from, text));
    lws_set_opaque_user_data(socket, connection);
    server->connection_count++;
    http_connection_set_deadline(connection, REQUEST_TIMEOUT_S);
}

/* With no place or no descriptor free it stops listening until one may be, or the loop would spin. */
static void accept_connections(uv_poll_t *listener, int status, int events) {
    (void)status;
    (void)events;
    http_server *server = listener->data;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        if (i > 0 && server->waiting.count >= server->options.connections_max) return; /* Nobody may be queued. */
        if (!make_room(server)) {
            uv_poll_stop(listener);
            return;
        }
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        int fd = accept4(server->listen_fd, (struct sockaddr *)&peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) {
            if (errno != EAGAIN && errno != ECONNABORTED) uv_poll_stop(listener);
            return;
        }
        adopt(server, fd, &peer);
    }
}

static void free_server(uv_handle_t *sweeper) {
    http_server *server = sweeper->data;
    buffer_free(&server->staged);
    free(server->origins);
    free(server);
}

/* On a loop that is not its own, the library is destroyed twice: to close its handles, and then to free it. */
static void continue_stopping(http_server *server) {
    if (server->connection_count > 0) return;
    if (server->context) lws_context_destroy(server->context);
    if (server->phase == DESTROYING) uv_close((uv_handle_t *)&server->sweeper, free_server);
    server->phase = DESTROYING;
}

static void sweep(uv_timer_t *sweeper) {
    http_server *server = sweeper->data;
    double now_s = clock_now_s();
    for (struct lws_dll2 *link = server->waiting.head, *next; link; link = next) {
        next = link->next;
        http_connection *connection = waiting_connection(link);
        if (now_s >= connection->deadline_s || (server->phase != SERVING && !connection->closing)) hang_up(connection);
    }
    http_resume_accepting(server);
    if (server->phase != SERVING) continue_stopping(server);
}

void http_stop(http_server *server) {
    if (!server) return;
    server->phase = DRAINING;
    uv_close((uv_handle_t *)&server->listener, NULL);
    close(server->listen_fd);
    uv_timer_start(&server->sweeper, sweep, STOPPING_SWEEP_MS, STOPPING_SWEEP_MS);
}

static int listen_on(const struct sockaddr *wanted, struct sockaddr_storage *bound, orr_error *error) {
    socklen_t size = wanted->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    int fd = socket(wanted->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, wanted, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)bound, &size) == 0)
        return fd;

    error_set(error, "%s", strerror(errno));
    if (fd >= 0) close(fd);
    return -1;
}

/* Most of what the library calls an error is a client's doing, and must not fill the log. */
static void log_library_line(int level, const char *line) {
    (void)level;
    logger_debug(NULL, "libwebsockets: %.*s", (int)strcspn(line, "\n"), line);
}

static bool start_library(http_server *server, uv_loop_t *loop) {
    static const struct lws_protocols protocols[] = {
        {.name = "orrery", .callback = on_event, .rx_buffer_size = 1024, .tx_packet_size = 1 << 20},
        {0},
    };
    lws_set_log_level(LLL_ERR | LLL_WARN, log_library_line);
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME,
        .foreign_loops = (void *[]){loop},
        .pcontext = &server->context,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .max_http_header_data = HEADER_BYTES_MAX,
        .timeout_secs = REQUEST_TIMEOUT_S,
        .uid = -1,
        .gid = -1,
    };
    server->context = lws_create_context(&info);
    if (server->context) server->host = lws_create_vhost(server->context, &info);
    return server->host != NULL;
}

http_server *http_start(uv_loop_t *loop, const http_options *options, orr_error *error) {
    struct sockaddr_storage bound = {0};
    int fd = listen_on(options->address, &bound, error);
    if (fd < 0) return NULL;

    http_server *server = mem_alloc(1, sizeof *server);
    *server = (http_server){.options = *options, .address = bound, .listen_fd = fd, .accept = accept_connections};
    server->options.address = http_address(server);
    http_set_origins(server, options->origins);
    uv_poll_init_socket(loop, &server->listener, fd);
    uv_timer_init(loop, &server->sweeper);
    server->listener.data = server;
    server->sweeper.data = server;
    if (!start_library(server, loop)) {
        error_set(error, "libwebsockets cannot start; it needs its libuv plugin (libwebsockets-evlib-uv on Debian)");
        http_stop(server);
        return NULL;
    }
    uv_timer_start(&server->sweeper, sweep, SWEEP_MS, SWEEP_MS);
    http_resume_accepting(server);
    return server;
}

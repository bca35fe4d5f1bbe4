#include <criterion/criterion.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/guest.h"
#include "tests/support/web.h"

#define PRELOADING(name) "env", preload(name), "ASAN_OPTIONS=verify_asan_link_order=0"

TestSuite(crowd, .timeout = TIMEOUT_S);

/* The loader would only warn of one that is missing. */
static const char *preload(const char *name) {
    const char *path = text_of("%s/tests/server/daemon/http/lib%s.so", BUILD_ROOT, name);
    cr_assert_eq(access(path, R_OK), 0, "%s has not been built", path);
    return text_of("LD_PRELOAD=%s", path);
}

static void need_descriptors(rlim_t count) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = count;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) cr_skip_test("the limit on open files is too low");
}

/* Sends the hello right behind the handshake. */
static int start_watching(const served *server) {
    int fd = web_connect(server->http);
    ws_ask_upgrade(fd, server->http, "/ws", "");
    ws_send_hello(fd, (wire_hello){.spectate = true, .snapshot_rate = 1});
    return fd;
}

Test(crowd, a_thousand_clients_of_a_slow_loop_are_each_told_of_a_stop) {
    need_descriptors(2048);
    served server = serve_start(WORDS(PRELOADING("slow-loop"), ORRERY, "serve", EMPTY_WORLD));
    int clients[1000];
    for (size_t i = 0; i < COUNT_OF(clients); i++) clients[i] = start_watching(&server);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        assert_contains(web_read_head(clients[i]), " 101 ");
        ws_await(clients[i], WIRE_WELCOME);
    }
    for (int i = 0; i < 20; i++) start_watching(&server); /* These are caught part of the way in. */
    serve_stop_and_verify(&server);
    for (size_t i = 0; i < COUNT_OF(clients); i++) assert_contains(ws_await_refusal(clients[i]), "shutting_down");
}

/* Were each to get its grace only once accepted, 64 at a time, the probe would wait for 470 ticks. */
Test(crowd, two_thousand_connections_that_never_finish_a_request_share_one_grace) {
    need_descriptors(4096);
    served server = SERVE(EMPTY_WORLD);
    for (int i = 0; i < 2000; i++) web_send(web_connect(server.http), "GET / HT", i % 2 ? 8 : 0);
    int64_t began = serve_tick(&server);
    assert_contains(web_get(server.http, "/healthz"), " 200 OK");
    cr_assert_lt(serve_tick(&server) - began, 300);
    serve_stop(&server);
}

Test(crowd, the_server_contacts_nobody_and_serves_without_io_uring) {
    served server = serve_start(WORDS(PRELOADING("forbid"), ORRERY, "serve", "--config", temp_file("c.json", "{}")));
    int clients[16];
    for (size_t i = 0; i < COUNT_OF(clients); i++) web_read_head(clients[i] = start_watching(&server));
    for (size_t i = 0; i < 2 * COUNT_OF(clients); i++) ws_await(clients[i % COUNT_OF(clients)], WIRE_SNAPSHOT);
    assert_contains(web_get(server.http, "/"), " 200 OK");
    ADMIN(&server, "{'cmd': 'reload'}");
    cr_assert_eq(RUN(PRELOADING("forbid"), ORRERY, "health", server.http).code, 128 + SIGSYS, "the trap is not set");
    for (size_t i = 0; i < COUNT_OF(clients); i++) close(clients[i]);
    serve_stop(&server);
}

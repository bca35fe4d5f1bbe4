#include <criterion/criterion.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/tickets.h"
#include "tests/support/web.h"

TestSuite(websocket, .timeout = TIMEOUT_S);

static int greet(const served *server, wire_hello hello) {
    int fd = ws_open(server->http);
    ws_send_hello(fd, hello);
    return fd;
}

Test(websocket, a_player_steers_and_is_told_when_the_server_stops) {
    served server = SERVE(NULL);
    int fd = greet(&server, (wire_hello){.name = "ada"});
    ws_await(fd, WIRE_SNAPSHOT);
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.transport"), "websocket");

    /* [3, 1, 127, 0, 0, 0] in two fragments, with a ping between them. */
    ws_send(fd, WS_BINARY, "\x96\x03\x01", 3);
    ws_send(fd, WS_FINAL | WS_PING, "", 0);
    ws_send(fd, WS_FINAL | WS_MORE, "\x7f\0\0\0", 4);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.ships.0.move_x") == 127);
    serve_stop_and_verify(&server);
    assert_contains(ws_await_refusal(fd), "shutting_down");
}

static int upgrade_from(const served *server, const char *origin) {
    int fd = web_connect(server->http);
    int status = ws_upgrade(fd, server->http, "/ws", text_of("Origin: %s\r\n", origin));
    close(fd);
    return status;
}

Test(websocket, another_origin_is_refused_until_the_config_allows_it) {
    served server = SERVE("--config", temp_file("config.json", "{}"));
    cr_assert_eq(upgrade_from(&server, text_of("http://%s", server.http)), 101);
    cr_assert_eq(upgrade_from(&server, "https://a.example"), 403);
    temp_file("config.json", "{\"server\": {\"origins\": \"https://a.example\"}}");
    ADMIN(&server, "{'cmd': 'reload'}");
    cr_assert_eq(upgrade_from(&server, "https://a.example"), 101);
    cr_assert_eq(upgrade_from(&server, "https://b.example"), 403);
    serve_stop(&server);
}

static const char *refusal_of(const served *server, int first_byte, const void *payload, size_t size) {
    int fd = ws_open(server->http);
    ws_send(fd, first_byte, payload, size);
    return ws_await_refusal(fd);
}

Test(websocket, bad_clients_are_told_why_and_a_good_one_plays_on) {
    served server = SERVE(NULL);
    int good = greet(&server, (wire_hello){0});
    static const uint8_t zeros[FRAME_TO_SERVER_MAX * 2];
    assert_contains(refusal_of(&server, WS_FINAL | WS_TEXT, "hello", 5), "must be binary");
    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, "\xc1", 1), "bad_frame");
    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, "", 0), "bad_frame");
    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, "\xdd\xff\xff\xff\xff", 5), "bad_frame");
    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, zeros, FRAME_TO_SERVER_MAX + 1), "too_large");

    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, "\x92\x01\x81\xa8protocol\x02", 13), "bad_protocol");
    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, "\x92\x0b\xa2\xc3\x28", 5), "UTF-8");
    assert_contains(refusal_of(&server, WS_FINAL | WS_BINARY, "\x96\x03\x01\xca\x7f\xc0\0\0\0\0\0", 11), "move_x");

    int endless = ws_open(server.http);
    for (int i = 0; i < 100; i++) ws_send(endless, i ? WS_MORE : WS_BINARY, zeros, 100);
    assert_contains(ws_await_refusal(endless), "too_large");

    int claims_4_gb = ws_open(server.http);
    web_send(claims_4_gb, "\x82\xff\0\0\0\1\0\0\0\0\0\0\0\0", 14);
    web_send(claims_4_gb, zeros, sizeof zeros);
    assert_contains(ws_await_refusal(claims_4_gb), "too_large");

    int resets = greet(&server, (wire_hello){.spectate = true});
    ws_await(resets, WIRE_SNAPSHOT);
    setsockopt(resets, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    close(resets);

    int reserved_opcode = ws_open(server.http);
    ws_send(reserved_opcode, WS_FINAL | 3, "what", 4);
    assert_contains(ws_await_refusal(reserved_opcode), "reserved opcode");

    AWAIT(web_metric(server.metrics, "orrery_clients") == 1);
    int64_t tick = serve_tick(&server);
    while (ws_await(good, WIRE_SNAPSHOT).via.array.ptr[1].via.i64 <= tick) continue;
    serve_stop_and_verify(&server);
}

Test(websocket, has_the_limits_of_any_client) {
    served server = SERVE("--set", "server.hello_timeout_s=1", "--set", "server.clients_max=1", "--set",
                          "server.message_rate_max=10");
    assert_contains(ws_await_refusal(ws_open(server.http)), "timeout");
    int only = greet(&server, (wire_hello){0});
    ws_await(only, WIRE_WELCOME);
    assert_contains(ws_await_refusal(ws_open(server.http)), "server_full");
    for (int i = 0; i < 1000; i++) ws_send(only, WS_FINAL | WS_BINARY, "\x96\x03\x01\0\0\0\0", 7);
    assert_contains(ws_await_refusal(only), "too_fast");
    serve_stop(&server);
}

Test(websocket, pings_pongs_and_empty_fragments_count_as_messages) {
    served server = SERVE("--set", "server.message_rate_max=10");
    const int floods[] = {WS_FINAL | WS_PING, WS_FINAL | WS_PONG, WS_MORE};
    for (size_t i = 0; i < COUNT_OF(floods); i++) {
        int fd = greet(&server, (wire_hello){.spectate = true});
        ws_send(fd, WS_BINARY, "", 0);
        for (int sent = 0; sent < 1000; sent++) ws_send(fd, floods[i], "", 0);
        assert_contains(ws_await_refusal(fd), "server.message_rate_max");
    }
    serve_stop(&server);
}

Test(websocket, one_that_never_reads_skips_snapshots_and_is_dropped) {
    served server = SERVE("--bots", "8", "--set", "server.stall_timeout_s=0.5");
    int fd = ws_open(server.http);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){1}, sizeof(int));
    ws_send_hello(fd, (wire_hello){.spectate = true, .particles = true});
    const char *text = text_of("%01000d", 0);
    AWAIT((ADMIN(&server, "{'cmd': 'message', 'text': '%s'}", text),
           web_metric(server.metrics, "orrery_drops_total{reason=\"too_slow\"}") == 1));
    cr_assert_gt(web_metric(server.metrics, "orrery_snapshots_skipped_total{room=\"main\"}"), 0);
    serve_stop(&server);
}

/* Leaves the server holding a message that the kernel would not take, which needs many of them in one turn. */
static int choked_spectator(const served *server) {
    int fd = ws_open(server->http);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){1}, sizeof(int));
    ws_send_hello(fd, (wire_hello){.spectate = true});
    ws_await(fd, WIRE_SNAPSHOT);
    console line = console_open(server);
    for (int round = 0; round < 4; round++) {
        kill(server->process.pid, SIGSTOP);
        for (int i = 0; i < 60; i++) console_send(&line, "{'cmd': 'message', 'text': '%01000d'}", i);
        kill(server->process.pid, SIGCONT);
        for (int i = 0; i < 60; i++) serve_expect_ok(console_read(&line));
    }
    console_close(&line);
    return fd;
}

Test(websocket, one_that_half_closes_or_resets_without_reading_is_let_go) {
    served server = SERVE("--set", "world.tick_rate=20");
    int half_closed = choked_spectator(&server);
    shutdown(half_closed, SHUT_WR);
    AWAIT(web_metric(server.metrics, "orrery_clients") == 0);

    close(choked_spectator(&server));
    AWAIT(web_metric(server.metrics, "orrery_clients") == 0);
    serve_stop_and_verify(&server);
}

Test(websocket, one_that_is_behind_is_still_heard) {
    served server = SERVE(NULL);
    int fd = choked_spectator(&server);
    double received = web_metric(server.metrics, "orrery_received_bytes_total");
    for (int i = 0; i < 30; i++) {
        ws_send(fd, WS_FINAL | WS_BINARY, "\x92\x05\x07", 3);
        serve_await_ticks(&server, 1);
    }
    AWAIT(web_metric(server.metrics, "orrery_received_bytes_total") == received + 90);
    /* Through a window this small, the kernel would take half a minute over the backlog. */
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){1 << 20}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_WINDOW_CLAMP, &(int){1 << 20}, sizeof(int));
    ws_await(fd, WIRE_PING);
    cr_assert_eq(web_metric(server.metrics, "orrery_clients"), 1);
    serve_stop(&server);
}

Test(websocket, a_message_may_come_a_byte_at_a_time_but_must_end) {
    served server = SERVE("--set", "server.frame_timeout_s=2");
    int fd = ws_open(server.http);
    static const char hello[] = "\x82\x8d\0\0\0\0\x92\x01\x81\xa8protocol\x01";
    for (size_t i = 0; i + 1 < sizeof hello; i++) {
        web_send(fd, hello + i, 1);
        usleep(2000);
    }
    ws_await(fd, WIRE_WELCOME);
    ws_send(fd, WS_BINARY, "\x96\x03", 2);
    assert_contains(ws_await_refusal(fd), "server.frame_timeout_s");
    serve_stop(&server);
}

Test(websocket, a_crowd_larger_than_the_http_limit_all_gets_in) {
    served server = SERVE("--set", "server.http_connections_max=2");
    for (int i = 0; i < 40; i++) greet(&server, (wire_hello){.spectate = true, .snapshot_rate = 1});
    AWAIT(web_metric(server.metrics, "orrery_spectators{room=\"main\"}") == 40);
    serve_stop(&server);
}

Test(websocket, a_tickets_user_reaches_the_roster_and_no_secret_reaches_a_log) {
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    setenv("ORRERY_PASSWORD", "swordfish", 1);
    served server = SERVE("--set", "server.join_access=ticket", "--set", "server.spectate_access=password", "--set",
                          "server.log_level=debug");
    assert_contains(ws_await_refusal(greet(&server, (wire_hello){.password = "swordfish"})), "denied: playing here");
    assert_contains(ws_await_refusal(greet(&server, (wire_hello){.spectate = true})), "denied: watching here");
    ws_await(greet(&server, (wire_hello){.spectate = true, .password = "swordfish"}), WIRE_WELCOME);

    wire_hello hello = {0};
    snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket("user-7", "main", "player"));
    const char *token = ws_member(ws_await(greet(&server, hello), WIRE_WELCOME), "token");
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.user"), "user-7");

    const char *messages = serve_stop(&server).err;
    const char *script = RUN(ORRERY, "log", "export", serve_log(&server, "main")).out;
    assert_contains(script, "user-7");
    const char *secrets[] = {TICKET_KEY, "swordfish", hello.ticket, token};
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        cr_assert(!strstr(messages, secrets[i]) && !strstr(script, secrets[i]), "secret %zu was logged", i);
}

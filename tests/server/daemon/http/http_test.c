#include <criterion/criterion.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/daemon/http/web_files.h"
#include "tests/support/daemon.h"
#include "tests/support/web.h"

TestSuite(http, .timeout = TIMEOUT_S);

Test(http, serves_the_page_as_it_is_in_the_tree_under_a_strict_policy) {
    served server = SERVE(NULL);
    const char *page = web_get(server.http, "/?room=a");
    assert_contains(page, " 200 OK\r\n");
    assert_contains(page, "Content-Type: text/html; charset=utf-8\r\n");
    assert_contains(page, "Content-Security-Policy: default-src 'self';");
    assert_contains(page, "X-Content-Type-Options: nosniff");
    assert_contains(page, text_of("src=\"%s/main.js\"", web_version));
    for (const web_file *file = web_files; file->path; file++) {
        if (strcmp(file->path, "/index.html") == 0) continue;
        const char *response = web_get(server.http, file->path);
        cr_assert_null(strstr(response, "Content-Type: application/octet-stream"), "%s has no type", file->path);
        const char *built = text_of(BUILD_ROOT "/client/web%s", file->path);
        const char *path = access(built, F_OK) == 0 ? built : text_of(SOURCE_ROOT "/client/web%s", file->path);
        size_t size;
        cr_assert_str_eq(strstr(response, "\r\n\r\n") + 4, file_contents(path, &size));
        assert_contains(response, text_of("Content-Length: %zu\r\n", size));
    }
    cr_assert_str_eq(strstr(web_request(server.http, "HEAD / HTTP/1.0\r\n\r\n"), "\r\n\r\n"), "\r\n\r\n");
    serve_stop(&server);
}

static const char *get_with(const served *server, const char *path, const char *header) {
    return web_request(server->http, text_of("GET %s HTTP/1.0\r\n%s\r\n\r\n", path, header));
}

Test(http, the_page_is_compressed_and_only_its_own_version_may_be_kept) {
    served server = SERVE(NULL);
    const char *script = text_of("/%s/main.js", web_version);
    assert_contains(web_get(server.http, script), "Cache-Control: public, max-age=31536000, immutable\r\n");
    const char *changing[] = {"/", "/main.js", "/0123456789abcdef/main.js"};
    for (size_t i = 0; i < COUNT_OF(changing); i++) {
        assert_contains(web_get(server.http, changing[i]), "Cache-Control: no-cache\r\n");
        assert_contains(get_with(&server, changing[i], "If-None-Match: W/\"0123456789abcdef\""), " 200 OK");
        const char *same = get_with(&server, changing[i], text_of("If-None-Match: \"a\", W/\"%s\"", web_version));
        assert_contains(same, " 304 ");
        cr_assert_str_eq(strstr(same, "\r\n\r\n"), "\r\n\r\n");
    }
    assert_contains(get_with(&server, script, "Accept-Encoding: br, GZIP;q=0.5"), "Content-Encoding: gzip\r\n");
    cr_assert_null(strstr(get_with(&server, script, "Accept-Encoding: gzip;q=0, br"), "Content-Encoding"));
    cr_assert_str_eq(
        RUN("curl", "-s", "--noproxy", "*", "--compressed", text_of("http://%s%s", server.http, script)).out,
        file_contents(SOURCE_ROOT "/client/web/main.js", NULL));
    serve_stop(&server);
}

Test(http, each_port_serves_only_what_is_its_own) {
    served server = SERVE(NULL);
    assert_contains(web_get(server.http, "/healthz"), " 200 OK");
    assert_contains(web_get(server.metrics, "/healthz"), " 200 OK");
    AWAIT(web_metric(server.metrics, "orrery_tick_duration_seconds_count{room=\"main\"}") > 0);
    assert_contains(web_get(server.http, "/metrics"), " 404 ");
    assert_contains(web_get(server.http, "/../meson.build"), " 404 ");
    assert_contains(web_get(server.http, "/ws"), " 400 ");
    assert_contains(web_get(server.metrics, "/"), " 404 ");
    cr_assert_eq(ws_upgrade(web_connect(server.metrics), server.metrics, "/ws", ""), 404);
    cr_assert_eq(ws_upgrade(web_connect(server.http), server.http, "/other", ""), 404);
    serve_stop(&server);
}

Test(http, bad_requests_are_turned_away) {
    served server = SERVE(NULL);
    assert_contains(web_request(server.http, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 4000000000\r\n\r\nab"),
                    " 405 ");
    const char *requests[] = {
        "\x16\x03\x01\x02garbage\r\n\r\n",
        "CONNECT 127.0.0.1:0 HTTP/1.1\r\n\r\n",
        "GET /%zz%00 HTTP/1.0\r\n\r\n",
        text_of("GET / HTTP/1.1\r\nCookie: %070000d\r\n\r\n", 0),
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        cr_assert_null(strstr(web_request(server.http, requests[i]), " 200 "));
    assert_contains(web_request(server.http, text_of("GET / HTTP/1.0\r\nCookie: %016000d\r\n\r\n", 0)), " 200 ");
    serve_stop(&server);
}

Test(http, silent_connections_make_way_for_a_health_check) {
    served server = SERVE("--set", "server.http_connections_max=4");
    int silent[8];
    for (size_t i = 0; i < COUNT_OF(silent); i++) silent[i] = web_connect(server.http);
    assert_contains(web_get(server.http, "/healthz"), " 200 OK");
    char byte;
    for (size_t i = 0; i < 4; i++) cr_assert_eq(recv(silent[i], &byte, 1, MSG_DONTWAIT), 0, "%zu is still open", i);
    serve_stop(&server);
}

Test(http, healthz_fails_when_ticks_have_stopped_and_then_recovers) {
    served server = SERVE("--set", "server.health_timeout_s=0.3");
    AWAIT(RUN(ORRERY, "health", server.http).code == 0);
    kill(server.process.pid, SIGSTOP);
    int probe = web_connect(server.metrics);
    web_send(probe, "GET /healthz HTTP/1.0\r\n\r\n", 25);
    outcome hung = RUN(ORRERY, "health", "--timeout", "0.5", server.http);
    cr_assert_eq(hung.code, 1);
    assert_contains(hung.err, "no answer in time");

    kill(server.process.pid, SIGCONT);
    assert_contains(web_read_all(probe), "503 Service Unavailable");
    AWAIT(strcmp(RUN(ORRERY, "health", server.http).out, "ok\n") == 0);
    serve_stop(&server);
    cr_assert_eq(RUN(ORRERY, "health", "127.0.0.1:port").code, 2);
}

Test(http, works_over_ipv6) {
    if (access("/proc/net/if_inet6", F_OK) != 0 || !strstr(file_contents("/proc/net/if_inet6", NULL), " lo"))
        cr_skip_test("no IPv6 loopback");
    served server = SERVE("--http", "[::1]:0");
    cr_assert_eq(RUN(ORRERY, "health", server.http).code, 0);
    int fd = ws_open(server.http);
    ws_send_hello(fd, (wire_hello){.name = "six"});
    ws_await(fd, WIRE_SNAPSHOT);
    assert_contains(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.address"), "[::1]:");
    serve_stop(&server);
}

Test(http, a_port_in_use_is_named) {
    served server = SERVE(NULL);
    outcome second = RUN(ORRERY, "serve", "--data", temp_folder(), "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0",
                         "--metrics", server.http);
    cr_assert_eq(second.code, 3, "%s", second.err);
    assert_contains(second.err, text_of("%s: Address already in use", server.http));
    serve_stop(&server);
}

/* What other people's clients, probes and proxies send. tests/configs has nginx with the config that we ship. */
#include <criterion/criterion.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/web.h"

#define HERE SOURCE_ROOT "/tests/server/daemon/http/"
#define CURL(...) output_of(RUN("curl", "-q", "--silent", "--show-error", "--noproxy", "*", __VA_ARGS__))

TestSuite(stock_clients, .timeout = TIMEOUT_S);

static const char *output_of(outcome result) {
    cr_assert_eq(result.code, 0, "%s%s", result.out, result.err);
    return result.out;
}

Test(stock_clients, curl_is_answered_in_each_way_that_it_can_ask) {
    served server = SERVE(NULL);
    const char *url = text_of("http://%s/healthz", server.http);
    cr_assert_str_eq(CURL("--http1.0", url), "ok\n");
    cr_assert_str_eq(CURL("--http2", "--compressed", url), "ok\n");
    assert_contains(CURL("--http2", "--head", url), "HTTP/1.1 200 OK");
    cr_assert_str_eq(CURL("--request-target", text_of("%s?probe=1", url), url), "ok\n");
    cr_assert_str_eq(CURL("--request", "GET", "--data", "x", "--header", "Transfer-Encoding: chunked", url), "ok\n");
    cr_assert_str_eq(CURL("--write-out", "%{num_connects} ", url, url), "ok\n1 ok\n0 ");
    serve_stop(&server);
}

Test(stock_clients, python_keeps_a_connection_alive_and_plays_over_a_websocket) {
    served server = SERVE(NULL);
    cr_assert_str_eq(output_of(RUN("/usr/bin/python3", HERE "stock_client.py", server.http)),
                     "GET b'ok\\n'\nHEAD b''\nGET b'ok\\n'\nconnections 1\nmessage 2 binary []\nclosed 4001\n");
    serve_stop(&server);
}

Test(stock_clients, node_fetches_and_plays_over_a_websocket) {
    if (RUN("sh", "-c", "node --experimental-websocket -e WebSocket").code != 0)
        cr_skip_test("there is no Node with a WebSocket, which came in 20.10");
    served server = SERVE(NULL);
    cr_assert_str_eq(output_of(RUN("node", "--experimental-websocket", (HERE "stock_client.mjs"), server.http)),
                     "ok\nmessage 2 binary\nclosed 1000 true\n");
    serve_stop(&server);
}

Test(stock_clients, the_requests_of_probes_and_proxies_are_answered) {
    served server = SERVE(NULL);
    const char *requests[] = {
        "OPTIONS / HTTP/1.0\r\n\r\n",
        "OPTIONS * HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n",
        "GET /healthz HTTP/1.0\n\n",
        "GET //healthz HTTP/1.0\r\n\r\n",
        "GET /%68ealthz HTTP/1.0\r\n\r\n",
        "GET HTTP://play.example.org:80 HTTP/1.0\r\n\r\n",
        "GET /healthz HTTP/1.1\r\nHost: a\r\nUpgrade: TLS/1.2\r\nConnection: Upgrade, close\r\n\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) assert_contains(web_request(server.http, requests[i]), " 200 OK");

    const char *pipelined = web_request(server.http, "GET /healthz HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"
                                                     "GET /nothing HTTP/1.0\r\n\r\n");
    assert_contains(pipelined, "\r\n\r\nok\nHTTP/1.1 404 ");

    int half_closed = web_connect(server.http);
    const char *request = "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n";
    int64_t began = serve_tick(&server);
    send(half_closed, request, strlen(request), MSG_MORE); /* So that the end arrives with it. */
    shutdown(half_closed, SHUT_WR);
    assert_contains(web_read_all(half_closed), " 200 OK");
    cr_assert_lt(serve_tick(&server) - began, 500, "it was left to the 10 s timeout");
    serve_stop(&server);
}

static const char *answer_to(const served *server, const char *first_line, const char *headers) {
    int fd = web_connect(server->http);
    const char *request = text_of(
        "%s\r\nhost: inner\r\nconnection: keep-alive, upgrade\r\nupgrade: WebSocket\r\n%s\r\n", first_line, headers);
    web_send(fd, request, strlen(request));
    const char *head = web_read_head(fd);
    close(fd);
    return head;
}

#define GET "GET /ws HTTP/1.1"
#define VERSION "sec-websocket-version: 13\r\n"
#define KEY "sec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==\r\n" /* The standard's own example. */

Test(stock_clients, a_handshake_agrees_only_to_what_the_server_speaks) {
    served server = SERVE(NULL);
    const char *plain = answer_to(&server, "GET /ws?room=a HTTP/1.1",
                                  VERSION KEY "Sec-WebSocket-Protocol: mqtt\r\n"
                                              "Sec-WebSocket-Extensions: permessage-deflate\r\n");
    assert_contains(plain, "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n");
    cr_assert(!strstr(plain, "WebSocket-Protocol") && !strstr(plain, "WebSocket-Extensions"), "%s", plain);
    assert_contains(
        answer_to(&server, GET, VERSION KEY "Sec-WebSocket-Protocol: a,b\r\nSec-WebSocket-Protocol: orrery\r\n"),
        "Sec-WebSocket-Protocol: orrery\r\n");
    assert_contains(
        answer_to(&server, "GET http://outer.localhost/ws HTTP/1.1", VERSION KEY "Origin: http://outer.localhost\r\n"),
        " 101 ");

    assert_contains(answer_to(&server, GET, KEY "Sec-WebSocket-Version: 8\r\n"), "Sec-WebSocket-Version: 13");
    assert_contains(answer_to(&server, GET, VERSION), " 400 ");
    assert_contains(answer_to(&server, "HEAD /ws HTTP/1.1", VERSION KEY), " 400 ");
    assert_contains(answer_to(&server, "GET /ws HTTP/1.0", VERSION KEY), " 400 ");
    serve_stop(&server);
}

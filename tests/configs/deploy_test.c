/* configs/deploy and /metrics against the real tools. `scripts/setup deploy` installs those, as .ci/run does. */
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/guest.h"
#include "tests/support/sidecar.h"
#include "tests/support/tickets.h"
#include "tests/support/web.h"

#define DEPLOY SOURCE_ROOT "/configs/deploy/"

TestSuite(deploy, .timeout = TIMEOUT_S);

static void need(const char *program) {
    setenv("PATH", text_of("%s:/usr/sbin", getenv("PATH")), 1);
    if (RUN("sh", "-c", text_of("command -v %s", program)).code != 0) cr_skip_test("%s is not installed", program);
}

static const char *replaced(const char *text, const char *old, const char *new) {
    assert_contains(text, old);
    const char *found = strstr(text, old);
    return text_of("%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
}

Test(deploy, promtool_accepts_the_metrics) {
    need("promtool");
    served server = SERVE(NULL);
    int fd = ws_open(server.http);
    ws_send(fd, WS_FINAL | WS_TEXT, "x", 1);
    ws_await_refusal(fd);
    const char *metrics = strstr(web_get(server.metrics, "/metrics"), "\r\n\r\n") + 4;
    assert_contains(metrics, "orrery_drops_total{reason=\"bad_frame\"} 1");
    outcome checked = process_run(WORDS("promtool", "check", "metrics"), metrics);
    cr_assert_eq(checked.code, 0, "%s%s", checked.out, checked.err);
    serve_stop(&server);
}

Test(deploy, systemd_finds_no_fault_in_the_unit_and_rates_it_well_confined) {
    need("systemd-analyze");
    const char *text = replaced(file_contents(DEPLOY "orrery.service", NULL), "/usr/local/bin/orrery", ORRERY);
    text = replaced(text, "/usr/local/bin/orrery", ORRERY);
    const char *unit = temp_file("unit/orrery.service", text);
    outcome verified = RUN("systemd-analyze", "verify", unit);
    cr_assert(verified.code == 0 && !strstr(verified.err, "orrery.service"), "%s", verified.err);
    outcome rated = RUN("systemd-analyze", "security", "--offline=true", "--threshold=20", unit);
    cr_assert_eq(rated.code, 0, "%s%s", rated.out, rated.err);
}

/* A command of the unit's, on this test's files and on free ports. */
static const char *unit_command(const char *key) {
    const char *text = strstr(file_contents(DEPLOY "orrery.service", NULL), text_of("\n%s=", key));
    cr_assert_not_null(text);
    text += strlen(key) + 2;
    while (strchr(text, '\n')[-1] == '\\') text = replaced(text, "\\\n", "");
    text = replaced(text_of("%.*s", (int)strcspn(text, "\n"), text), "/usr/local/bin/orrery", ORRERY);
    return replaced(text, "/var/lib/orrery", temp_path("data"));
}

Test(deploy, the_unit_limits_each_address_and_its_reload_can_fail) {
    char *start =
        (char *)replaced(unit_command("ExecStart"), "/etc/orrery/config.json", temp_file("config.json", "{}"));
    const char *words[32] = {0};
    for (size_t count = 0; count < 31 && (words[count] = strtok_r(start, " ", &start));) count++;
    served server = serve_start(words);
    const json_node *settings = node_at(ADMIN(&server, "{'cmd': 'config'}"), "config.server");
    cr_assert_gt(number_at(settings, "address_seats_max"), 0);
    assert_contains(text_at(settings, "trusted_proxies"), "127.0.0.1");

    cr_assert_eq(RUN("sh", "-c", unit_command("ExecReload")).code, 0);
    temp_file("config.json", "{ broken");
    outcome refused = RUN("sh", "-c", unit_command("ExecReload"));
    cr_assert_neq(refused.code, 0);
    assert_contains(refused.err, "config.json");
    serve_stop(&server);
}

Test(deploy, under_systemd_a_reload_takes_the_new_secret_or_fails) {
    const char *secret = temp_file("etc/password", "old"), *copy = temp_file("credentials/password", "old");
    setenv("CREDENTIALS_DIRECTORY", temp_path("credentials"), 1);
    setenv("NOTIFY_SOCKET", temp_path("notify"), 1);
    setenv("ORRERY_PASSWORD", "old", 1);
    const char *format = "{\"server\": {\"password_file\": \"%s\"}}";
    served server = SERVE("--config", temp_file("config.json", "{}"));
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "cannot see a new secret");
    temp_file("config.json", replaced(format, "%s", copy));
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "cannot see a new secret");

    temp_file("config.json", replaced(format, "%s", secret));
    ADMIN(&server, "{'cmd': 'reload'}");
    temp_file("etc/password", "new");
    ADMIN(&server, "{'cmd': 'reload'}");
    guest_expect_dismissal(GREET(&server, .password = "old"), "denied", "");
    JOIN(&server, .password = "new");
    serve_stop(&server);
}

/* The config as shipped, but for its paths, and a Unix socket in place of port 443. */
static process start_nginx(const served *server, const char *socket_path) {
    const char *key = temp_path("key.pem"), *certificate = temp_path("certificate.pem");
    RUN("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
        "/CN=play.example.org", "-keyout", key, "-out", certificate);
    const char *site = file_contents(DEPLOY "nginx.conf", NULL);
    site = replaced(site, "listen 443", text_of("listen unix:%s", socket_path));
    site = replaced(site, "/etc/orrery/fullchain.pem", certificate);
    site = replaced(site, "/etc/orrery/privkey.pem", key);
    site = replaced(site, "127.0.0.1:7778", server->http);
    const char *config = temp_file(
        "nginx.conf", text_of("daemon off; master_process off; pid pid; events {} http { access_log off; "
                              "client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; "
                              "scgi_temp_path t;\n%s}",
                              site));
    process nginx = process_start(WORDS("nginx", "-e", "stderr", "-p", temp_folder(), "-c", config));
    AWAIT(access(socket_path, F_OK) == 0 || !process_running(&nginx));
    cr_assert(process_running(&nginx), "%s", file_contents(nginx.err_path, NULL));
    return nginx;
}

/* A descriptor on which plain bytes travel through TLS. */
static int connect_with_tls(const char *socket_path) {
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    const char *command = text_of("exec openssl s_client -quiet -unix %s <&%d >&%d", socket_path, ends[1], ends[1]);
    process_start(WORDS("bash", "-c", command));
    close(ends[1]);
    return ends[0];
}

Test(deploy, the_nginx_config_carries_the_page_and_the_game_over_tls) {
    need("nginx");
    need("openssl");
    served server = SERVE("--set", "server.trusted_proxies=127.0.0.1");
    const char *path = temp_path("https");
    process nginx = start_nginx(&server, path);

    int page = connect_with_tls(path);
    const char *request = "GET / HTTP/1.0\r\nHost: play.example.org\r\n\r\n";
    web_send(page, request, strlen(request));
    assert_contains(web_read_all(page), "<title>");

    const char *host = "play.example.org:8443";
    cr_assert_eq(ws_upgrade(connect_with_tls(path), host, "/ws", "Origin: https://other.example\r\n"), 403);
    int game = connect_with_tls(path);
    cr_assert_eq(ws_upgrade(game, host, "/ws", text_of("Origin: https://%s\r\nX-Forwarded-For: 192.0.2.7\r\n", host)),
                 101);
    ws_send_hello(game, (wire_hello){.name = "ada"});
    ws_await(game, WIRE_SNAPSHOT);
    /* nginx has put its own word last, so the client's is not believed. */
    assert_contains(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.address"), "127.0.0.1");
    process_stop(&nginx, SIGTERM);
    serve_stop(&server);
}

#define SENT "orrery_snapshots_sent_total{room=\"main\"}"
#define SKIPPED "orrery_snapshots_skipped_total{room=\"main\"}"

/* Whatever lies between takes all that it is given, so only the want of receipts can hold the server back. */
static void expect_pacing(const served *server) {
    double sent = metric_value(server, SENT);
    double skipped = metric_value(server, SKIPPED);
    cr_assert_gt(sent, 0);
    AWAIT(metric_value(server, SKIPPED) > skipped + 30);
    cr_assert_lt(metric_value(server, SENT) - sent, 2 * 60);
}

/* Answers pings, as a browser does. */
static void read_up_to_tick(int game, int64_t tick) {
    unpacker unpacker = {0};
    for (int64_t newest = 0; newest < tick;) {
        byte_span body;
        wire_type type;
        msgpack_object message;
        int opcode = ws_read(game, &body);
        cr_assert(opcode > 0 && wire_open(&unpacker, body, &type, &message, &(orr_error){0}));
        if (opcode == WS_PING) ws_send(game, WS_FINAL | WS_PONG, body.data, body.size);
        if (type == WIRE_SNAPSHOT) newest = message.via.array.ptr[1].via.i64;
    }
    unpacker_free(&unpacker);
}

Test(deploy, under_two_seconds_of_snapshots_wait_in_nginx_for_a_client_that_falls_behind) {
    need("nginx");
    need("openssl");
    served server = SERVE("--bots", "8");
    process nginx = start_nginx(&server, temp_path("https"));
    int game = connect_with_tls(temp_path("https"));
    cr_assert_eq(ws_upgrade(game, "play.example.org", "/ws", ""), 101);
    ws_send_hello(game, (wire_hello){.spectate = true});
    read_up_to_tick(game, serve_tick(&server) + 60);
    expect_pacing(&server);
    read_up_to_tick(game, serve_tick(&server));
    process_stop(&nginx, SIGTERM);
    serve_stop(&server);
}

Test(deploy, our_client_is_paced_over_tcp_too_and_one_that_knows_no_receipts_is_sent_none) {
    served server = SERVE("--bots", "8");
    process watcher = process_start(WORDS(ORRERY_CLIENT, "watch", server.listen));
    AWAIT(metric_value(&server, SENT) > 60);
    kill(watcher.pid, SIGSTOP);
    expect_pacing(&server);
    double sent = metric_value(&server, SENT);
    kill(watcher.pid, SIGCONT);
    AWAIT(metric_value(&server, SENT) > sent + 10);
    process_stop(&watcher, SIGTERM);

    guest *thin = JOIN(&server, .spectate = true);
    wire_type type;
    for (int i = 0; i < 60; i++) cr_assert(guest_read(thin, &type) && type != WIRE_RECEIPT);
    serve_stop(&server);
}

Test(deploy, the_fleets_arguments_start_a_server_that_reports_ready) {
    const char *words[32] = {ORRERY, "serve"};
    size_t count = 2;
    for (const char *line = file_contents(DEPLOY "fleet.yaml", NULL); (line = strstr(line, "- --")) && count < 30;) {
        line += 2;
        int name_length = (int)strcspn(line, "=\n");
        words[count++] = text_of("%.*s", name_length, line);
        if (line[name_length] != '=') continue;
        const char *value = line + name_length + 1;
        value = text_of("%.*s", (int)strcspn(value, "\n"), value);
        words[count++] = strstr(value, "0.0.0.0:") ? "127.0.0.1:0" : value[0] == '/' ? temp_folder() : value;
    }
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server = serve_start(words);
    AWAIT((sidecar_serve(&car), sidecar_is(&car, "Ready") && car.capacity != 4));
    assert_contains(file_contents(DEPLOY "fleet.yaml", NULL), text_of("{count: 0, capacity: %d}", car.capacity));

    /* One allocation for each of a party would split it, since a batch gives a server out once. */
    enum { PARTY = 10 };
    car.in_batch = true;
    cr_assert(sidecar_allocate(&car, PARTY) && !sidecar_allocate(&car, 1));
    for (int i = 0; i < PARTY; i++) {
        int fd = web_connect(server.http);
        cr_assert_eq(ws_upgrade(fd, server.http, "/ws", "X-Forwarded-For: 192.0.2.7\r\n"), 101);
        wire_hello hello = {.snapshot_rate = 1};
        snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket(text_of("user-%d", i), "main", "player"));
        ws_send_hello(fd, hello);
        ws_await(fd, WIRE_WELCOME);
    }
    int reads = car.counter_reads;
    AWAIT((sidecar_serve(&car), car.counter_reads >= reads + 3));
    cr_assert_eq(car.count, PARTY);
    assert_contains(serve_stop(&server).err, "\"level\":\"info\"");
}

Test(deploy, the_manifests_keep_a_party_together_prefer_the_new_image_and_leave_the_replicas_to_the_autoscaler) {
    const char *fleet = file_contents(DEPLOY "fleet.yaml", NULL);
    const char *allocation = file_contents(DEPLOY "allocation.yaml", NULL);
    assert_contains(allocation, "amount: &party 1");
    for (const char *rest = allocation; (rest = strstr(rest + 1, "minAvailable: "));)
        cr_assert_eq(strncmp(rest + strlen("minAvailable: "), "*party}", 7), 0, "`amount` alone overfills");
    assert_contains(fleet, text_of("orrery:%s ", orr_version()));
    assert_contains(fleet, text_of("{version: \"%s\"}", orr_version()));
    const char *newest = text_of("version: &version \"%s\"", orr_version());
    assert_contains(allocation, newest);
    cr_assert_lt(strstr(allocation, "version: *version"), strstr(allocation, "{agones.dev/fleet: orrery}"));
    cr_assert_null(strstr(fleet, "\n  replicas:"));
    assert_contains(file_contents(DEPLOY "fleet-autoscaler.yaml", NULL), "fixedInterval: {seconds: 5}");
}

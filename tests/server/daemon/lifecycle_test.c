#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/guest.h"

TestSuite(lifecycle, .timeout = TIMEOUT_S);

Test(lifecycle, the_banner_says_how_to_join_with_the_real_ports) {
    served server = SERVE(NULL);
    outcome stopped = serve_stop(&server);
    assert_contains(stopped.err, text_of("http://%s/", server.http));
    assert_contains(stopped.err, text_of("orrery-view %s\n", server.listen));
    assert_contains(stopped.err, text_of("orrery-client watch %s\n", server.listen));
    cr_assert_null(strstr(stopped.err, ":0\n"));
    cr_assert_str_empty(stopped.out);
}

Test(lifecycle, sigint_and_sigterm_finish_the_log_even_when_repeated) {
    for (int number = SIGINT; number <= SIGTERM; number += SIGTERM - SIGINT) {
        served server = SERVE("--bots", "2");
        guest *player = guest_expect(JOIN(&server, .name = "ada"), WIRE_SNAPSHOT);
        kill(server.process.pid, number);
        guest_expect(player, WIRE_ERROR);
        cr_assert_eq(process_stop(&server.process, number).code, 0);
        cr_assert_eq(RUN(ORRERY, "replay", "--strict", server.data).code, 0);
        cr_assert_neq(access(text_of("%s/control.sock", server.data), F_OK), 0);
    }
}

Test(lifecycle, ipv6_works) {
    int probe = socket(AF_INET6, SOCK_STREAM, 0);
    struct sockaddr_in6 loopback = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    if (bind(probe, (struct sockaddr *)&loopback, sizeof loopback) != 0) cr_skip_test("this machine has no ::1");
    served server = SERVE("--listen", "[::1]:0");
    JOIN(&server, .name = "ada");
    assert_contains(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.address"), "[::1]:");
    serve_stop(&server);
}

Test(lifecycle, a_taken_port_or_folder_or_a_bad_address_is_explained) {
    served server = SERVE(NULL);
    const char *data = temp_folder();
    outcome failed = RUN(ORRERY, "serve", "--listen", server.listen, "--http", "off", "--data", data);
    cr_assert_eq(failed.code, 3);
    assert_contains(failed.err, "Address already in use; choose another address with --listen");
    failed = RUN(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", server.http, "--data", data);
    cr_assert_eq(failed.code, 3);
    assert_contains(failed.err, "--http");
    failed = RUN(ORRERY, "serve", "--listen", "127.0.0.1:99999", "--http", "off", "--data", data);
    cr_assert_eq(failed.code, 2);
    assert_contains(failed.err, "--listen");
    failed = RUN(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", "off", "--data", server.data);
    cr_assert_eq(failed.code, 2);
    assert_contains(failed.err, server.data);
    serve_await_ticks(&server, 1);
    serve_stop_and_verify(&server);
}

Test(lifecycle, without_data_it_uses_the_state_folder_and_a_replay_runs_beside_it) {
    setenv("XDG_STATE_HOME", temp_folder(), true);
    process live = process_start(WORDS(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", "off"));
    assert_contains(process_await(&live, "logs, control:"), getenv("XDG_STATE_HOME"));
    assert_contains(RUN(ORRERY, "ctl", "status").out, "healthy: true\n");
    const char *log = temp_path("match.orrlog");
    RUN(ORRERY, "run", "--ticks", "10", "--record", log);
    process replay = process_start(WORDS(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", "off", "--replay", log));
    served second = {.listen = process_await(&replay, "orrery-client watch ")};
    guest_await_tick(JOIN(&second, .spectate = true), 10);
    assert_contains(process_stop(&replay, SIGTERM).err, "no control socket");
    cr_assert_eq(RUN(ORRERY, "ctl", "stop").code, 0);
    cr_assert_eq(process_wait(&live).code, 0);
}

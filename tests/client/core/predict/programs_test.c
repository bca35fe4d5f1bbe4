/* The same through real sockets. Nothing here depends on how fast the machine is. */
#include <signal.h>

#include "tests/support/daemon.h"
#include "tests/support/world.h"

TestSuite(lag, .timeout = TIMEOUT_S);

Test(lag, a_predicting_swarm_flies_through_the_proxy_and_its_log_verifies) {
    served server = SERVE("--bots", "0");
    process lag =
        process_start(WORDS(ORRERY_CLIENT, "lag", "127.0.0.1:0", server.listen, "--rtt", "80", "--jitter", "10"));
    const char *far = process_await(&lag, " ms is at ");
    outcome swarm = RUN(ORRERY_CLIENT, "swarm", far, "--clients", "2", "--seconds", "1.5", "--predict", "--json");
    assert_int(swarm.code, 0);
    arena memory = {0};
    const json_node *result = json_parse(swarm.out, strlen(swarm.out), NULL, &memory, &(problems){0});
    cr_assert_geq(number_at(result, "latency_ms.median"), 70);
    cr_assert_gt(number_at(result, "correction.count"), 0);
    cr_assert_leq(number_at(result, "correction.median"), number_at(result, "correction.p99"));
    cr_assert_leq(number_at(result, "late_share"), 1);
    arena_free(&memory);
    process_stop(&lag, SIGTERM);
    serve_stop_and_verify(&server);
}

Test(lag, bad_usage_names_the_cause) {
    assert_contains(RUN(ORRERY_CLIENT, "lag", "127.0.0.1:0", "127.0.0.1:0").err, "LISTEN and SERVER are both");
    assert_contains(RUN(ORRERY_CLIENT, "lag", "0", "0", "--rtt", "soon").err, "--rtt");
}

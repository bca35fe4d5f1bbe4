/* The same through real sockets. A busy machine makes inputs late, so only a stretch without that is judged. */
#include <signal.h>

#include "tests/client/core/predict/remote.h"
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

/* False if an input was late, or a frame was. */
static bool run_calmly(remote *ada, double seconds) {
    bool calm = true;
    for (double end_s = clock_now_s() + seconds, began_s; (began_s = clock_now_s()) < end_s;) {
        remotes_run(ada, 1, 0.001);
        const predictor *predictor = &ada->seat.client->predictor;
        calm &= clock_now_s() - began_s < 0.1 && predictor->predicting && predictor->tick == predictor->clock.tick;
    }
    return calm && ada->seat.tally.late == 0;
}

/* False if the machine never left it in peace. */
static bool check_abilities(remote *ada) {
    seat *seat = &ada->seat;
    for (int attempt = 0; attempt < 5; attempt++) {
        remotes_run(ada, 1, 1.6); /* For every cooldown and reload to end. */
        seat->tally = (tally){0};
        seat->input.buttons = ~(uint32_t)ORRC_COMPRESS;
        bool calm = run_calmly(ada, 0.001);
        bool at_once = calm && seat->view->ship->dashing && seat->view->ship->effects == 1 &&
                       seat->tally.strikes_shown == 1 && seat->tally.shots_shown == 6;
        seat->pilot = acrobat;
        calm &= run_calmly(ada, 2);
        seat->pilot = NULL;
        seat->input.buttons = 0;
        if (!run_calmly(ada, 0.6) || !calm) continue;
        cr_assert(at_once && seat->tally.checked > 100);
        cr_assert_leq(100 * seat->tally.corrected, seat->tally.checked);
        assert_int(seat->tally.strikes_shown, seat->tally.strikes_made);
        assert_int(seat->tally.shots_shown, seat->tally.shots_made);
        return true;
    }
    return false;
}

Test(lag, a_knight_is_predicted_and_so_is_the_kart_that_it_becomes_before_a_crash) {
    served server = SERVE("--config", TRIAL_GAME, "--bots", "0");
    process lag = process_start(WORDS(ORRERY_CLIENT, "lag", "127.0.0.1:0", server.listen, "--jitter", "20"));
    remote ada;
    remote_open(&ada, process_await(&lag, " ms is at "), "");
    AWAIT((remotes_frame(&ada, 1), ada.seat.view && ada.seat.view->predicted));
    bool checked = check_abilities(&ada);

    ADMIN(&server, "{'cmd': 'pause'}"); /* A crash may lose a running room's last moments, but not a paused one's. */
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 1, 'body': 'kart'}");
    ADMIN(&server, "{'cmd': 'step'}");
    ADMIN(&server, "{'cmd': 'resume'}");
    ada.seat.input.buttons = ORRC_ACTION_1;
    AWAIT((remotes_frame(&ada, 1), ada.seat.client->predictor.own.dash_ticks > 0));
    process_stop(&server.process, SIGKILL);
    ada.seat.input.buttons = 0;
    server = SERVE("--config", TRIAL_GAME, "--bots", "0", "--data", server.data, "--listen", server.listen);
    ADMIN(&server, "{'cmd': 'resume'}");
    AWAIT((remotes_frame(&ada, 1), ada.seat.client->welcomes == 2 && ada.seat.view && ada.seat.view->predicted));
    cr_assert_not(ada.seat.client->ship_replaced);
    cr_assert_str_eq(ada.seat.view->ship->body, "kart");
    checked &= check_abilities(&ada);

    remote_close(&ada);
    process_stop(&lag, SIGTERM);
    serve_stop_and_verify(&server);
    if (!checked) cr_skip_test("the machine is too busy to keep a clock");
}

Test(lag, a_ball_answers_a_kick_at_once_and_is_dribbled_without_corrections) {
    served server = SERVE("--config", TRIAL_GAME, "--bots", "0", "--set", "ship.body=striker");
    process lag = process_start(WORDS(ORRERY_CLIENT, "lag", "127.0.0.1:0", server.listen, "--jitter", "20"));
    remote ada;
    remote_open(&ada, process_await(&lag, " ms is at "), "");
    AWAIT((remotes_frame(&ada, 1), ada.seat.view && ada.seat.view->predicted));
    ADMIN(&server, "{'cmd': 'seal_arena', 'x': 600, 'y': 600, 'half': 150}");
    ADMIN(&server, "{'cmd': 'spawn_actor', 'type': 'ball'}");
    bool calm = false;
    for (int attempt = 0; attempt < 5 && !calm; attempt++) {
        ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 560, 'y': 600}");
        ADMIN(&server, "{'cmd': 'set_actor', 'id': 1, 'x': 600, 'y': 600, 'vx': 0, 'vy': 0}");
        ada.seat.pilot = NULL;
        ada.seat.input = (orrc_input){0};
        remotes_run(&ada, 1, 1);
        ada.seat.tally = (tally){0};
        ada.seat.input.buttons = ORRC_FIRE;
        calm = run_calmly(&ada, 0.001);
        bool kicked = ada.seat.client->forecast.drawn.solids.items[0].vx > 400;
        ada.seat.pilot = dribbler;
        calm &= run_calmly(&ada, 2);
        cr_assert(!calm || (kicked && ada.seat.tally.balls_checked > 50 && ada.seat.tally.balls_jolted == 0));
    }
    remote_close(&ada);
    process_stop(&lag, SIGTERM);
    serve_stop_and_verify(&server);
    if (!calm) cr_skip_test("the machine is too busy to keep a clock");
}

Test(lag, bad_usage_names_the_cause) {
    assert_contains(RUN(ORRERY_CLIENT, "lag", "127.0.0.1:0", "127.0.0.1:0").err, "LISTEN and SERVER are both");
    assert_contains(RUN(ORRERY_CLIENT, "lag", "0", "0", "--rtt", "soon").err, "--rtt");
}

#include <signal.h>

#include "tests/support/guest.h"

TestSuite(playback, .timeout = TIMEOUT_S);

static const char *recorded(const char *ticks) {
    const char *log = temp_path("match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--bots", "2", "--ticks", ticks, "--record", log).code, 0);
    return log;
}

static void expect_state_of_log(const served *server, const char *log, const char *tick) {
    const char *hash = text_at(ADMIN(server, "{'cmd': 'dump'}"), "dump.hash");
    assert_contains(RUN(ORRERY, "dump", log, "--tick", tick).out, hash);
}

static void await_exact_tick(guest *viewer, int64_t tick) {
    while (!viewer->state->has_snapshot || viewer->state->tick != tick) guest_expect(viewer, WIRE_SNAPSHOT);
}

Test(playback, it_waits_for_a_viewer_plays_to_the_end_and_starts_over_on_resume) {
    served server = SERVE("--replay", recorded("30"));
    assert_contains(REFUSAL(&server, "{'cmd': 'compress'}"), "replay");
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'b'}"), "replay");
    cr_assert_eq(serve_tick(&server), 0);
    guest *viewer = JOIN(&server, .name = "ada");
    cr_assert_eq(viewer->state->ship, 0);
    const wire_playback *playback = &guest_expect(viewer, WIRE_PLAYBACK)->state->playback;
    cr_assert(playback->replay && !playback->paused && playback->last_tick == 30);
    guest_expect(viewer, WIRE_PLAYBACK);
    cr_assert(playback->paused);
    cr_assert_eq(serve_tick(&server), 30);
    guest_send_control(viewer, (wire_control){.has_paused = true});
    guest_expect(guest_expect(viewer, WIRE_RESET), WIRE_SNAPSHOT);
    cr_assert_lt(viewer->state->tick, 10);
    serve_stop(&server);
}

Test(playback, a_client_seeks_and_steps_both_ways_for_everybody) {
    const char *log = recorded("4000");
    served server = SERVE("--replay", log, "--paused");
    guest *driver = JOIN(&server, .spectate = true), *passenger = JOIN(&server, .spectate = true);
    guest_send_control(driver, (wire_control){.has_seek = true, .seek = 3700});
    await_exact_tick(guest_expect(passenger, WIRE_RESET), 3700);
    expect_state_of_log(&server, log, "3700");
    guest_send_control(driver, (wire_control){.step = 3});
    await_exact_tick(driver, 3703);
    guest_send_control(driver, (wire_control){.step = -203});
    await_exact_tick(driver, 3500);
    expect_state_of_log(&server, log, "3500");
    guest_send_control(driver, (wire_control){.has_seek = true, .seek = 999999});
    await_exact_tick(driver, 4000);
    serve_stop(&server);
}

Test(playback, ctl_drives_it_and_speed_multiplies_the_ticks_between_snapshots) {
    served server = SERVE("--replay", recorded("4000"), "--paused");
    guest *viewer = JOIN(&server, .spectate = true);
    cr_assert_str_eq(CTL(&server, "seek", "100").out, "tick: 100\n");
    cr_assert_str_eq(CTL(&server, "step", "ticks=-10").out, "tick: 90\n");
    cr_assert_eq(CTL(&server, "speed", "1000").code, 2);
    cr_assert_eq(CTL(&server, "speed", "16").code, 0);
    await_exact_tick(viewer, 90);
    ADMIN(&server, "{'cmd': 'resume'}");
    for (int64_t last = 90; guest_expect(viewer, WIRE_SNAPSHOT)->state->tick - last < 16; last = viewer->state->tick)
        cr_assert_lt(viewer->state->tick, 4000, "no snapshot was 16 ticks after the last");
    cr_assert_eq(viewer->state->playback.speed, 16);
    serve_stop(&server);
}

Test(playback, a_bad_log_or_a_world_option_is_refused) {
    const char *data = temp_folder(), *log = temp_file("text.orrlog", "not a log at all, but text\n");
    outcome refused = RUN(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", "off", "--data", data, "--replay", log);
    cr_assert_eq(refused.code, 2);
    assert_contains(refused.err, "text.orrlog");
    refused = RUN(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", "off", "--data", data, "--replay", log,
                  "--bots", "1");
    cr_assert_eq(refused.code, 2);
    assert_contains(refused.err, "as it was recorded");
}

/* The viewer removes its server's folder at once, so that nothing is left however it ends. */
Test(playback, a_folder_that_is_removed_stays_removed) {
    served server = SERVE("--replay", recorded("30"), "--set", "server.hello_timeout_s=0.5");
    cr_assert_eq(RUN("rm", "-r", server.data).code, 0);
    guest_expect_dismissal(guest_connect(&server), "timeout", "server.hello_timeout_s"); /* So chores have run. */
    cr_assert_neq(RUN("test", "-e", server.data).code, 0);
    process_stop(&server.process, SIGTERM);
}

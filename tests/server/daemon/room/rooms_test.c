#include <signal.h>

#include "tests/support/guest.h"

TestSuite(rooms, .timeout = TIMEOUT_S);

static size_t room_count(const served *server) {
    return count_at(ADMIN(server, "{'cmd': 'rooms'}"), "rooms");
}

static double tunable(const served *server, const char *room, const char *key) {
    return number_at(ADMIN(server, "{'cmd': 'config', 'room': '%s'}", room), text_of("config.%s", key));
}

Test(rooms, listed_rooms_have_their_own_config_rate_and_log_and_the_first_is_the_default) {
    const char *config = temp_file("rooms.json", "{\"ship\": {\"hp\": 70}, \"rooms\": {\"calm\": {}, "
                                                 "\"busy\": {\"bots\": 2, \"world\": {\"tick_rate\": 120}}}}");
    served server = SERVE("--config", config);
    cr_assert_eq(room_count(&server), 2);
    guest *calm = JOIN(&server, .name = "ada"), *busy = JOIN(&server, .room = "busy");
    cr_assert_str_eq(calm->state->room, "calm");
    cr_assert(calm->state->tick_rate == 60 && busy->state->tick_rate == 120);
    cr_assert_eq(tunable(&server, "busy", "ship.hp"), 70);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players', 'room': 'busy'}"), "players"), 3);
    guest_expect_dismissal(GREET(&server, .room = "other"), "no_room", "other");
    ADMIN(&server, "{'cmd': 'pause'}");
    guest_await_tick(busy, busy->state->tick + 30);
    serve_stop_and_verify(&server);
    cr_assert_str_neq(serve_log(&server, "calm"), serve_log(&server, "busy"));
}

Test(rooms, ctl_creates_a_room_that_survives_a_restart_until_it_is_closed) {
    served server = SERVE("--set", "server.rooms_max=2");
    cr_assert_eq(CTL(&server, "create", "duel", "bots=1", "ship.hp=40", "world.seed=18446744073709551615").code, 0);
    assert_contains(CTL(&server, "create", "duel").err, "already");
    assert_contains(CTL(&server, "create", "third").err, "server.rooms_max");
    cr_assert_eq(CTL(&server, "create", "../escape").code, 2);
    serve_stop(&server);

    server = SERVE("--data", server.data, "--set", "ship.hp=80", "--set", "ship.thrust=500");
    guest *player = JOIN(&server, .room = "duel");
    cr_assert(tunable(&server, "duel", "ship.hp") == 40 && tunable(&server, "duel", "ship.thrust") == 500);
    cr_assert_eq(tunable(&server, "duel", "bots"), 1);
    assert_contains(CTL(&server, "close").err, "needs name");
    cr_assert_eq(CTL(&server, "close", "duel").code, 0);
    guest_expect_dismissal(player, "room_closed", "operator");
    serve_stop(&server);
    cr_assert_eq(RUN(ORRERY, "replay", "--strict", server.data).code, 0);

    server = SERVE("--data", server.data);
    cr_assert_eq(room_count(&server), 1);
    ADMIN(&server, "{'cmd': 'create', 'name': 'duel'}");
    cr_assert_eq(tunable(&server, "duel", "ship.hp"), 100);
    serve_stop_and_verify(&server);
}

Test(rooms, a_crash_before_a_new_room_s_settings_are_saved_does_not_stop_the_next_start) {
    served server = SERVE(NULL);
    /* Opening a pipe blocks until it has a reader, and this is where the settings are drafted. */
    const char *draft = text_of("%s/rooms/duel/.settings.json", server.data);
    RUN("mkdir", "-p", text_of("%s/rooms/duel", server.data));
    cr_assert_eq(RUN("mkfifo", draft).code, 0);
    cr_assert_eq(CTL(&server, "create", "duel", "world.tick_rate=30").code, 0);
    serve_await_ticks(&server, 30);
    process_stop(&server.process, SIGKILL);
    RUN("rm", draft);

    server = SERVE("--data", server.data);
    cr_assert_eq(room_count(&server), 1);
    serve_stop_and_verify(&server);
}

Test(rooms, a_room_with_a_bad_config_is_not_created) {
    served server = SERVE(NULL);
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'b', 'config': {'ship': {'hpp': 1}}}"), "hp");
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'b', 'config': {'asteroids': {'radius_min': 99}}}"),
                    "radius_m");
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'b', 'config': 5}"), "object");
    cr_assert_eq(room_count(&server), 1);
    serve_stop(&server);
}

Test(rooms, players_open_rooms_up_to_the_limit_and_empty_ones_close) {
    served server =
        SERVE("--set", "server.rooms_on_join=1", "--set", "server.room_idle_s=0.3", "--set", "server.grace_s=0");
    console events = console_open(&server);
    console_send(&events, "{'cmd': 'subscribe', 'room': '*', 'events': ['room_opened', 'room_closed']}");
    serve_expect_ok(console_read(&events));
    guest_expect_dismissal(GREET(&server, .room = "a", .spectate = true), "no_room", "'a'");
    guest_expect_dismissal(GREET(&server, .room = "../a"), "no_room", "");
    guest *player = JOIN(&server, .room = "a");
    cr_assert_str_eq(text_at(console_read(&events), "event"), "room_opened");
    guest_expect_dismissal(GREET(&server, .room = "b"), "server_full", "server.rooms_on_join");
    guest_await_tick(player, 40);
    guest_hang_up(player);
    const json_node *closed = console_read(&events);
    cr_assert_str_eq(text_at(closed, "event"), "room_closed");
    cr_assert_str_eq(text_at(closed, "room"), "a");
    cr_assert_eq(room_count(&server), 1, "the default room stays");
    JOIN(&server, .room = "b");
    console_close(&events);
    serve_stop_and_verify(&server);
}

Test(rooms, closing_a_room_answers_whoever_was_waiting_for_it) {
    served server = SERVE(NULL);
    ADMIN(&server, "{'cmd': 'create', 'name': 'b'}");
    console waiter = console_open(&server);
    console_send(&waiter, "{'cmd': 'step', 'room': 'b', 'ticks': 1000000000}");
    AWAIT(flag_at(ADMIN(&server, "{'cmd': 'status', 'room': 'b'}"), "paused"));
    serve_await_ticks(&server, 2);
    ADMIN(&server, "{'cmd': 'close', 'name': 'b'}");
    assert_contains(text_at(console_read(&waiter), "error"), "closed");
    console_close(&waiter);
    serve_stop_and_verify(&server);
}

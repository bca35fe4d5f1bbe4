/* What a stop, a crash or a power cut leaves of a room's owners and of the commands that it has acknowledged. */
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/guest.h"

TestSuite(restart, .timeout = TIMEOUT_S);

static size_t ship_count(const served *server) {
    return count_at(ADMIN(server, "{'cmd': 'players'}"), "players");
}

static void expect_only_the_directed_ship(const served *stopped) {
    served server = SERVE(EMPTY_WORLD, "--data", stopped->data, "--set", "server.grace_s=0");
    ADMIN(&server, "{'cmd': 'resume'}");
    AWAIT(ship_count(&server) == 1);
    serve_await_ticks(&server, 20);
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.name"), "puppet");
    serve_stop_and_verify(&server);
}

Test(restart, clients_that_say_hello_and_reset_just_before_a_stop_leave_no_ships) {
    served server = SERVE(EMPTY_WORLD);
    ADMIN(&server, "{'cmd': 'join', 'name': 'puppet'}");
    ADMIN(&server, "{'cmd': 'pause'}");
    for (int i = 0; i < 40; i++) {
        guest *fleeting = GREET(&server, .name = "gone");
        setsockopt(fleeting->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
        guest_hang_up(fleeting);
    }
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    serve_stop(&server);
    expect_only_the_directed_ship(&server);
}

Test(restart, an_older_log_brings_back_its_own_seats) {
    served server = SERVE(EMPTY_WORLD);
    ADMIN(&server, "{'cmd': 'join', 'name': 'puppet'}");
    JOIN(&server, .name = "ada");
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    ADMIN(&server, "{'cmd': 'leave', 'ship': 1}");
    ADMIN(&server, "{'cmd': 'kick', 'ship': 2}");
    ADMIN(&server, "{'cmd': 'join', 'name': 'ada'}");
    serve_stop(&server);
    unlink(serve_log(&server, "main"));
    expect_only_the_directed_ship(&server);
}

static bool is_paused(const served *server) {
    return flag_at(ADMIN(server, "{'cmd': 'status'}"), "paused");
}

Test(restart, a_pause_outlasts_a_crash_and_a_stop_and_the_flag_does_not) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    serve_await_ticks(&server, 5);
    double tick = number_at(ADMIN(&server, "{'cmd': 'pause'}"), "tick");
    process_stop(&server.process, SIGKILL);
    for (int i = 0; i < 2; i++) {
        server = SERVE(EMPTY_WORLD, "--data", server.data);
        process_await(&server.process, "still paused");
        cr_assert(is_paused(&server) && (double)serve_tick(&server) == tick);
        if (i == 1) ADMIN(&server, "{'cmd': 'resume'}");
        serve_stop(&server);
    }
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    cr_assert_not(is_paused(&server));
    serve_stop_and_verify(&server);
}

Test(restart, a_pause_stops_the_time_of_grace_and_of_standing_empty) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.grace_s=0.2", "--set", "server.room_idle_s=1");
    guest *ada = JOIN(&server, .name = "ada");
    ADMIN(&server, "{'cmd': 'pause'}");
    guest_hang_up(ada);
    ADMIN(&server, "{'cmd': 'create', 'name': 'held'}");
    ADMIN(&server, "{'cmd': 'pause', 'room': 'held'}");
    ADMIN(&server, "{'cmd': 'create', 'name': 'witness'}");
    process_await(&server.process, "[witness] closed");
    cr_assert_null(strstr(file_contents(server.process.err_path, NULL), "'ada' left"));
    ADMIN(&server, "{'cmd': 'resume', 'room': 'held'}");
    ADMIN(&server, "{'cmd': 'resume'}");
    process_await(&server.process, "'ada' left");
    process_await(&server.process, "[held] closed");
    serve_stop_and_verify(&server);
}

Test(restart, a_room_that_the_config_drops_keeps_its_match_until_it_is_listed_again) {
    const char *listing = "{\"rooms\": {\"main\": {}, \"duel\": {}}}", *config = temp_file("c.json", listing);
    served server = SERVE(EMPTY_WORLD, "--config", config, "--set", "server.room_idle_s=0.1");
    ADMIN(&server, "{'cmd': 'join', 'room': 'duel', 'name': 'puppet'}");
    temp_file("c.json", "{}");
    ADMIN(&server, "{'cmd': 'reload'}");
    process_await(&server.process, "[duel] closed");
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms"), 1);
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data, "--config", temp_file("c.json", listing));
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players', 'room': 'duel'}"), "players"), 1);
    serve_stop_and_verify(&server);
}

Test(restart, a_room_that_is_being_directed_does_not_close_for_standing_empty) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.room_idle_s=1.5");
    ADMIN(&server, "{'cmd': 'create', 'name': 'directed'}");
    ADMIN(&server, "{'cmd': 'create', 'name': 'witness'}");
    do ADMIN(&server, "{'cmd': 'spawn_orb', 'room': 'directed', 'x': 9, 'y': 9}");
    while (!strstr(file_contents(server.process.err_path, NULL), "[witness] closed"));
    ADMIN(&server, "{'cmd': 'dump', 'room': 'directed'}");
    process_await(&server.process, "[directed] closed");
    serve_stop_and_verify(&server);
}

Test(restart, what_a_paused_room_has_acknowledged_survives_kill_9_with_the_same_ids) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 3}");
    cr_assert_eq(JOIN(&server, .name = "ada")->state->ship, 1);
    ADMIN(&server, "{'cmd': 'set', 'key': 'orbs.magnet_range', 'value': 0.1}");
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 2, 'amount': 2, 'tick': 30}");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'join', 'name': 'puppet'}"), "id"), 2);
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 2, 'amount': 5}");
    process_stop(&server.process, SIGKILL);

    server = SERVE(EMPTY_WORLD, "--data", server.data, "--paused");
    cr_assert_eq(serve_tick(&server), 3);
    ADMIN(&server, "{'cmd': 'step'}");
    cr_assert_eq(number_at(dumped_ship(&server, 2), "xp"), 5);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'config'}"), "config.orbs.magnet_range"), 0.1);
    serve_stop(&server);

    server = SERVE(EMPTY_WORLD, "--data", server.data);
    ADMIN(&server, "{'cmd': 'resume'}");
    AWAIT(serve_tick(&server) > 30 && ship_count(&server) == 1);
    cr_assert_eq(number_at(dumped_ship(&server, 2), "xp"), 7, "each command is applied once");
    serve_stop_and_verify(&server);
}

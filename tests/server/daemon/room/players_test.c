
#include <errno.h>
#include <linux/filter.h>
#include <sys/socket.h>

#include "server/game/inputs/input_queue.h"
#include "tests/support/visitors.h"

TestSuite(players, .timeout = TIMEOUT_S);

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

static const char *exported(const served *server) {
    return RUN(ORRERY, "log", "export", serve_log(server, "main")).out;
}

static bool thrusting(const served *server, int64_t ship) {
    const json_node *row = dumped_ship(server, ship);
    return number_at(row, "move_x") != 0 || flag_at(row, "fire");
}

static guest *reclaim(const served *server, const guest *earlier) {
    wire_hello hello = {0};
    memcpy(hello.token, earlier->state->token, sizeof hello.token);
    return guest_expect(guest_greet(guest_connect(server), &hello), WIRE_WELCOME);
}

Test(players, a_held_button_is_not_held_a_tick_too_long) {
    input_queue stick = {0};
    orr_input input;
    input_queue_feed(&stick, (orr_input){.fire = true});
    cr_assert(input_queue_take(&stick, &input) && input.fire);
    input_queue_feed(&stick, (orr_input){.fire = true, .aim = 5});
    input_queue_feed(&stick, (orr_input){.aim = 9});
    cr_assert(input_queue_take(&stick, &input) && !input.fire && input.aim == 9);
    cr_assert_not(input_queue_take(&stick, &input));
}

Test(players, a_tap_within_one_tick_is_applied_for_one_tick_and_logged_as_applied) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    guest *player = JOIN(&server, .name = "ada");
    ADMIN(&server, "{'cmd': 'step'}");
    guest_send_input(player, 1, (orr_input){.fire = true, .move_x = 100, .aim = 1});
    guest_send_input(player, 2, (orr_input){.aim = 2});
    guest_sync(player);
    ADMIN(&server, "{'cmd': 'step'}");
    const json_node *ship = dumped_ship(&server, 1);
    cr_assert(flag_at(ship, "fire") && number_at(ship, "move_x") == 100 && number_at(ship, "aim") == 2);
    ADMIN(&server, "{'cmd': 'step'}");
    cr_assert_not(thrusting(&server, 1));
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.bullets"), 1);

    guest_send_input(player, 3, (orr_input){.aim = 2});
    guest_sync(player);
    ADMIN(&server, "{'cmd': 'step'}");
    guest_await_tick(player, 4);
    cr_assert_eq(player->state->input_seq, 3);
    serve_stop_and_verify(&server);
    cr_assert_eq(occurrences(exported(&server), "\"input\""), 2, "the repeated input must not be logged");
}

Test(players, a_client_steers_only_its_own_ship_and_cannot_pause_a_live_room) {
    served server = SERVE(EMPTY_WORLD);
    guest *first = JOIN(&server, .name = "ada"), *second = JOIN(&server, .name = "bob");
    guest *watcher = JOIN(&server, .spectate = true);
    cr_assert_eq(watcher->state->ship, 0);
    guest_send_input(watcher, 1, (orr_input){.move_x = 127});
    guest_send_control(watcher, (wire_control){.has_paused = true, .paused = true});
    cr_assert_str_eq(guest_expect(watcher, WIRE_ERROR)->state->error.code, "not_allowed");
    guest_send_input(second, 1, (orr_input){.move_x = 127});
    AWAIT(thrusting(&server, second->state->ship));
    cr_assert_not(thrusting(&server, first->state->ship));
    guest_await_tick(watcher, serve_tick(&server) + 2);
    serve_stop(&server);
}

Test(players, a_dropped_player_s_ship_stops_and_its_token_reclaims_it) {
    served server = SERVE(EMPTY_WORLD);
    JOIN(&server, .name = "first");
    guest *player = JOIN(&server, .name = "ada");
    guest_send_input(player, 1, (orr_input){.move_x = 127, .fire = true, .aim = 77});
    AWAIT(thrusting(&server, 2));
    guest_hang_up(player);
    AWAIT(!thrusting(&server, 2));
    cr_assert_eq(number_at(dumped_ship(&server, 2), "aim"), 77);
    cr_assert(flag_at(ADMIN(&server, "{'cmd': 'players'}"), "players.1.away"));

    guest *back = reclaim(&server, player);
    cr_assert_eq(back->state->ship, 2);
    guest_send_input(back, 1, (orr_input){.move_x = 127});
    AWAIT(thrusting(&server, 2));
    const char *said = serve_stop_and_verify(&server).err;
    cr_assert_null(strstr(said, player->state->token));
    cr_assert_null(strstr(exported(&server), player->state->token));
}

Test(players, a_token_takes_the_ship_from_a_connection_that_is_still_open) {
    served server = SERVE(EMPTY_WORLD);
    guest *old = JOIN(&server, .name = "ada");
    cr_assert_eq(reclaim(&server, old)->state->ship, old->state->ship);
    guest_expect_dismissal(old, "replaced", "reclaimed");
    cr_assert_eq(JOIN(&server, .token = "0123456789abcdef")->state->ship, 2, "a wrong token is a new player");
    serve_stop(&server);
}

Test(players, a_ship_stops_when_its_player_s_network_vanishes_without_a_word) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.network_timeout_s=1", "--set", "server.stall_timeout_s=3600");
    guest *player = JOIN(&server, .name = "ada");
    guest_send_input(player, 1, (orr_input){.move_x = 127});
    AWAIT(thrusting(&server, 1));
    struct sock_fprog drop_every_packet = {1, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0)};
    int result = setsockopt(player->socket, SOL_SOCKET, SO_ATTACH_FILTER, &drop_every_packet, sizeof drop_every_packet);
    if (result != 0 && errno == EPERM) cr_skip_test("this kernel lets only root filter a TCP socket");
    cr_assert_eq(result, 0);
    AWAIT(!thrusting(&server, 1));
    process_await(&server.process, "server.network_timeout_s");
    cr_assert_eq(reclaim(&server, player)->state->ship, 1);
    serve_stop_and_verify(&server);
}

Test(players, after_the_grace_period_the_ship_leaves_and_its_token_is_worthless) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.grace_s=0.2");
    guest *gone = JOIN(&server, .name = "ada");
    guest_hang_up(gone);
    AWAIT(!dumped_ship(&server, 1));
    cr_assert_eq(JOIN(&server, .name = "heir")->state->ship, 2);
    cr_assert_eq(reclaim(&server, gone)->state->ship, 3);
    serve_stop_and_verify(&server);
}

Test(players, one_who_connects_is_shielded_for_30_s_with_no_setting) {
    served server = SERVE(EMPTY_WORLD);
    JOIN(&server, .name = "idle");
    cr_assert_geq(number_at(dumped_ship(&server, 1), "shield_end_tick"), 30 * 60);
    serve_stop_and_verify(&server);
}

Test(players, one_who_shuts_down_its_sending_side_plays_on_until_it_hangs_up) {
    served server = SERVE(EMPTY_WORLD);
    guest *early = GREET(&server, .name = "early");
    guest_send_input(early, 1, (orr_input){.move_x = 127});
    shutdown(early->socket, SHUT_WR);
    guest_expect(early, WIRE_WELCOME);
    guest *late = JOIN(&server, .name = "late");
    shutdown(late->socket, SHUT_WR);
    int64_t later = serve_tick(&server) + 30;
    guest_await_tick(early, later);
    guest_await_tick(late, later);
    cr_assert(thrusting(&server, 1));
    guest_hang_up(early);
    guest_hang_up(late);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    cr_assert_eq(reclaim(&server, late)->state->ship, 2);
    serve_stop_and_verify(&server);
}

Test(players, one_who_hangs_up_in_a_paused_room_is_seen_to_go) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    guest *player = guest_expect(JOIN(&server, .name = "ada"), WIRE_SNAPSHOT);
    guest_sync(player);
    guest_hang_up(player);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    serve_stop(&server);
}

Test(players, one_who_hangs_up_before_the_welcome_leaves_no_ship_behind) {
    served server = SERVE(EMPTY_WORLD, "--set", "world.tick_rate=2");
    for (int i = 0; i < 3; i++) guest_hang_up(GREET(&server, .name = "flighty"));
    serve_await_ticks(&server, 1);
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'players'}"), "players") == 0);
    serve_stop_and_verify(&server);
}

Test(players, after_a_restart_players_reclaim_their_ships_and_bots_carry_on) {
    served server = SERVE(EMPTY_WORLD, "--bots", "2");
    guest *player = JOIN(&server, .name = "ada");
    guest_send_input(player, 1, (orr_input){.move_x = 127, .fire = true});
    int64_t ship = player->state->ship;
    AWAIT(thrusting(&server, ship));
    serve_stop(&server);
    guest_expect_dismissal(player, "shutting_down", "shutting down");
    cr_assert(player->state->error.retry);

    server = SERVE(EMPTY_WORLD, "--bots", "2", "--data", server.data);
    AWAIT(!thrusting(&server, ship));
    cr_assert_eq(reclaim(&server, player)->state->ship, ship);
    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 10, 'y': 10, 'amount': 1}");
    serve_await_ticks(&server, 30);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players'}"), "players"), 3);
    serve_stop_and_verify(&server);
    const char *script = exported(&server);
    cr_assert_eq(occurrences(script, "\"cmd\":\"join\""), 0);
    cr_assert_gt(occurrences(script, "\"cmd\":\"input\""), 1, "the bots must still be flying");
}

Test(players, a_director_s_ship_outlives_a_restart_and_a_player_s_does_not_outlive_the_grace) {
    served server = SERVE(EMPTY_WORLD);
    JOIN(&server, .name = "ada");
    ADMIN(&server, "{'cmd': 'join', 'name': 'boss'}");
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data, "--set", "server.grace_s=0");
    AWAIT(!dumped_ship(&server, 1));
    cr_assert_not_null(dumped_ship(&server, 2));
    serve_stop_and_verify(&server);
}

Test(players, a_bot_gives_its_place_to_a_person_and_takes_it_back) {
    served server = SERVE(EMPTY_WORLD, "--bots", "2", "--set", "ship.capacity=2", "--set", "server.grace_s=0");
    serve_await_ticks(&server, 2);
    guest *player = JOIN(&server, .name = "ada");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.bots"), 1);
    guest_hang_up(player);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.bots") == 2);
    serve_stop_and_verify(&server);
}

Test(players, kicking_ends_the_connection_the_ship_and_the_token) {
    served server = SERVE(EMPTY_WORLD);
    guest *player = JOIN(&server, .name = "ada"), *other = JOIN(&server, .name = "bob");
    guest *watcher = JOIN(&server, .spectate = true);
    cr_assert_eq(CTL(&server, "kick", "1", "reason=be nice").code, 0);
    guest_expect_dismissal(player, "kicked", "be nice");
    AWAIT(!dumped_ship(&server, 1));
    ADMIN(&server, "{'cmd': 'leave', 'ship': 2}");
    guest_expect_dismissal(other, "kicked", "removed");
    double client = number_at(ADMIN(&server, "{'cmd': 'players'}"), "spectators.0.client");
    ADMIN(&server, "{'cmd': 'kick', 'client': %g}", client);
    guest_expect_dismissal(watcher, "kicked", "operator");
    assert_contains(REFUSAL(&server, "{'cmd': 'kick', 'ship': 9}"), "no client flies ship 9");
    /* The server cannot know that the kick was heard, so it says it once more. */
    guest_expect_dismissal(come_back(&server, player), "kicked", "be nice");
    cr_assert_str_neq(reclaim(&server, player)->state->token, player->state->token);
    serve_stop_and_verify(&server);
}

Test(players, a_password_is_asked_of_everybody_and_changes_with_a_reload) {
    const char *secret = temp_file("password", "sesame\n");
    served server =
        SERVE(EMPTY_WORLD, "--set", "server.join_access=password", "--set", text_of("server.password_file=%s", secret));
    guest_expect_dismissal(GREET(&server, .password = "wrong"), "denied", "password");
    guest_expect_dismissal(GREET(&server, .room = "nowhere"), "denied", "password");
    guest_expect_dismissal(GREET(&server, .spectate = true), "denied", "password");
    JOIN(&server, .password = "sesame");
    temp_file("password", "another\n");
    ADMIN(&server, "{'cmd': 'reload'}");
    guest_expect_dismissal(GREET(&server, .password = "sesame"), "denied", "password");
    JOIN(&server, .password = "another");
    serve_stop(&server);
}

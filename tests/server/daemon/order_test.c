/* Keeping order: tickets, bans, and draining. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/visitors.h"

TestSuite(order, .timeout = TIMEOUT_S);

Test(order, a_ticket_chooses_the_room_and_may_fix_the_name_and_the_team) {
    served server = SERVE(TWO_ROOMS, TICKETS);
    const char *claims = "{'sub':'u1','room':'b','role':'player','exp':4102444800,'name':'Ada','team':2}";
    const char *ticket = sign_ticket(TICKET_HEADER, claims, TICKET_KEY);
    guest *player = guest_expect(greet_with(&server, ticket, (wire_hello){.name = "admin"}), WIRE_WELCOME);
    cr_assert_str_eq(player->state->room, "b");
    const json_node *ship = node_at(ADMIN(&server, "{'cmd': 'dump', 'room': 'b'}"), "dump.ships.0");
    cr_assert_str_eq(text_at(ship, "name"), "Ada");
    cr_assert_eq(number_at(ship, "team"), 2);
    guest_expect_dismissal(greet_with(&server, ticket, (wire_hello){.room = "a"}), "denied", "another room");
    cr_assert_str_eq(join_as(&server, "u2", "*")->state->room, "a");

    join_as(&server, "u1", "b");
    cr_assert_eq(ships_in(&server, "b"), 1);

    claims =
        "{'sub':'u3','room':'a','role':'player','exp':4102444800,'name':'Bo\\u200f\\ud83d','team':'1','x':'\\u0000'}";
    guest_expect(greet_with(&server, sign_ticket(TICKET_HEADER, claims, TICKET_KEY), (wire_hello){0}), WIRE_WELCOME);
    ship = node_at(ADMIN(&server, "{'cmd': 'dump', 'room': 'a'}"), "dump.ships.1");
    cr_assert_str_eq(text_at(ship, "name"), "Bo\u200f\ufffd");
    cr_assert_eq(number_at(ship, "team"), 1);
    claims = "{'sub':'u4','room':'a','role':'player','exp':1600000000000}";
    guest_expect_dismissal(greet_with(&server, sign_ticket(TICKET_HEADER, claims, TICKET_KEY), (wire_hello){0}),
                           "denied", "milliseconds");
    serve_stop_and_verify(&server);
}

Test(order, the_newest_connection_has_the_users_only_ship) {
    served server = SERVE(TWO_ROOMS, TICKETS, "--set", "ship.capacity=2");
    join_as(&server, "bo", "a");
    guest *first = join_as(&server, "ada", "a"), *second = join_as(&server, "ada", "a");
    cr_assert_eq(second->state->ship, first->state->ship);
    guest_expect_dismissal(first, "replaced", "ship");
    guest_expect_dismissal(come_back(&server, first), "denied", "ticket");

    guest *other = join_as(&server, "cy", "b");
    join_as(&server, "di", "b");
    guest_expect_dismissal(greet_as(&server, "ada", "b"), "room_full", "full");
    cr_assert_eq(ships_in(&server, "a"), 2);
    guest_sync(second);

    guest_leave(other);
    join_as(&server, "ada", "b");
    guest_expect_dismissal(second, "replaced", "somewhere else");
    AWAIT(ships_in(&server, "a") == 1);
    serve_stop_and_verify(&server);
}

Test(order, a_banned_user_is_put_out_and_kept_out_across_a_restart) {
    served server = SERVE(TWO_ROOMS, TICKETS, "--set", "server.one_seat_per_user=false");
    guest *here = join_as(&server, "ada", "a"), *away = join_as(&server, "ada", "b");
    join_as(&server, "bo", "b");
    guest_hang_up(away);
    assert_contains(CTL(&server, "ban", "user=ada", "reason=cheating").out, "kicked: 2");
    guest_expect_dismissal(here, "banned", "cheating");
    guest_expect_dismissal(come_back(&server, away), "denied", "ticket");
    process_stop(&server.process, SIGKILL);

    server = SERVE(TWO_ROOMS, TICKETS, "--data", server.data);
    guest_expect_dismissal(greet_as(&server, "ada", "a"), "banned", "cheating");
    assert_contains(CTL(&server, "bans").out, "ada");
    cr_assert_eq(CTL(&server, "unban", "ada").code, 0);
    assert_contains(CTL(&server, "unban", "ada").err, "no ban of user 'ada'");
    join_as(&server, "ada", "a");
    serve_stop(&server);
}

Test(order, a_ban_of_addresses_holds_behind_a_proxy_until_it_expires) {
    served server = SERVE(EMPTY_WORLD);
    int inside = join_by_proxy(&server, "192.0.2.7", (wire_hello){0});
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.address"), "192.0.2.7");
    ADMIN(&server, "{'cmd': 'ban', 'address': '192.0.2.0/24', 'seconds': 3600}");
    assert_contains(ws_await_refusal(inside), "banned: you are banned from this server until 2");
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "192.0.2.9", (wire_hello){.spectate = true})), "banned");
    join_by_proxy(&server, "198.51.100.1", (wire_hello){0});

    ADMIN(&server, "{'cmd': 'ban', 'address': '192.0.2.0/24', 'seconds': 1}");
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'bans'}"), "bans") == 0);
    join_by_proxy(&server, "192.0.2.7", (wire_hello){0});

    assert_contains(REFUSAL(&server, "{'cmd': 'ban', 'address': 'example.org'}"), "not an IP address");
    assert_contains(REFUSAL(&server, "{'cmd': 'ban'}"), "either a user or an address");
    assert_contains(CTL(&server, "ban", "192.0.2.7").err, "write address=192.0.2.7");
    serve_stop(&server);
}

Test(order, a_ban_that_can_match_nobody_is_refused) {
    served server = SERVE(EMPTY_WORLD);
    JOIN(&server, .name = "mallory");
    assert_contains(CTL(&server, "ban", "mallory").err, "this server takes none");
    const char *nobody[] = {"0.0.0.0", "::", "224.0.0.1", "239.0.0.0/8", "255.255.255.255", "ff02::1"};
    for (size_t i = 0; i < COUNT_OF(nobody); i++)
        assert_contains(REFUSAL(&server, "{'cmd': 'ban', 'address': '%s'}", nobody[i]), "no client can come from");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'bans'}"), "bans"), 0);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'ban', 'address': '::1'}"), "kicked"), 0);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'ban', 'address': '0.0.0.0/0'}"), "kicked"), 1);
    serve_stop(&server);
}

Test(order, a_ban_of_an_ipv6_address_covers_its_customer) {
    served server = SERVE(EMPTY_WORLD);
    ADMIN(&server, "{'cmd': 'ban', 'address': '2001:db8::1'}");
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "2001:db8::2", (wire_hello){0})), "banned");
    join_by_proxy(&server, "2001:db8:0:1::1", (wire_hello){0});
    ADMIN(&server, "{'cmd': 'unban', 'address': '2001:db8::1'}");
    ADMIN(&server, "{'cmd': 'ban', 'address': '2001:db8::1/128'}");
    join_by_proxy(&server, "2001:db8::2", (wire_hello){0});
    serve_stop(&server);
}

/* The stop puts the seats on the disk. The kill then nearly always comes before the tick that ends them is written. */
Test(order, a_token_is_no_way_around_a_ban_after_a_crash) {
    served server = SERVE(EMPTY_WORLD, TICKETS);
    guest *ada = join_as(&server, "ada", "main"), *bo = join_as(&server, "bo", "main");
    wire_hello cy =
        fly_and_hang_up(&server, "192.0.2.7", with_ticket(good_ticket("cy", "main", "player"), (wire_hello){0}));
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, TICKETS, "--data", server.data);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'ban', 'user': 'ada'}"), "kicked"), 1);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'ban', 'address': '192.0.2.7'}"), "kicked"), 1);
    process_stop(&server.process, SIGKILL);

    server = SERVE(EMPTY_WORLD, TICKETS, "--data", server.data);
    guest_expect_dismissal(come_back(&server, ada), "denied", "ticket");
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "198.51.100.1", with_ticket("", cy))), "denied");
    guest_expect(come_back(&server, bo), WIRE_WELCOME);
    AWAIT(ships_in(&server, "main") == 1);
    serve_stop_and_verify(&server);
}

Test(order, a_banned_user_cannot_watch_where_anyone_may) {
    served server = SERVE(EMPTY_WORLD, TICKETS, "--set", "server.spectate_access=anyone");
    wire_hello ada = with_ticket(good_ticket("ada", "main", "player"), (wire_hello){.spectate = true});
    int watching = join_by_proxy(&server, "192.0.2.7", ada);
    ADMIN(&server, "{'cmd': 'ban', 'user': 'ada'}");
    assert_contains(ws_await_refusal(watching), "banned");
    process_stop(&server.process, SIGKILL);

    server = SERVE(EMPTY_WORLD, TICKETS, "--set", "server.spectate_access=anyone", "--data", server.data);
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "192.0.2.7", (wire_hello){.spectate = true})), "banned");
    join_by_proxy(&server, "192.0.2.7", with_ticket(good_ticket("bo", "main", "player"), ada));
    join_by_proxy(&server, "192.0.2.8", with_ticket("not a ticket", ada));
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "192.0.2.8", ada)), "banned");
    ADMIN(&server, "{'cmd': 'unban', 'user': 'ada'}");
    join_by_proxy(&server, "192.0.2.8", (wire_hello){.spectate = true});
    serve_stop(&server);
}

Test(order, a_damaged_list_of_bans_stops_the_start_and_is_left_as_it_was) {
    const char *text = "{\"bans\": [\n{\"address\": \"nowhere\"}]}", *path = temp_file("data/bans.json", text);
    outcome refused = RUN(ORRERY, "serve", "--listen", "0", "--http", "off", "--data", temp_path("data"));
    cr_assert_eq(refused.code, 2);
    assert_contains(refused.err, "bans.json:2");
    assert_contains(refused.err, "or delete it");
    cr_assert_str_eq(file_contents(path, NULL), text);
}

Test(order, a_user_can_be_kicked_and_every_room_told_something) {
    served server = SERVE(TWO_ROOMS, TICKETS);
    guest *ada = join_as(&server, "ada", "b"), *bo = join_as(&server, "bo", "a");
    assert_contains(CTL(&server, "--room", "*", "message", "back in five").out, "sent: 2");
    guest_expect(ada, WIRE_MESSAGE);
    guest_expect(bo, WIRE_MESSAGE);
    assert_contains(CTL(&server, "--room", "a", "kick", "user=ada").err, "not in that room");
    assert_contains(CTL(&server, "kick", "user=ada", "reason=enough").out, "kicked: 1");
    guest_expect_dismissal(ada, "kicked", "enough");
    assert_contains(CTL(&server, "kick", "user=ada").err, "not in any room");
    join_as(&server, "ada", "b");
    serve_stop_and_verify(&server);
}

Test(order, a_secret_that_is_set_is_asked_of_players_and_spectators_alike) {
    const char *password = text_of("server.password_file=%s", temp_file("password", "swordfish"));
    const char *settings[] = {"server.grace_s=30", "server.join_access=password", "server.spectate_access=password"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        served server = SERVE(EMPTY_WORLD, "--set", password, "--set", settings[i]);
        guest_expect_dismissal(GREET(&server, 0), "denied", "playing here needs a password");
        guest_expect_dismissal(GREET(&server, .spectate = true), "denied", "watching here needs a password");
        assert_contains(web_get(server.http, "/rooms"), "\"rooms\":[]");
        JOIN(&server, .password = "swordfish");
        JOIN(&server, .password = "swordfish", .spectate = true);
        cr_assert_null(strstr(serve_stop(&server).err, "nobody is asked"));
    }
    served server = SERVE(EMPTY_WORLD, "--set", password, "--set", "server.join_access=anyone", "--set",
                          "server.spectate_access=anyone");
    JOIN(&server, 0);
    assert_contains(serve_stop(&server).err, "ANYONE MAY PLAY HERE: server.password_file is set");
}

Test(order, a_drain_admits_nobody_new_lets_each_round_end_and_stops) {
    served server = SERVE(TWO_ROOMS, "--set", "world.intermission_s=0.2");
    guest *ada = JOIN(&server, .room = "a"), *bo = JOIN(&server, .room = "b");
    assert_contains(CTL(&server, "drain").out, "players: 2");
    cr_assert(guest_expect(ada, WIRE_PLAYBACK)->state->playback.draining);
    cr_assert(flag_at(ADMIN(&server, "{'cmd': 'status'}"), "draining"));
    guest_expect_dismissal(GREET(&server, 0), "shutting_down", "nobody new");
    guest_expect_dismissal(GREET(&server, .spectate = true), "shutting_down", "nobody new");
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'c'}"), "shutting down");
    guest_hang_up(bo);
    bo = guest_expect(come_back(&server, bo), WIRE_WELCOME);

    ADMIN(&server, "{'cmd': 'end_round', 'room': 'a'}");
    guest_expect_dismissal(ada, "shutting_down", "the round is over");
    guest_sync(bo);
    guest_leave(bo);
    cr_assert_eq(process_wait(&server.process).code, 0);
    cr_assert_eq(RUN(ORRERY, "replay", server.data).code, 0);
}

Test(order, a_drain_with_a_time_limit_cuts_an_endless_round_short) {
    served server = SERVE(EMPTY_WORLD);
    guest *player = JOIN(&server, 0);
    ADMIN(&server, "{'cmd': 'drain', 'seconds': 0.2}");
    guest_expect_dismissal(player, "shutting_down", "shutting down");
    cr_assert_eq(process_wait(&server.process).code, 0);
}

Test(order, the_control_socket_and_the_bans_come_back_when_the_data_folder_is_taken_away) {
    served server = SERVE(EMPTY_WORLD, TICKETS, "--paused");
    ADMIN(&server, "{'cmd': 'ban', 'user': 'ada'}");
    cr_assert_eq(rename(server.data, temp_path("gone")), 0);
    AWAIT(CTL(&server, "status").code == 0);
    assert_contains(file_contents(text_of("%s/bans.json", server.data), NULL), "ada");

    cr_assert_eq(unlink(text_of("%s/control.sock", server.data)), 0);
    AWAIT(CTL(&server, "status").code == 0);
    serve_stop(&server);
}

/* Keeping order: tickets, bans, limits for each address, and draining. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/guest.h"
#include "tests/support/tickets.h"
#include "tests/support/web.h"

static void set_secrets(void) {
    unsetenv("ORRERY_PASSWORD");
    unsetenv("ORRERY_SPECTATOR_PASSWORD");
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
}

TestSuite(order, .init = set_secrets, .timeout = TIMEOUT_S);

#define TWO_ROOMS EMPTY_WORLD, "--config", temp_file("config.json", "{\"rooms\": {\"a\": {}, \"b\": {}}}")
#define TICKETS "--set", "server.join_access=ticket", "--set", "server.spectate_access=ticket"
#define BEHIND_PROXY "--set", "server.trusted_proxies=127.0.0.1"

static guest *greet_with(const served *server, const char *ticket, wire_hello hello) {
    snprintf(hello.ticket, sizeof hello.ticket, "%s", ticket);
    hello.snapshot_rate = 1;
    return guest_greet(guest_connect(server), &hello);
}

static guest *greet_as(const served *server, const char *user, const char *room) {
    return greet_with(server, good_ticket(user, room, "player"), (wire_hello){0});
}

static guest *join_as(const served *server, const char *user, const char *room) {
    return guest_expect(greet_as(server, user, room), WIRE_WELCOME);
}

static guest *come_back(const served *server, const guest *earlier) {
    wire_hello hello = {0};
    snprintf(hello.room, sizeof hello.room, "%s", earlier->state->room);
    snprintf(hello.token, sizeof hello.token, "%s", earlier->state->token);
    return greet_with(server, "", hello);
}

static int greet_by_proxy(const served *server, const char *forwarded_for, wire_hello hello) {
    int fd = web_connect(server->http);
    cr_assert_eq(ws_upgrade(fd, server->http, "/ws", text_of("X-Forwarded-For: %s\r\n", forwarded_for)), 101);
    hello.snapshot_rate = 1;
    ws_send_hello(fd, hello);
    return fd;
}

static int join_by_proxy(const served *server, const char *forwarded_for, wire_hello hello) {
    int fd = greet_by_proxy(server, forwarded_for, hello);
    ws_await(fd, WIRE_WELCOME);
    return fd;
}

static size_t ships_in(const served *server, const char *room) {
    return count_at(ADMIN(server, "{'cmd': 'players', 'room': '%s'}", room), "players");
}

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
    cr_assert_eq(ships_in(&server, "b"), 2, "a user has any number of seats by default");
    serve_stop_and_verify(&server);
}

Test(order, with_one_seat_each_the_newest_connection_has_the_users_only_ship) {
    served server = SERVE(TWO_ROOMS, TICKETS, "--set", "server.one_seat_per_user=true", "--set", "ship.capacity=2");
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
    served server = SERVE(TWO_ROOMS, TICKETS);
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
    served server = SERVE(EMPTY_WORLD, BEHIND_PROXY);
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

Test(order, connections_are_limited_for_each_address_behind_a_trusted_proxy) {
    served server = SERVE(EMPTY_WORLD, BEHIND_PROXY, "--set", "server.address_connections_max=2");
    int first = join_by_proxy(&server, "2001:db8::1", (wire_hello){.spectate = true});
    join_by_proxy(&server, "2001:db8::2", (wire_hello){0});
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "192.0.2.1, 2001:db8::3", (wire_hello){0})), "too_many");
    join_by_proxy(&server, "192.0.2.1", (wire_hello){0});
    close(first);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 2);
    join_by_proxy(&server, "2001:db8::3", (wire_hello){0});
    serve_stop(&server);
}

Test(order, the_header_of_a_proxy_that_is_not_trusted_counts_for_nothing) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.address_connections_max=1");
    join_by_proxy(&server, "192.0.2.1", (wire_hello){0});
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "192.0.2.2", (wire_hello){0})), "too_many");
    guest_expect_dismissal(GREET(&server, 0), "too_many", "server.address_connections_max");
    serve_stop(&server);
    assert_contains(RUN(ORRERY, "config", "--set", "server.trusted_proxies=nginx").err, "'nginx' is not an IP address");
}

Test(order, seats_are_limited_over_all_rooms_and_a_waiting_ship_counts) {
    served server = SERVE(TWO_ROOMS, BEHIND_PROXY, "--set", "server.address_seats_max=2");
    guest *first = JOIN(&server, .room = "a"), *second = JOIN(&server, .room = "b");
    guest_send_input(first, 1, (orr_input){.fire = true});
    guest_sync(first);
    guest_hang_up(first);
    guest_expect_dismissal(GREET(&server, .room = "a"), "too_many", "server.address_seats_max");
    JOIN(&server, .spectate = true);
    join_by_proxy(&server, "192.0.2.1", (wire_hello){0});
    cr_assert_eq(guest_expect(come_back(&server, first), WIRE_WELCOME)->state->ship, first->state->ship);
    guest_leave(second);
    JOIN(&server, .room = "a");
    guest_expect_dismissal(GREET(&server, .room = "b"), "too_many", "2 ships");
    serve_stop(&server);
}

Test(order, reclaiming_from_an_address_that_is_at_its_limit_frees_no_seat) {
    served server = SERVE(EMPTY_WORLD, BEHIND_PROXY, "--set", "server.address_seats_max=1");
    wire_hello hello = {0};
    snprintf(hello.token, sizeof hello.token, "%s", JOIN(&server, 0)->state->token);
    join_by_proxy(&server, "192.0.2.1", (wire_hello){0});
    join_by_proxy(&server, "192.0.2.1", hello);
    guest_expect_dismissal(GREET(&server, 0), "too_many", "server.address_seats_max");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'ban', 'address': '192.0.2.1'}"), "kicked"), 2);

    snprintf(hello.token, sizeof hello.token, "%s", JOIN(&server, 0)->state->token);
    join_by_proxy(&server, "192.0.2.2", hello);
    JOIN(&server, 0);
    assert_contains(ws_await_refusal(greet_by_proxy(&server, "192.0.2.2", (wire_hello){0})), "too_many");
    serve_stop(&server);
}

Test(order, joining_and_hanging_up_again_and_again_shuts_nobody_out) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.capacity=3", "--set", "server.address_seats_max=2");
    for (int i = 0; i < 8; i++) {
        guest_hang_up(JOIN(&server, 0));
        AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    }
    cr_assert_eq(ships_in(&server, "main"), 2);
    serve_stop_and_verify(&server);
}

Test(order, an_address_that_guesses_is_refused_even_the_right_password) {
    setenv("ORRERY_PASSWORD", "swordfish", 1);
    served server = SERVE(EMPTY_WORLD, BEHIND_PROXY, "--set", "server.join_access=password", "--set",
                          "server.address_wrong_passwords_max=2");
    guest *player = JOIN(&server, .password = "swordfish");
    for (int i = 0; i < 3; i++) guest_expect_dismissal(GREET(&server, 0), "denied", "needs a password");
    for (int i = 0; i < 2; i++) guest_expect_dismissal(GREET(&server, .password = "trout"), "denied", "is wrong");
    guest_expect_dismissal(GREET(&server, .password = "swordfish"), "denied", "too many wrong passwords");
    guest_expect(come_back(&server, player), WIRE_WELCOME);
    join_by_proxy(&server, "192.0.2.1", (wire_hello){.password = "swordfish"});
    serve_stop(&server);
}

Test(order, a_secret_that_nobody_is_asked_for_gets_a_warning) {
    unsetenv("ORRERY_TICKET_KEY");
    const char *setting = text_of("server.password_file=%s", temp_file("password", "swordfish"));
    served server = SERVE(EMPTY_WORLD, "--set", setting);
    JOIN(&server, 0);
    assert_contains(serve_stop(&server).err, "ANYONE MAY PLAY HERE: server.password_file is set");

    server = SERVE(EMPTY_WORLD, "--set", setting, "--set", "server.join_access=password");
    cr_assert_null(strstr(serve_stop(&server).err, "nobody is asked"));

    setenv("ORRERY_SPECTATOR_PASSWORD", "trout", 1);
    server = SERVE(EMPTY_WORLD, "--set", setting, "--set", "server.join_access=password");
    assert_contains(serve_stop(&server).err, "ANYONE MAY WATCH HERE: ORRERY_SPECTATOR_PASSWORD is set");
}

Test(order, a_drain_admits_nobody_new_lets_each_round_end_and_stops) {
    served server = SERVE(TWO_ROOMS, "--set", "world.intermission_s=0.2");
    guest *ada = JOIN(&server, .room = "a"), *bo = JOIN(&server, .room = "b");
    assert_contains(CTL(&server, "drain").out, "players: 2");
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
    served server = SERVE(EMPTY_WORLD, "--paused");
    ADMIN(&server, "{'cmd': 'ban', 'user': 'ada'}");
    cr_assert_eq(rename(server.data, temp_path("gone")), 0);
    AWAIT(CTL(&server, "status").code == 0);
    assert_contains(file_contents(text_of("%s/bans.json", server.data), NULL), "ada");

    cr_assert_eq(unlink(text_of("%s/control.sock", server.data)), 0);
    AWAIT(CTL(&server, "status").code == 0);
    serve_stop(&server);
}

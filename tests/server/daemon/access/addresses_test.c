/* What one address may take. Clients come through a proxy on the same machine, so that they can have addresses. */
#include <unistd.h>

#include "tests/support/visitors.h"

TestSuite(addresses, .timeout = TIMEOUT_S);

#define PASSWORD "--set", text_of("server.password_file=%s", temp_file("password", "swordfish"))
#define REFUSED(server, from, ...) ws_await_refusal(greet_by_proxy(server, from, (wire_hello){__VA_ARGS__}))
#define ADMITTED(server, from, ...) join_by_proxy(server, from, (wire_hello){__VA_ARGS__})

Test(addresses, connections_are_limited_behind_a_trusted_proxy) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.address_connections_max=2");
    int first = ADMITTED(&server, "2001:db8::1", .spectate = true);
    ADMITTED(&server, "2001:db8::2", 0);
    assert_contains(REFUSED(&server, "192.0.2.1, 2001:db8::3", 0), "server.address_connections_max");
    ADMITTED(&server, "192.0.2.1", 0);
    close(first);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 2);
    ADMITTED(&server, "2001:db8::3", 0);
    serve_stop(&server);
}

Test(addresses, the_header_of_a_proxy_that_is_not_trusted_counts_for_nothing) {
    served server =
        SERVE(EMPTY_WORLD, "--set", "server.address_connections_max=1", "--set", "server.trusted_proxies=10.0.0.1");
    ADMITTED(&server, "192.0.2.1", 0);
    assert_contains(REFUSED(&server, "192.0.2.2", 0), "too_many");
    serve_stop(&server);
    assert_contains(RUN(ORRERY, "config", "--set", "server.trusted_proxies=nginx").err, "'nginx' is not an IP address");
}

Test(addresses, by_default_one_has_16_seats_and_64_connections_but_loopback_has_any_number) {
    served server = SERVE(EMPTY_WORLD);
    for (int i = 0; i < 16; i++) ADMITTED(&server, "192.0.2.1", 0);
    assert_contains(REFUSED(&server, "192.0.2.1", 0), "16 ships");
    for (int i = 0; i < 64; i++) ADMITTED(&server, "192.0.2.2", .spectate = true);
    assert_contains(REFUSED(&server, "192.0.2.2", .spectate = true), "64 connections");
    guest *crowd[70];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) crowd[i] = GREET(&server, .snapshot_rate = 1);
    for (size_t i = 0; i < COUNT_OF(crowd); i++) guest_expect(crowd[i], WIRE_WELCOME);
    serve_stop(&server);
}

Test(addresses, users_with_tickets_may_share_one) {
    served server = SERVE(EMPTY_WORLD, TICKETS, "--set", "server.address_seats_max=1");
    for (int i = 0; i < 3; i++)
        join_by_proxy(&server, "192.0.2.1",
                      with_ticket(good_ticket(text_of("u%d", i), "*", "player"), (wire_hello){0}));
    cr_assert_eq(ships_in(&server, "main"), 3);
    serve_stop(&server);
}

Test(addresses, seats_are_limited_over_all_rooms_and_a_waiting_ship_counts_across_a_restart) {
    served server = SERVE(TWO_ROOMS, "--set", "server.address_seats_max=2");
    wire_hello first = fly_and_hang_up(&server, "192.0.2.1", (wire_hello){.room = "a"});
    fly_and_hang_up(&server, "192.0.2.1", (wire_hello){.room = "b"});
    assert_contains(REFUSED(&server, "192.0.2.1", .room = "a"), "server.address_seats_max");
    serve_stop(&server);

    server = SERVE(TWO_ROOMS, "--set", "server.address_seats_max=2", "--data", server.data);
    assert_contains(REFUSED(&server, "192.0.2.1", .room = "a"), "2 ships");
    ADMITTED(&server, "192.0.2.1", .spectate = true);
    join_by_proxy(&server, "192.0.2.1", first);
    cr_assert_eq(ships_in(&server, "a"), 1);
    ADMIN(&server, "{'cmd': 'kick', 'room': 'b', 'ship': 1}");
    ADMITTED(&server, "192.0.2.1", .room = "a");
    serve_stop(&server);
}

Test(addresses, reclaiming_from_one_that_is_at_its_limit_frees_no_seat) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.address_seats_max=1");
    wire_hello hello = fly_and_hang_up(&server, "192.0.2.9", (wire_hello){0});
    ADMITTED(&server, "192.0.2.1", 0);
    join_by_proxy(&server, "192.0.2.1", hello);
    assert_contains(REFUSED(&server, "192.0.2.9", 0), "server.address_seats_max");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'ban', 'address': '192.0.2.1'}"), "kicked"), 2);

    join_by_proxy(&server, "192.0.2.2", fly_and_hang_up(&server, "192.0.2.9", (wire_hello){0}));
    ADMITTED(&server, "192.0.2.9", 0);
    assert_contains(REFUSED(&server, "192.0.2.2", 0), "too_many");
    serve_stop(&server);
}

Test(addresses, joining_and_hanging_up_again_and_again_shuts_nobody_out) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.capacity=3");
    for (int i = 0; i < 8; i++) {
        guest_hang_up(JOIN(&server, 0));
        AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    }
    cr_assert_eq(ships_in(&server, "main"), 3);
    serve_stop_and_verify(&server);
}

Test(addresses, of_the_ships_that_one_has_flown_and_left_only_the_last_holds_its_place) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.capacity=4");
    wire_hello honest = fly_and_hang_up(&server, "192.0.2.2", (wire_hello){0}), last;
    for (int i = 0; i < 6; i++) last = fly_and_hang_up(&server, "192.0.2.1", (wire_hello){0});
    ADMITTED(&server, "192.0.2.3", 0);
    ADMITTED(&server, "192.0.2.4", 0);
    assert_contains(REFUSED(&server, "192.0.2.5", 0), "room_full");
    join_by_proxy(&server, "192.0.2.2", honest);
    join_by_proxy(&server, "192.0.2.1", last);
    serve_stop_and_verify(&server);
}

Test(addresses, one_opens_two_private_rooms_and_its_empty_one_gives_way_to_a_third) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.rooms_on_join=8");
    ADMITTED(&server, "192.0.2.1", .room = "one");
    ADMITTED(&server, "192.0.2.1", .room = "two");
    assert_contains(REFUSED(&server, "192.0.2.1", .room = "three"), "server.address_rooms_max");
    ADMITTED(&server, "192.0.2.2", .room = "four");
    ADMITTED(&server, "192.0.2.1", .room = "four");
    ADMIN(&server, "{'cmd': 'kick', 'room': 'two', 'ship': 1}");
    ADMITTED(&server, "192.0.2.1", .room = "three");
    assert_contains(REFUSAL(&server, "{'cmd': 'players', 'room': 'two'}"), "no room");
    serve_stop_and_verify(&server);

    server = SERVE(EMPTY_WORLD, "--set", "server.rooms_on_join=2");
    ADMITTED(&server, "192.0.2.1", .room = "one");
    assert_contains(REFUSED(&server, "192.0.2.1", .room = "two"), "too_many");
    serve_stop(&server);
}

Test(addresses, a_private_room_counts_across_a_restart_and_its_files_do_not_say_against_whom) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.rooms_on_join=2");
    ADMITTED(&server, "192.0.2.1", .room = "one");
    serve_stop(&server);
    cr_assert_eq(RUN("grep", "-rqF", "192.0.2.1", server.data).code, 1);

    server = SERVE(EMPTY_WORLD, "--set", "server.rooms_on_join=2", "--data", server.data);
    assert_contains(REFUSED(&server, "192.0.2.1", .room = "two"), "too_many");
    ADMITTED(&server, "192.0.2.2", .room = "two");
    serve_stop(&server);
}

Test(addresses, one_that_guesses_is_refused_even_the_right_password) {
    served server = SERVE(EMPTY_WORLD, PASSWORD);
    guest *player = JOIN(&server, .password = "swordfish");
    for (int i = 0; i < 11; i++) guest_expect_dismissal(GREET(&server, 0), "denied", "needs a password");
    for (int i = 0; i < 10; i++)
        guest_expect_dismissal(GREET(&server, .password = "trout", .spectate = i % 2), "denied", "is wrong");
    guest_expect_dismissal(GREET(&server, .password = "swordfish"), "denied", "too many wrong passwords");
    guest_expect(come_back(&server, player), WIRE_WELCOME);
    ADMITTED(&server, "192.0.2.1", .password = "swordfish");
    serve_stop(&server);
}

Test(addresses, a_guesser_with_many_is_stopped_too_and_locks_out_nobody_who_has_been_in) {
    served server = SERVE(EMPTY_WORLD, PASSWORD, "--set", "server.address_wrong_passwords_max=1");
    ADMITTED(&server, "192.0.2.1", .password = "swordfish");
    for (int i = 0; i < 20; i++)
        assert_contains(REFUSED(&server, text_of("2001:db8:%d::1", i), .password = "trout"), "is wrong");
    assert_contains(REFUSED(&server, "2001:db8:99::1", .password = "swordfish"), "too many wrong passwords");
    ADMITTED(&server, "192.0.2.1", .password = "swordfish");
    serve_stop(&server);
}

static int page_status(const served *server, const char *host, const char *more) {
    return ws_upgrade(web_connect(server->http), host, "/ws", text_of("Origin: http://%s\r\n%s", host, more));
}

static const char *get(const char *where, const char *path, const char *host) {
    return web_request(where, text_of("GET %s HTTP/1.0\r\nHost: %s\r\n\r\n", path, host));
}

Test(addresses, a_server_on_loopback_answers_pages_only_under_its_own_names) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.origins=http://dev.example:5173");
    const char *own[] = {server.http,         "localhost:1234", "LOCALHOST",
                         "game.localhost:81", "[::1]:7778",     "dev.example:5173"};
    for (size_t i = 0; i < COUNT_OF(own); i++) cr_assert_eq(page_status(&server, own[i], ""), 101, "%s", own[i]);
    const char *others[] = {"other.example:7778", "localhost.other.example", "127.0.0.1.other.example", "notlocalhost",
                            "dev.example"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        cr_assert_eq(page_status(&server, others[i], ""), 403, "%s", others[i]);
        assert_contains(get(server.http, "/rooms", others[i]), "server.origins");
        assert_contains(get(server.metrics, "/metrics", others[i]), " 403 ");
        assert_contains(get(server.http, "/healthz", others[i]), " 200 ");
    }
    const char *forwarded = "GET /rooms HTTP/1.1\r\nHost: play.example\r\nX-Forwarded-For: 192.0.2.1\r\n";
    const char *senders[][2] = {{"Connection: keep-alive\r\n", " 403 "}, /* A page's own fetch. */
                                {"Connection: close\r\n", " 200 "},
                                {"", " 200 "},
                                {"Connection: Keep-Alive\r\nSec-Fetch-Site: same-origin\r\n", " 200 "}};
    for (size_t i = 0; i < COUNT_OF(senders); i++) {
        int fd = web_connect(server.http);
        const char *request = text_of("%s%s\r\n", forwarded, senders[i][0]);
        web_send(fd, request, strlen(request));
        assert_contains(web_read_head(fd), senders[i][1]);
    }
    cr_assert_eq(page_status(&server, "play.example", "X-Forwarded-For: 192.0.2.1\r\n"), 101);
    cr_assert_eq(ws_upgrade(web_connect(server.http), "play.example", "/ws", ""), 101, "it is no page");
    serve_stop(&server);
}

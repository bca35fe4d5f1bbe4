/* Finding a game: the list of rooms, copies, private rooms and leaving. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/guest.h"
#include "tests/support/tickets.h"
#include "tests/support/web.h"

TestSuite(finding, .timeout = TIMEOUT_S);

static const char *config(const char *text) {
    char *json = (char *)text_of("%s", text);
    for (char *quote; (quote = strchr(json, '\''));) *quote = '"';
    return temp_file("config.json", json);
}

static const char *listing_text(const served *server) {
    const char *response = web_get(server->http, "/rooms");
    assert_contains(response, "application/json");
    return strstr(response, "\r\n\r\n") + 4;
}

static const json_node *listing(const served *server) {
    static arena memory;
    const char *text = listing_text(server);
    return json_parse(text, strlen(text), NULL, &memory, &(problems){0});
}

/* Each room as NAME:PLAYERS/CAPACITY. */
static const char *listed(const served *server) {
    const char *text = "";
    for (const json_node *room = node_at(listing(server), "rooms")->first; room; room = room->next)
        text = text_of("%s%s%s:%g/%g", text, *text ? " " : "", text_at(room, "name"), number_at(room, "players"),
                       number_at(room, "capacity"));
    return text;
}

#define assert_listed(server, wanted)                           \
    do {                                                        \
        const char *found_ = listed(server);                    \
        cr_assert_str_eq(found_, wanted, "listed: %s", found_); \
    } while (0)

Test(finding, ships_that_would_give_way_do_not_make_a_room_look_full) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.capacity=2");
    guest *flown = JOIN(&server, 0), *unused = JOIN(&server, 0);
    guest_send_input(flown, 1, (orr_input){.fire = true});
    guest_sync(flown);
    assert_listed(&server, "main:2/2");
    guest_hang_up(flown);
    guest_hang_up(unused);
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    AWAIT(strcmp(listed(&server), "main:1/2") == 0);
    serve_stop(&server);
}

Test(finding, the_configs_rooms_are_listed_and_others_only_if_opened_so) {
    temp_file("tag.lua", "return {}");
    served server = SERVE(EMPTY_WORLD, "--config",
                          config("{'ship': {'capacity': 4}, 'server': {'rooms_on_join': 2}, 'rooms': {'a': {},"
                                 "'b': {'mode': 'tag.lua', 'ship': {'capacity': 9}}, 'staff': {'listed': false}}}"));
    ADMIN(&server, "{'cmd': 'create', 'name': 'secret'}");
    cr_assert_eq(CTL(&server, "create", "cup", "listed=true").code, 0);
    JOIN(&server, .room = "b");
    JOIN(&server, .room = "ours");
    JOIN(&server, .room = "party", .listed = true);
    assert_listed(&server, "a:0/4 b:1/9 cup:0/4 party:1/4");
    cr_assert_str_eq(text_at(listing(&server), "rooms.0.mode"), "");
    cr_assert_str_eq(text_at(listing(&server), "rooms.1.mode"), "tag");
    cr_assert(flag_at(listing(&server), "private_rooms"));
    cr_assert_str_eq(RUN(ORRERY_CLIENT, "rooms", server.listen).out, listing_text(&server));
    serve_stop(&server);

    server = SERVE(EMPTY_WORLD, "--config", temp_path("config.json"), "--data", server.data);
    assert_listed(&server, "a:0/4 b:1/9 cup:0/4 party:1/4");
    serve_stop(&server);
}

Test(finding, a_client_may_ask_for_the_rooms_and_then_say_hello) {
    served server = SERVE(EMPTY_WORLD);
    int fd = ws_open(server.http);
    ws_send(fd, WS_FINAL | WS_BINARY, (uint8_t[]){0x91, WIRE_ROOMS}, 2);
    ws_await(fd, WIRE_ROOMS);
    ws_send_hello(fd, (wire_hello){.snapshot_rate = 1});
    ws_await(fd, WIRE_WELCOME);
    serve_stop(&server);
}

Test(finding, a_server_that_is_not_open_to_watch_lists_its_rooms_only_for_the_password_unless_told_otherwise) {
    setenv("ORRERY_PASSWORD", "swordfish", 1);
    served server = SERVE(EMPTY_WORLD, "--config", config("{'server': {'spectate_access': 'password'}}"));
    assert_listed(&server, "");
    cr_assert(flag_at(listing(&server), "locked") && flag_at(listing(&server), "takes_password"));
    assert_contains(RUN(ORRERY_CLIENT, "rooms", server.listen).out, "\"name\":\"main\"");
    assert_contains(RUN("env", "ORRERY_PASSWORD=", ORRERY_CLIENT, "rooms", server.listen).out, "\"rooms\":[]");
    assert_contains(RUN("env", "ORRERY_PASSWORD=trout", ORRERY_CLIENT, "rooms", server.listen).err, "is wrong");
    config("{'server': {'spectate_access': 'password', 'list_rooms': 'always'}}");
    ADMIN(&server, "{'cmd': 'reload'}");
    assert_contains(listed(&server), "main:0");
    config("{'server': {'list_rooms': 'never'}}");
    ADMIN(&server, "{'cmd': 'reload'}");
    assert_listed(&server, "");
    assert_contains(RUN(ORRERY_CLIENT, "rooms", server.listen).out, "\"rooms\":[]");
    serve_stop(&server);
}

Test(finding, a_ticket_shows_only_the_rooms_that_it_is_for) {
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server = SERVE(EMPTY_WORLD, "--config", config("{'rooms': {'a': {}, 'b': {}}}"));
    setenv("ORRERY_TICKET", good_ticket("ada", "b", "player"), 1);
    const char *shown = RUN(ORRERY_CLIENT, "rooms", server.listen).out;
    assert_contains(shown, "\"name\":\"b\"");
    cr_assert_null(strstr(shown, "\"name\":\"a\""), "%s", shown);
    serve_stop(&server);
}

#define ARENA "'rooms': {'arena': {'copies': 3, 'ship': {'capacity': 3}}}"

Test(finding, a_crowd_fills_one_copy_after_another_and_newcomers_get_the_fullest) {
    served server = SERVE(EMPTY_WORLD, "--config", config("{" ARENA "}"));
    guest *crowd[9];
    for (size_t i = 0; i < 9; i++) crowd[i] = GREET(&server, .room = "arena", .any = true, .snapshot_rate = 1);
    for (size_t i = 0; i < 9; i++) guest_expect(crowd[i], WIRE_WELCOME);
    assert_listed(&server, "arena:3/3 arena-2:3/3 arena-3:3/3");
    guest_expect_dismissal(GREET(&server, .any = true), "room_full", "3 ships");

    for (size_t i = 0, first = 0, last = 0; i < 9; i++) {
        const char *room = crowd[i]->state->room;
        if ((strcmp(room, "arena") == 0 && first++ < 2) || (strcmp(room, "arena-3") == 0 && last++ < 1))
            guest_leave(crowd[i]);
    }
    assert_listed(&server, "arena:1/3 arena-2:3/3 arena-3:2/3");
    cr_assert_str_eq(JOIN(&server, .any = true)->state->room, "arena-3");
    guest_expect_dismissal(GREET(&server, .room = "arena-2"), "room_full", "3 ships");
    guest_expect_dismissal(GREET(&server, .room = "arena-4"), "no_room", "arena-4");
    serve_stop_and_verify(&server);
}

Test(finding, bots_make_way_before_a_copy_opens_and_an_idle_copy_closes_until_a_link_names_it) {
    served server = SERVE(EMPTY_WORLD, "--config", config("{'bots': 3, 'server': {'room_idle_s': 0.2}, " ARENA "}"));
    AWAIT(number_at(listing(&server), "rooms.0.bots") == 3);
    cr_assert_str_eq(JOIN(&server, .any = true)->state->room, "arena");
    guest *friend = JOIN(&server, .room = "arena-3");
    assert_listed(&server, "arena:1/3 arena-3:1/3");
    guest_leave(friend);
    AWAIT(strcmp(listed(&server), "arena:1/3") == 0);
    serve_stop(&server);
}

Test(finding, a_copy_that_a_reload_no_longer_allows_plays_on_but_gets_no_newcomers) {
    served server = SERVE(EMPTY_WORLD, "--config", config("{" ARENA "}"));
    JOIN(&server, .room = "arena-3");
    config("{'rooms': {'arena': {'copies': 2, 'ship': {'capacity': 3}}}}");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "changed"), 0);
    cr_assert_str_eq(JOIN(&server, .any = true)->state->room, "arena");
    assert_listed(&server, "arena:1/3");

    const char *path = config("{'rooms': {'arena': {'ship': {'capacity': 3}}}}");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "changed"), 0);
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--config", path, "--data", server.data);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'config', 'room': 'arena-3'}"), "config.ship.capacity"), 3);
    serve_stop(&server);
}

Test(finding, a_ticket_for_a_room_is_good_for_its_copies_but_not_the_other_way_round) {
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server = SERVE(EMPTY_WORLD, "--config", config("{'server': {'join_access': 'ticket'}, " ARENA "}"));
    wire_hello hello = {.any = true};
    for (int i = 0; i < 4; i++) {
        snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket(text_of("u%d", i), "Arena", "player"));
        guest *player = guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME);
        cr_assert_str_eq(player->state->room, i < 3 ? "arena" : "arena-2");
    }
    snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket("bo", "arena-3", "player"));
    cr_assert_str_eq(guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME)->state->room, "arena-3");
    snprintf(hello.room, sizeof hello.room, "%s", "arena");
    guest_expect_dismissal(guest_greet(guest_connect(&server), &hello), "denied", "another room");
    serve_stop(&server);
}

Test(finding, a_private_room_plays_the_game_that_it_is_named_after) {
    served server = SERVE(EMPTY_WORLD, "--config", config("{'server': {'rooms_on_join': 1}, " ARENA "}"));
    JOIN(&server, .room = "arena--x7k2");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'config', 'room': 'arena--x7k2'}"), "config.ship.capacity"), 3);
    assert_listed(&server, "arena:0/3");
    serve_stop(&server);
}

#define GAMES "{'server': {'rooms_on_join': 8}, 'rooms': {'main': {}, 'teams': {'copies': 2}}}"

Test(finding, friends_meet_whatever_the_case_of_the_name) {
    served server = SERVE(EMPTY_WORLD, "--config", config(GAMES));
    cr_assert_str_eq(JOIN(&server, .room = "Teams")->state->room, "teams");
    cr_assert_str_eq(JOIN(&server, .room = "TEAMS-2")->state->room, "teams-2");
    cr_assert_str_eq(JOIN(&server, .room = "Teams--X7k2")->state->room, "teams--X7k2");
    cr_assert_str_eq(JOIN(&server, .room = "teams--x7K2")->state->room, "teams--X7k2");
    cr_assert_str_eq(JOIN(&server, .room = "Friday")->state->room, "Friday");
    cr_assert_str_eq(JOIN(&server, .room = "friday", .spectate = true)->state->room, "Friday");
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'FRIDAY'}"), "already a room 'Friday'");
    serve_stop(&server);

    server = SERVE(EMPTY_WORLD, "--config", config("{'rooms': {'duel': {}, 'Duel': {}}}"));
    cr_assert_str_eq(JOIN(&server, .room = "Duel")->state->room, "Duel");
    cr_assert_str_eq(JOIN(&server, .room = "duel")->state->room, "duel");
    serve_stop(&server);
}

Test(finding, a_slip_in_the_name_of_a_game_opens_no_room) {
    served server = SERVE(EMPTY_WORLD, "--config", config(GAMES));
    const char *slips[] = {"taems", "team", "Teamss", "teams2", "teams-3", "teams-x7k2", "teams_2", "tems--x7k2"};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        wire_hello hello = {0};
        snprintf(hello.room, sizeof hello.room, "%s", slips[i]);
        guest_expect_dismissal(guest_greet(guest_connect(&server), &hello), "no_room", "did you mean 'teams'?");
    }
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms"), 2);
    JOIN(&server, .room = "teamwork");
    serve_stop(&server);
}

Test(finding, a_typed_name_opens_no_room_unless_a_ticket_gives_it) {
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server = SERVE(EMPTY_WORLD, "--config", config(GAMES), "--set", "server.join_access=anyone");
    JOIN(&server, .room = "teams--x7k2");
    guest_expect_dismissal(GREET(&server, .room = "teams--x7k3", .existing = true), "no_room", "no room 'teams--x7k3'");
    guest_expect_dismissal(GREET(&server, .room = "capture", .any = true, .existing = true), "no_room",
                           "no room 'capture'");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms"), 3);
    JOIN(&server, .room = "teams--x7k2", .existing = true);
    wire_hello hello = {.existing = true};
    snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket("ada", "match-17", "player"));
    cr_assert_str_eq(guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME)->state->room, "match-17");
    serve_stop(&server);
}

Test(finding, no_hello_opens_a_room_that_the_operator_has_closed) {
    served server = SERVE(EMPTY_WORLD, "--config", config(GAMES));
    JOIN(&server, .room = "rude");
    ADMIN(&server, "{'cmd': 'close', 'name': 'rude'}");
    ADMIN(&server, "{'cmd': 'close', 'name': 'teams'}");
    guest_expect_dismissal(GREET(&server, .room = "Rude"), "no_room", "is closed");
    guest_expect_dismissal(GREET(&server, .room = "teams"), "no_room", "is closed");
    guest_expect_dismissal(GREET(&server, .room = "Teams", .any = true), "no_room", "is closed");
    guest_expect_dismissal(GREET(&server, .room = "teams-2"), "no_room", "is closed");
    ADMIN(&server, "{'cmd': 'reload'}");
    JOIN(&server, .room = "teams");
    JOIN(&server, .room = "teams-2");
    ADMIN(&server, "{'cmd': 'create', 'name': 'rude'}");
    JOIN(&server, .room = "rude");
    serve_stop_and_verify(&server);
}

Test(finding, leaving_frees_the_ship_at_once_and_ends_its_token) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.capacity=1", "--set", "server.grace_s=3600");
    guest *first = JOIN(&server, .name = "ada");
    guest_send_input(first, 1, (orr_input){.fire = true});
    wire_hello again = {0};
    snprintf(again.token, sizeof again.token, "%s", first->state->token);
    guest_leave(first);
    assert_listed(&server, "main:0/1");
    JOIN(&server, .name = "bo");
    guest_expect_dismissal(guest_greet(guest_connect(&server), &again), "room_full", "full");
    guest_leave(JOIN(&server, .spectate = true));
    serve_stop_and_verify(&server);
}

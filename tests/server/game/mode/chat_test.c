#include <stdlib.h>

#include "tests/server/game/mode/person.h"
#include "tests/support/tickets.h"

TestSuite(chat, .timeout = TIMEOUT_S);

Test(chat, a_line_reaches_only_those_whom_it_is_for) {
    served server = SERVE(EMPTY_WORLD, "--set", "world.blips=all");
    person *ann = ARRIVE(&server, .name = "Ann"), *bo = ARRIVE(&server, .name = "Bo"),
           *cy = ARRIVE(&server, .name = "Cy");
    person *fan = ARRIVE(&server, .spectate = true);
    cr_assert(ann->view->chat == ORRC_CHAT_ALL && fan->view->chat == ORRC_CHAT_OFF && fan->view->follow == 1);
    person_say(cy, "anybody?", true);
    person_await_words(cy, "no team");
    person_say(fan, "behind you", false);
    person_await_words(fan, "only players");
    for (int ship = 1; ship <= 3; ship++)
        ADMIN(&server, "{'cmd': 'set_ship', 'ship': %d, 'team': %d}", ship, ship < 3 ? 1 : 2);
    person_say(bo, "go left", true);
    person_await_words(ann, "go left");
    ADMIN(&server, "{'cmd': 'say', 'ship': 1, 'text': 'psst'}");
    cr_assert_eq(CTL(&server, "say", "back in five").code, 0);
    person *all[] = {ann, bo, cy, fan};
    for (size_t i = 0; i < COUNT_OF(all); i++) person_await_words(all[i], "five");
    cr_assert_str_eq(ann->heard, "[team]Bo: go left|[whisper]: psst|: back in five|");
    cr_assert_str_eq(bo->heard, "[team]Bo: go left|: back in five|");
    cr_assert_str_eq(cy->heard, "! you are on no team|: back in five|");
    cr_assert_str_eq(fan->heard, "! only players can chat|: back in five|");
    serve_stop_and_verify(&server);
}

Test(chat, a_line_stays_text_and_is_limited) {
    served server = SERVE(EMPTY_WORLD);
    person *ann = ARRIVE(&server, .name = "Ann");
    person_say(ann, " \n\xe2\x80\x8b", false);
    person_say(ann,
               "a\x1b[2J\nb\xe2\x80\xae"
               "c שלום 你好 👩‍🚀 ",
               false);
    person_await_words(ann, "Ann");
    cr_assert_str_eq(ann->heard, "Ann: a [2J bc שלום 你好 👩‍🚀|");
    cr_assert_not(orrc_say(ann->client, text_of("%0241d", 0), false) || orrc_say(ann->client, "\xff", false));
    buffer frame = {0};
    wire_write_speech(&frame, text_of("%0241d", 0), false);
    guest_send_frames(ann->line, &frame);
    person_await_words(ann, "too long");
    for (int i = 0; i < 20; i++) person_say(ann, text_of("%0240d", i), false);
    person_await_words(ann, "too fast");
    ADMIN(&server, "{'cmd': 'say', 'text': 'hush'}");
    person_await_words(ann, "hush");
    cr_assert(strstr(ann->heard, text_of("%0240d|", 3)) && !strstr(ann->heard, "019|"));
    ADMIN(&server, "{'cmd': 'set', 'key': 'game.chat', 'value': 'off'}");
    person_say(ann, "hello?", false);
    person_await_words(ann, "no chat");
    serve_stop_and_verify(&server);
}

Test(chat, a_mode_decides_what_is_passed_on_and_the_log_replays_it) {
    const char *mode = mode_file_with(
        "game.lua", "function on.say(event)\n"
                    "  if event.text ~= 'secret' then cmd.say{from = event.ship, text = event.text:upper()} end\n"
                    "end\n");
    served server = SERVE("--mode", mode);
    person *ann = ARRIVE(&server, .name = "Ann");
    person_say(ann, "secret", false);
    person_say(ann, "hi", false);
    person_await_words(ann, "HI");
    cr_assert_str_eq(ann->heard, "Ann: HI|");
    serve_stop_and_verify(&server);
    assert_exits(RUN(ORRERY, "replay", server.data, "--mode", mode), 0);
}

Test(chat, a_player_mutes_a_ship_and_an_operator_mutes_across_a_restart) {
    served server = SERVE(EMPTY_WORLD);
    person *ann = ARRIVE(&server, .name = "Ann"), *bo = ARRIVE(&server, .name = "Bo");
    orrc_mute(ann->client, 2, true);
    person_say(bo, "one", false);
    person_await_words(bo, "one");
    person_say(ann, "quiet", false);
    person_await_words(ann, "quiet");
    orrc_mute(ann->client, 2, false);
    person_say(bo, "two", false);
    person_await_words(ann, "two");
    cr_assert_str_eq(ann->heard, "Ann: quiet|Bo: two|");

    cr_assert_eq(CTL(&server, "mute", "address=127.0.0.1", "reason=spam").code, 0);
    person_say(bo, "three", false);
    person_await_words(bo, "! you are muted: spam");
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    bo = ARRIVE(&server, .name = "Bo");
    person_say(bo, "four", false);
    person_await_words(bo, "muted");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'mutes'}"), "mutes"), 1);
    ADMIN(&server, "{'cmd': 'unmute', 'address': '127.0.0.1'}");
    person_say(bo, "five", false);
    person_await_words(bo, "Bo: five");
    serve_stop_and_verify(&server);
}

Test(chat, a_mute_follows_a_user_and_spares_the_rest) {
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server = SERVE(EMPTY_WORLD);
    ADMIN(&server, "{'cmd': 'mute', 'user': 'bo', 'seconds': 600}");
    person *ann = ARRIVE(&server, .ticket = good_ticket("ann", "main", "player"));
    person *bo = ARRIVE(&server, .ticket = good_ticket("bo", "main", "player"));
    person_say(bo, "one", false);
    person_await_words(bo, "muted until");
    person_say(ann, "two", false);
    person_await_words(ann, "two");
    cr_assert_null(strstr(ann->heard, "one"));
    serve_stop(&server);
}

static person *rejoin(const served *server, person *self) {
    orrc_status was = orrc_read_status(self->client);
    ADMIN(server, "{'cmd': 'kick', 'ship': %d}", (int)self->view->own);
    return ARRIVE(server, .name = "Someone else", .guest = was.guest);
}

Test(chat, a_players_mute_outlasts_the_ship) {
    served server = SERVE(EMPTY_WORLD);
    person *ann = ARRIVE(&server, .name = "Ann"), *bo = ARRIVE(&server, .name = "Bo");
    person_say(bo, "one", false);
    person_await_words(ann, "one");
    orrc_mute(ann->client, 2, true);
    bo = rejoin(&server, bo);
    person_say(bo, "two", false);
    person_await_words(bo, "two");
    person_say(ARRIVE(&server, .name = "Cy"), "three", false);
    person_await_words(ann, "three");
    orrc_mute(ann->client, 2, false);
    person_say(bo, "four", false);
    person_await_words(ann, "four");
    cr_assert_str_eq(ann->heard, "Bo: one|Cy: three|Someone else: four|");
    serve_stop(&server);
}

Test(chat, rejoining_gains_no_lines) {
    served server = SERVE(EMPTY_WORLD);
    person *bo = ARRIVE(&server, .name = "Bo");
    double began_s = clock_now_s();
    int passed = 0;
    for (int visit = 0; visit < 3; visit++, bo = rejoin(&server, bo)) {
        for (int i = 0; i < 20; i++) person_say(bo, "#", false);
        person_await_words(bo, "too fast");
        ADMIN(&server, "{'cmd': 'say', 'text': 'hush'}");
        person_await_words(bo, "hush");
        for (const char *at = bo->heard; *at; at++) passed += *at == '#';
    }
    cr_assert(passed >= 5 && passed <= 6 + (clock_now_s() - began_s) / 2, "%d", passed);
    serve_stop(&server);
}

Test(chat, an_operator_mutes_one_guest_of_an_address) {
    served server = SERVE(EMPTY_WORLD);
    person *bo = ARRIVE(&server, .name = "Bo");
    const char *who = text_of("guest=%s", text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.guest"));
    assert_contains(CTL(&server, "mute", "guest=Bo").err, "not a guest's id");
    cr_assert_eq(CTL(&server, "mute", who).code, 0);
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    bo = rejoin(&server, bo);
    person *ann = ARRIVE(&server, .name = "Ann");
    person_say(bo, "one", false);
    person_await_words(bo, "you are muted");
    person_say(ann, "two", false);
    person_await_words(bo, "Ann: two");
    cr_assert_eq(CTL(&server, "unmute", who).code, 0);
    person_say(bo, "three", false);
    person_await_words(ann, "three");
    serve_stop(&server);
}

#include "tests/client/view/seat.h"

TestSuite(hud, .fini = seat_close);

static void type(Uint32 kind, const char *text) {
    SDL_Event event = {.type = kind};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text); /* An edit has its text in the same place. */
    cr_assert_eq(SDL_PushEvent(&event), 1);
}

static void say(SDL_Scancode opener, const char *text) {
    tap(opener);
    PLAY_UNTIL(seat.chat.open);
    type(SDL_TEXTINPUT, text);
    tap(SDL_SCANCODE_RETURN);
    PLAY_UNTIL(!seat.chat.open);
}

static bool last_line_is(const char *text) {
    return strcmp(seat.chat.lines[(seat.chat.line_total - 1) % CHAT_LINES_MAX].text, text) == 0;
}

Test(hud, typing_flies_nothing_and_an_input_method_keeps_its_keys) {
    served server = SERVE(EMPTY_WORLD, "--set", "game.chat=all");
    seat_join(&server, (wire_hello){.name = "Ada"});
    PLAY_UNTIL(chat_may_address(seat.view, false));
    press(SDL_SCANCODE_D);
    PLAY_UNTIL(ship_number(&server, "move_x") > 0);
    tap(SDL_SCANCODE_RETURN);
    press(SDL_SCANCODE_A);
    PLAY_UNTIL(ship_number(&server, "move_x") == 0);

    type(SDL_TEXTEDITING, "にほ");
    tap(SDL_SCANCODE_RETURN);
    seat_update();
    type(SDL_TEXTINPUT, "日本 %s שלום 😀é");
    tap(SDL_SCANCODE_BACKSPACE);
    viewer_draw(&seat);
    tap(SDL_SCANCODE_RETURN);
    PLAY_UNTIL(last_line_is("Ada: 日本 %s שלום 😀"));
    viewer_draw(&seat);
    serve_stop(&server);
}

Test(hud, a_player_speaks_to_their_team_and_mutes_another) {
    served server = SERVE(EMPTY_WORLD, "--set", "game.chat=all");
    seat_join(&server, (wire_hello){.name = "Ada"});
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 1, 'team': 1}");
    ADMIN(&server, "{'cmd': 'join', 'ship': 2, 'name': 'Bo'}");
    PLAY_UNTIL(chat_may_address(seat.view, true) && SEEN->player_count == 2);
    say(SDL_SCANCODE_T, "left");
    PLAY_UNTIL(last_line_is("(Team) Ada: left"));
    say(SDL_SCANCODE_RETURN, "/mute bo");
    cr_assert(last_line_is("You muted bo") && orrc_is_muted(link_client(seat.link), 2));
    say(SDL_SCANCODE_RETURN, "/unmute Bo");
    cr_assert_not(orrc_is_muted(link_client(seat.link), 2));
    serve_stop(&server);
}

Test(hud, the_game_has_its_own_words_and_says_whom_the_dead_watch) {
    served server = SERVE(EMPTY_WORLD, "--set", "game.death_message=Out", "--set", "game.defeat_message=Alas", "--set",
                          "ship.auto_respawn=false", "--set", "world.intermission_s=900");
    seat_join(&server, (wire_hello){.name = "Ada"});
    ADMIN(&server, "{'cmd': 'join', 'ship': 2, 'name': 'Bo'}");
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 1, 'hp': 0}");
    ADMIN(&server, "{'cmd': 'set_camera', 'ship': 1, 'follow': 2}");
    PLAY_UNTIL(seat_says("Out") && SEEN->follow == 2 && SEEN->ship);
    banner said = viewer_banner(&seat);
    cr_assert_str_eq(said.detail, "Watching Bo");
    viewer_draw(&seat);
    ADMIN(&server, "{'cmd': 'end_round', 'defeat': true}");
    PLAY_UNTIL(seat_says("Alas"));
    serve_stop(&server);
}

Test(hud, a_click_on_cards_that_have_just_come_fires_and_takes_none) {
    served server = SERVE(EMPTY_WORLD);
    seat_join(&server, (wire_hello){.name = "Ada"});
    ADMIN(&server, "{'cmd': 'ask', 'ship': 1, 'key': 'k', 'choices': ['a', 'b']}");
    PLAY_UNTIL(SEEN->choice_count == 2);
    orr_box card = hud_card(seat.size, SEEN, 1);
    double now_s = seat.clock_s;
    for (int i = 0; i < 5; i++) { /* For longer than they take to arm. */
        click((orr_point){card.min_x + 5, card.min_y + 5});
        viewer_update(&seat, now_s += 0.2);
    }
    cr_assert_not(seat.overlays.cards.answered);
    click((orr_point){card.min_x + 5, card.min_y + 5});
    viewer_update(&seat, now_s + 1);
    cr_assert(seat.overlays.cards.answered || SEEN->choice_count == 0);
    serve_stop(&server);
}

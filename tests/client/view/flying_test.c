#include "host/clock.h"
#include "tests/client/view/seat.h"

TestSuite(flying, .timeout = TIMEOUT_S, .fini = seat_close);

static served take_off(void) {
    served server = SERVE(EMPTY_WORLD);
    seat_join(&server, (wire_hello){.name = "Ada"});
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 3000, 'y': 2000}");
    PLAY_UNTIL(seat.drawn->camera.x == 3000);
    return server;
}

static bool sees_a_bullet(void) {
    for (size_t i = 0; i < SEEN->entity_count; i++)
        if (SEEN->entities[i].kind == ORRC_BULLET) return true;
    return false;
}

static bool is_thrusting(void) {
    return SEEN->ship && SEEN->ship->thrusting;
}

static bool heads(const served *server, double angle) {
    return fabs(wire_shortest(ship_number(server, "heading"), angle, TAU)) < 0.02;
}

Test(flying, a_key_moves_the_ship_on_the_server_until_it_is_released) {
    served server = take_off();
    press(SDL_SCANCODE_D);
    PLAY_UNTIL(ship_number(&server, "x") > 3050);
    cr_assert_eq(ship_number(&server, "y"), 2000);
    release(SDL_SCANCODE_D);
    press(SDL_SCANCODE_UP);
    PLAY_UNTIL(ship_number(&server, "y") < 1950 && heads(&server, -TAU / 4) && is_thrusting());
    release(SDL_SCANCODE_UP);
    PLAY_UNTIL(!is_thrusting());
    serve_stop_and_verify(&server);
}

Test(flying, losing_the_keyboard_lets_go_of_the_keys) {
    served server = take_off();
    press(SDL_SCANCODE_A);
    PLAY_UNTIL(is_thrusting());
    SDL_PushEvent(&(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    PLAY_UNTIL(!is_thrusting());
    serve_stop(&server);
}

Test(flying, the_mouse_aims_in_a_resized_window_and_the_briefest_click_fires) {
    served server = take_off();
    SDL_SetWindowSize(seat.window, 400, 600);
    PLAY_UNTIL(seat.size.x == 400 && seat.size.y == 600);
    move_mouse((orr_point){100, 400});
    PLAY_UNTIL(heads(&server, TAU * 3 / 8));
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.bullet_speed', 'value': 10}");
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.bullet_life_s', 'value': 30}");
    cr_assert_not(sees_a_bullet());
    click((orr_point){100, 400});
    PLAY_UNTIL(sees_a_bullet());
    serve_stop(&server);
}

static size_t count_shards(void) {
    size_t count = 0;
    for (size_t i = 0; i < seat.drawn->world.shape_count; i++)
        count += (seat.drawn->world.shapes[i].fill & 0xffffff) == 0xf3ecff;
    return count;
}

Test(flying, c_compresses_and_each_orb_in_view_flies_up_as_a_shard) {
    served server = SERVE("--set", "terrain.pieces=0", "--set", "asteroids.count=0");
    seat_join(&server, (wire_hello){0});
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 3000, 'y': 2000}");
    for (int i = 0; i < 3; i++)
        ADMIN(&server, "{'cmd': 'spawn_orb', 'x': %d, 'y': 2300, 'amount': 30}", 2700 + 300 * i);
    int64_t spawned = serve_tick(&server);
    PLAY_UNTIL(SEEN->newest_tick > spawned);
    tap(SDL_SCANCODE_C);
    PLAY_UNTIL(count_shards() == 3);
    assert_contains(seat.feed.notices[seat.feed.notice_total - 1].text, "compressed 90 XP");
    serve_stop(&server);
}

Test(flying, a_gamepad_plugged_in_later_flies_aims_and_fires_until_it_is_unplugged) {
    served server = take_off();
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                           SDL_CONTROLLER_BUTTON_MAX, 0);
    cr_assert_geq(device, 0, "%s", SDL_GetError());
    SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(device);
    PLAY_UNTIL(SDL_GameControllerFromInstanceID(id) != NULL);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(id);
    seat_update();

    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, SDL_JOYSTICK_AXIS_MIN);
    PLAY_UNTIL(ship_number(&server, "y") > 2050 && heads(&server, TAU / 2));
    cr_assert_not(sees_a_bullet());
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    PLAY_UNTIL(sees_a_bullet() && is_thrusting());
    SDL_JoystickDetachVirtual(device);
    PLAY_UNTIL(!is_thrusting());
    serve_stop(&server);
}

Test(flying, a_death_a_won_round_and_a_pause_are_said_in_words) {
    served server = SERVE(EMPTY_WORLD, "--set", "ring.count=1", "--set", "ring.talents=0", "--set",
                          "ship.respawn_s=100", "--set", "world.intermission_s=100");
    seat_join(&server, (wire_hello){.name = "Ada"});
    cr_assert(seat_says(""));
    ADMIN(&server, "{'cmd': 'pause'}");
    PLAY_UNTIL(seat_says("Paused"));
    ADMIN(&server, "{'cmd': 'resume'}");
    ADMIN(&server, "{'cmd': 'hurt', 'ship': 1, 'amount': 1000}");
    PLAY_UNTIL(seat_says("You died"));
    viewer_draw(&seat);
    int roid = (int)number_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.ring.roids.0.id");
    ADMIN(&server, "{'cmd': 'remove', 'kind': 'roid', 'id': %d}", roid);
    PLAY_UNTIL(seat_says("Victory"));
    banner said = viewer_banner(&seat);
    assert_contains(said.detail, "Ada comes first");
    viewer_draw(&seat);
    serve_stop(&server);
}

Test(flying, it_says_that_it_is_reconnecting_and_gets_its_ship_back_after_a_restart) {
    served server = take_off();
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 1, 'amount': 33}");
    serve_stop(&server);
    PLAY_UNTIL(seat_says("Reconnecting…"));
    viewer_draw(&seat);
    served again = SERVE(EMPTY_WORLD, "--data", server.data, "--listen", server.listen);
    PLAY_UNTIL(seat_says("") && seat.view);
    cr_assert_eq(SEEN->xp, 33);
    press(SDL_SCANCODE_S);
    PLAY_UNTIL(ship_number(&again, "y") > 2050);
    serve_stop(&again);
}

Test(flying, a_refusal_gives_its_reason_and_enter_tries_again) {
    served server = SERVE(EMPTY_WORLD);
    seat_open(server.listen, (wire_hello){.room = "annex"});
    cr_assert(seat_says("Connecting…"));
    viewer_draw(&seat);
    PLAY_UNTIL(seat_says("Refused"));
    banner said = viewer_banner(&seat);
    assert_contains(said.detail, "room");
    ADMIN(&server, "{'cmd': 'create', 'name': 'annex'}");
    tap(SDL_SCANCODE_RETURN);
    PLAY_UNTIL(seat.view);
    ADMIN(&server, "{'cmd': 'kick', 'room': 'annex', 'ship': 1, 'reason': 'Closing time'}");
    PLAY_UNTIL(seat_says("You were removed from the room"));
    said = viewer_banner(&seat);
    assert_contains(said.detail, "Closing time");
    serve_stop(&server);
}

Test(flying, escape_closes_the_help_first_and_then_the_window) {
    served server = take_off();
    tap(SDL_SCANCODE_H);
    tap(SDL_SCANCODE_ESCAPE);
    cr_assert(viewer_update(&seat, clock_now_s()));
    tap(SDL_SCANCODE_ESCAPE);
    cr_assert_not(viewer_update(&seat, clock_now_s()));
    serve_stop(&server);
}

Test(flying, it_says_so_when_its_ship_did_not_wait) {
    served server = SERVE(EMPTY_WORLD);
    seat_join(&server, (wire_hello){.token = "of a ship that has gone"});
    cr_assert(seat_says("Starting again"));
    serve_stop(&server);
}

static void ask(const served *server, const char *key) {
    ADMIN(server, "{'cmd': 'ask', 'ship': 1, 'key': '%s', 'text': '%s', 'choices': ['a', 'b', 'c']}", key, key);
    PLAY_UNTIL(SEEN->choice_count == 3 && strcmp(SEEN->question, key) == 0);
    PLAY_UNTIL(seat.clock_s >= seat.overlays.cards.armed_s);
    viewer_draw(&seat);
}

static bool logged(const served *server, const char *text) {
    return strstr(RUN(ORRERY, "log", "export", serve_log(server, "main")).out, text) != NULL;
}

Test(flying, keys_clicks_and_a_gamepad_answer_questions_and_tap_action_buttons_in_flight) {
    served server = take_off();
    press(SDL_SCANCODE_D);
    ask(&server, "key");
    tap(SDL_SCANCODE_E);
    tap(SDL_SCANCODE_C);
    tap(SDL_SCANCODE_2);
    PLAY_UNTIL(SEEN->choice_count == 0);
    ask(&server, "click");
    orr_box card = hud_card(seat.size, SEEN, 2);
    click((orr_point){card.min_x + 5, card.min_y + 5});
    PLAY_UNTIL(SEEN->choice_count == 0);
    ask(&server, "pad");
    push_button(SDL_CONTROLLER_BUTTON_B);
    push_button(SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    push_button(SDL_CONTROLLER_BUTTON_DPAD_UP);
    PLAY_UNTIL(SEEN->choice_count == 0 && is_thrusting());
    release(SDL_SCANCODE_D);
    PLAY_UNTIL(!is_thrusting());
    serve_stop_and_verify(&server);
    cr_assert(logged(&server, "\"key\":\"key\",\"choice\":2") && logged(&server, "\"key\":\"click\",\"choice\":3"));
    cr_assert(logged(&server, "\"key\":\"pad\",\"choice\":3") && !logged(&server, "\"fire\":true"));
    cr_assert(logged(&server, "\"action1\":true") && logged(&server, "\"action2\":true"));
    cr_assert_not(logged(&server, "\"compress\":true"), "there is no ring");
}

Test(flying, a_game_says_who_won_and_that_nobody_comes_back_unaided) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.auto_respawn=false", "--set", "world.intermission_s=100");
    seat_join(&server, (wire_hello){.name = "Ada"});
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 1, 'hp': 0}");
    PLAY_UNTIL(seat_says("You died"));
    banner said = viewer_banner(&seat);
    cr_assert_str_eq(said.hint, "Waiting to be brought back");
    ADMIN(&server, "{'cmd': 'end_round', 'team': 2, 'text': '100%% held'}");
    PLAY_UNTIL(seat_says("Defeat"));
    said = viewer_banner(&seat);
    cr_assert_str_eq(said.detail, "100% held");
    serve_stop(&server);
}

Test(flying, a_tie_is_called_a_draw) {
    served server =
        SERVE(EMPTY_WORLD, "--paused", "--set", "world.time_limit_s=1", "--set", "world.intermission_s=100");
    seat_join(&server, (wire_hello){.name = "Ada"});
    ADMIN(&server, "{'cmd': 'join', 'ship': 2}");
    ADMIN(&server, "{'cmd': 'resume'}");
    PLAY_UNTIL(seat_says("Draw"));
    serve_stop(&server);
}

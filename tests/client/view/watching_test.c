#include "tests/client/view/seat.h"

TestSuite(watching, .timeout = TIMEOUT_S, .fini = seat_close);

static served watch_three_ships(void) {
    served server = SERVE(EMPTY_WORLD);
    for (int ship = 1; ship <= 3; ship++) {
        ADMIN(&server, "{'cmd': 'join', 'ship': %d}", ship);
        ADMIN(&server, "{'cmd': 'place_ship', 'ship': %d, 'x': %d, 'y': 2000}", ship, 3000 + 200 * ship);
    }
    seat_join(&server, (wire_hello){.spectate = true});
    PLAY_UNTIL(SEEN->follow == 1 && SEEN->player_count == 3);
    return server;
}

Test(watching, keys_and_clicks_follow_any_player) {
    served server = watch_three_ships();
    tap(SDL_SCANCODE_E);
    PLAY_UNTIL(SEEN->follow == 2 && seat.drawn->camera.x == 3400);
    tap(SDL_SCANCODE_Q);
    tap(SDL_SCANCODE_Q);
    PLAY_UNTIL(SEEN->follow == 3 && seat.drawn->camera.x == 3600);
    click(pixel_of(3200, 2000));
    PLAY_UNTIL(SEEN->follow == 1);
    serve_stop(&server);
}

Test(watching, the_camera_roams_by_keys_or_the_map_and_returns_to_its_ship) {
    served server = watch_three_ships();
    tap(SDL_SCANCODE_E);
    PLAY_UNTIL(SEEN->follow == 2);
    press(SDL_SCANCODE_W);
    PLAY_UNTIL(SEEN->follow == 0 && SEEN->centre_y < 1900);
    release(SDL_SCANCODE_W);

    orr_box map = hud_minimap(seat.size, seat.drawn);
    click((orr_point){lerp(map.min_x, map.max_x, 0.25), lerp(map.min_y, map.max_y, 0.75)});
    PLAY_UNTIL(fabs(SEEN->centre_x - SEEN->world_width * 0.25) < 60);
    cr_assert_float_eq(seat.drawn->camera.y, SEEN->world_height * 0.75, 60);
    tap(SDL_SCANCODE_F);
    PLAY_UNTIL(SEEN->follow == 2 && seat.drawn->camera.y == 2000);
    serve_stop(&server);
}

static void rest_at(const served *server, int64_t tick) {
    PLAY_UNTIL(seat.view && SEEN->playback.paused && SEEN->playhead_tick == (double)tick);
    cr_assert_eq(serve_tick(server), tick);
}

Test(watching, keys_and_the_timeline_drive_a_served_replay) {
    const char *log = temp_path("match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--bots", "2", "--ticks", "3000", "--record", log).code, 0);
    served server = SERVE("--replay", log);
    seat_join(&server, (wire_hello){0});
    PLAY_UNTIL(SEEN->playback.replay && !SEEN->playback.paused && SEEN->playhead_tick > 5);

    tap(SDL_SCANCODE_SPACE);
    tap(SDL_SCANCODE_HOME);
    rest_at(&server, 0);
    for (int i = 0; i < 3; i++) tap(SDL_SCANCODE_RIGHTBRACKET);
    rest_at(&server, 900);
    for (int i = 0; i < 2; i++) tap(SDL_SCANCODE_LEFTBRACKET);
    rest_at(&server, 300);
    tap(SDL_SCANCODE_PERIOD);
    rest_at(&server, 301);
    tap(SDL_SCANCODE_LEFTBRACKET);
    rest_at(&server, 1);
    orr_box track = hud_timeline(seat.size);
    click((orr_point){SEAT_WIDTH / 2.0, (track.min_y + track.max_y) / 2});
    rest_at(&server, 1500);
    tap(SDL_SCANCODE_COMMA);
    rest_at(&server, 1499);
    viewer_draw(&seat);

    for (int i = 0; i < 2; i++) tap(SDL_SCANCODE_EQUALS);
    PLAY_UNTIL(SEEN->playback.speed == 4);
    tap(SDL_SCANCODE_END);
    rest_at(&server, 3000);
    tap(SDL_SCANCODE_SPACE);
    PLAY_UNTIL(!SEEN->playback.paused && SEEN->playhead_tick > 5 && SEEN->newest_tick < 3000);
    serve_stop(&server);
}

/* What really reaches the pixels. The room is paused, so that nothing depends on how fast the machine draws. */
#include "tests/client/view/seat.h"

#define ORANGE 0xff7a1a

TestSuite(pictures, .timeout = TIMEOUT_S, .fini = seat_close);

static served pose(const char *name) {
    served server = SERVE(EMPTY_WORLD);
    wire_hello hello = {0};
    snprintf(hello.name, sizeof hello.name, "%s", name);
    seat_join(&server, hello);
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 3000, 'y': 2000}");
    step_and_settle(&server, 200);
    return server;
}

static orr_point from_ship(double x, double y) {
    return pixel_of(3000 + x, 2000 + y);
}

static void define_red_dots(const served *server) {
    const char *fields[][2] = {{"color", "[255, 0, 0]"}, {"speed_min", "0"},  {"speed_max", "0"}, {"size_max", "10"},
                               {"size_min", "10"},       {"life_max_s", "2"}, {"life_min_s", "2"}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        ADMIN(server, "{'cmd': 'set', 'key': 'emitters.dots.%s', 'value': %s}", fields[i][0], fields[i][1]);
    }
}

Test(pictures, a_burst_far_from_the_plane_lands_where_perspective_puts_it_and_returns_to_the_pool) {
    served server = pose("Ada");
    define_red_dots(&server);
    ADMIN(&server, "{'cmd': 'emit', 'emitter': 'dots', 'x': 3200, 'y': 2050, 'z': 600}");
    ADMIN(&server, "{'cmd': 'emit', 'emitter': 'dots', 'x': 2170, 'y': 2100, 'z': -1200}");
    step_and_settle(&server, 2);
    cr_assert_eq(seat.drawn->particles, 16);
    cr_assert_gt(count_pixels(from_ship(400, 100), 6, 0xff0000), 80);
    cr_assert_eq(count_pixels(from_ship(200, 50), 6, 0xff0000), 0);
    cr_assert_gt(count_pixels(from_ship(-415, 50), 3, 0xff0000), 4, "in the plane it would be outside the window");
    step_and_settle(&server, 120);
    cr_assert_eq(seat.drawn->particles, 0);
    serve_stop(&server);
}

Test(pictures, particles_return_to_the_pool_when_their_scene_is_destroyed) {
    served server = pose("Ada");
    define_red_dots(&server);
    ADMIN(&server, "{'cmd': 'emit', 'emitter': 'dots', 'x': 3200, 'y': 2050}");
    step_and_settle(&server, 1);
    cr_assert_eq(seat.drawn->particles, 8);
    ADMIN(&server, "{'cmd': 'kick', 'ship': 1}");
    PLAY_UNTIL(seat_says("You were removed from the room"));
    tap(SDL_SCANCODE_RETURN);
    PLAY_UNTIL(link_read(seat.link)->phase == LINK_JOINED);
    cr_assert_eq(seat.drawn->particles, 0);
    serve_stop(&server);
}

Test(pictures, orbs_are_sized_by_value_and_ringed_in_gold_until_the_first_pickup) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 2700, 'y': 2100, 'amount': 1}");
    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 3300, 'y': 2100, 'amount': 100}");
    step_and_settle(&server, 1);
    cr_assert_gt(count_pixels(from_ship(300, 100), 12, RGB_ORB), 2 * count_pixels(from_ship(-300, 100), 12, RGB_ORB));
    cr_assert_gt(count_pixels(from_ship(300, 100), 12, RGB_GOLD), 10);

    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 3000, 'y': 2000, 'amount': 7}");
    step_and_settle(&server, 2);
    cr_assert_eq(count_pixels(from_ship(300, 100), 12, RGB_GOLD), 0);
    cr_assert_not_null(memmem(seat.drawn->world.text, seat.drawn->world.text_size, "+7 XP", 5));
    serve_stop(&server);
}

Test(pictures, f3_shows_hitboxes) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'spawn_asteroid', 'x': 3300, 'y': 2150, 'radius': 50}");
    step_and_settle(&server, 1);
    cr_assert_eq(count_pixels(from_ship(300, 150), 50, RGB_HITBOX), 0);
    tap(SDL_SCANCODE_F3);
    seat_update();
    cr_assert_gt(count_pixels(from_ship(300, 150), 50, RGB_HITBOX), 50);
    serve_stop(&server);
}

Test(pictures, a_name_stays_text_in_every_panel) {
    const char *name = "<b>x</b> %s%n é😀";
    served server = pose(name);
    cr_assert_str_eq(seat.view->players[0].name, name);
    ADMIN(&server, "{'cmd': 'hurt', 'ship': 1, 'amount': 1000}");
    step_and_settle(&server, 2);
    cr_assert_str_eq(seat.feed.notices[(seat.feed.notice_total - 1) % NOTICES_MAX].text, text_of("%s died", name));
    viewer_draw(&seat);
    press(SDL_SCANCODE_TAB);
    tap(SDL_SCANCODE_H);
    seat_update();
    cr_assert(seat.overlays.scores && seat.overlays.help);
    viewer_draw(&seat);
    serve_stop(&server);
}

Test(pictures, the_last_roid_is_pointed_to_from_afar_and_marked_in_sight) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'spawn_roid', 'x': 5000, 'y': 300, 'radius': 2}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 3000, 'y': 300}");
    step_and_settle(&server, 1);
    orr_point right = {SEAT_WIDTH / 2.0 + 100, SEAT_HEIGHT / 2.0};
    PLAY_UNTIL(SEEN->ring.roids == 1);
    cr_assert_gt(count_pixels(right, 15, ORANGE), 20);
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 5200, 'y': 200}");
    step_and_settle(&server, 1);
    cr_assert_gt(count_pixels(pixel_of(5000, 300), 14, ORANGE), 20);
    serve_stop(&server);
}

Test(pictures, an_actor_has_its_types_look_flashes_when_hit_and_then_shows_its_health) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'set', 'key': 'actors.crate.color', 'value': [0, 255, 0]}");
    ADMIN(&server, "{'cmd': 'set', 'key': 'actors.crate.radius', 'value': 60}");
    ADMIN(&server, "{'cmd': 'spawn_actor', 'type': 'crate', 'x': 3400, 'y': 2100}");
    ADMIN(&server, "{'cmd': 'add_zone', 'x': 2600, 'y': 2100, 'radius': 80, 'team': 2, 'visible': true}");
    step_and_settle(&server, 2);
    orr_point crate = from_ship(400, 100), bar = from_ship(370, 17);
    cr_assert_gt(count_pixels(crate, 32, 0x00ff00), 300);
    cr_assert_gt(count_pixels(from_ship(-400, 100), 42, 0xc84858), 50);
    cr_assert_lt(count_pixels(bar, 8, RGB_TEXT), 10);
    ADMIN(&server, "{'cmd': 'set_actor', 'id': 1, 'hp': 5}");
    step_and_settle(&server, 1);
    cr_assert_gt(count_pixels(crate, 32, 0xa6ffa6), 1000);
    step_and_settle(&server, 10);
    cr_assert_lt(count_pixels(crate, 32, 0xa6ffa6), 50);
    cr_assert_gt(count_pixels(bar, 8, RGB_TEXT), 20);
    serve_stop(&server);
}

Test(pictures, a_zone_larger_than_the_world_stays_inside_the_minimap) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'add_zone', 'x': 6000, 'y': 4000, 'radius': 3300, 'team': 3, 'visible': true}");
    step_and_settle(&server, 2);
    orr_box map = hud_minimap(seat.size, seat.drawn);
    cr_assert_gt(count_pixels((orr_point){map.max_x - 5, map.max_y - 5}, 3, 0x604020), 20);
    cr_assert_eq(count_pixels((orr_point){map.max_x + 3, map.max_y + 3}, 2, 0x604020), 0);
    serve_stop(&server);
}

Test(pictures, a_ship_that_dies_out_of_view_is_not_shown_as_living) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.auto_respawn', 'value': false}");
    ADMIN(&server, "{'cmd': 'join', 'ship': 2}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 2, 'x': 500, 'y': 3500}");
    ADMIN(&server, "{'cmd': 'resume'}");
    PLAY_UNTIL(SEEN->player_count == 2 && SEEN->players[1].alive);
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 2, 'hp': 0}");
    PLAY_UNTIL(SEEN->player_count == 2 && SEEN->players[0].alive && !SEEN->players[1].alive);
    serve_stop(&server);
}

Test(pictures, a_games_text_is_drawn_as_text_and_there_is_no_compression_without_a_ring) {
    served server = pose("Ada");
    orr_point top = {SEAT_WIDTH / 2.0, 20}, dial = {27, SEAT_HEIGHT - 26};
    cr_assert_lt(count_pixels(dial, 14, RGB_COMPRESSION), 10);
    cr_assert_eq(count_pixels(top, 60, RGB_GOLD), 0);
    ADMIN(&server, "{'cmd': 'show', 'key': 'a', 'text': '%%s%%n', 'value': 3, 'max': 4}");
    ADMIN(&server, "{'cmd': 'announce', 'text': '%%s%%n'}");
    ADMIN(&server, "{'cmd': 'ask', 'ship': 1, 'key': 'a', 'text': '%%s%%n', 'choices': ['%%s%%n']}");
    ADMIN(&server, "{'cmd': 'spawn_roid', 'x': 100}");
    step_and_settle(&server, 1);
    cr_assert_gt(count_pixels(shifted(top, 0, 60), 60, RGB_GOLD), 200);
    cr_assert_gt(count_pixels(dial, 14, RGB_COMPRESSION), 20);
    serve_stop(&server);
}

Test(pictures, the_longest_choice_stays_on_its_own_card) {
    served server = pose("Ada");
    char longest[101] = {0};
    memset(longest, 'W', 100);
    ADMIN(&server, "{'cmd': 'ask', 'ship': 1, 'key': 'a', 'choices': [' ', '%s', ' ', ' ', ' ', ' ', ' ', ' ']}",
          longest);
    step_and_settle(&server, 1);
    orr_box blank = hud_card(seat.size, SEEN, 0);
    orr_point middle = {(blank.min_x + blank.max_x) / 2, (blank.min_y + blank.max_y) / 2};
    cr_assert_eq(count_pixels(middle, (int)(blank.max_x - middle.x) - 4, 0x8890a0), 0);
    serve_stop(&server);
}

Test(pictures, there_is_no_compression_gauge_when_the_button_is_off) {
    served server = pose("Ada");
    ADMIN(&server, "{'cmd': 'spawn_roid', 'x': 100}");
    ADMIN(&server, "{'cmd': 'set', 'key': 'ring.compress_button', 'value': false}");
    step_and_settle(&server, 1);
    cr_assert_lt(count_pixels((orr_point){27, SEAT_HEIGHT - 26}, 14, RGB_COMPRESSION), 10);
    serve_stop(&server);
}

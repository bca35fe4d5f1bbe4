#include "tests/client/view/seat.h"

#define ARENA (SOURCE_ROOT "/tests/client/arena.lua")
#define RGB_DASH 0x78c8ff
#define RGB_HASTE 0xffdc3c

TestSuite(buttons, .timeout = TIMEOUT_S, .fini = seat_close);

static served enter_as_gunner(void) {
    served server = SERVE("--mode", ARENA, "--set", "ship.body=gunner");
    seat_join(&server, (wire_hello){.name = "Ada"});
    PLAY_UNTIL(SEEN->button_count == 5);
    return server;
}

static bool weapon_says(const char *text) {
    char figure[BUTTON_FIGURE_SIZE] = "";
    if (SEEN->button_count > 0) button_figure(&seat.view->buttons[0], figure);
    return strcmp(figure, text) == 0;
}

/* At the end of its bar, which is the last part to fill. */
static bool looks_ready(size_t index, uint32_t rgb) {
    orr_box box = hud_button(seat.size, SEEN, index);
    return count_pixels((orr_point){box.max_x - 10, box.max_y - 7}, 2, rgb) > 5;
}

static void uses_each_action_in_turn(void (*push)(size_t action)) {
    served server = enter_as_gunner();
    ADMIN(&server, "{'cmd': 'set', 'key': 'abilities.rocket.cooldown_s', 'value': 30}");
    for (size_t action = 1; action <= 4; action++) {
        cr_assert(seat.view->buttons[action].ready);
        push(action);
        PLAY_UNTIL(seat.view->buttons[action].wait_s > 10);
    }
    serve_stop_and_verify(&server);
}

static void push_key(size_t action) {
    tap((SDL_Scancode[]){SDL_SCANCODE_E, SDL_SCANCODE_Q, SDL_SCANCODE_R, SDL_SCANCODE_F}[action - 1]);
}

static void push_pad(size_t action) {
    push_button((Uint8[]){SDL_CONTROLLER_BUTTON_X, SDL_CONTROLLER_BUTTON_B, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER,
                          SDL_CONTROLLER_BUTTON_RIGHTSTICK}[action - 1]);
}

Test(buttons, four_keys_use_four_abilities) {
    uses_each_action_in_turn(push_key);
}

Test(buttons, so_does_a_gamepad) {
    uses_each_action_in_turn(push_pad);
}

Test(buttons, the_row_shows_a_cooldown_and_the_list_an_effect) {
    served server = enter_as_gunner();
    orr_point bar = {80, 82};
    cr_assert(looks_ready(1, RGB_DASH) && looks_ready(4, RGB_HASTE));
    cr_assert_eq(count_pixels(bar, 3, RGB_HASTE), 0);
    tap(SDL_SCANCODE_F);
    PLAY_UNTIL(!seat.view->buttons[4].ready);
    cr_assert(looks_ready(1, RGB_DASH) && !looks_ready(4, RGB_HASTE));
    cr_assert_gt(count_pixels(bar, 3, RGB_HASTE), 5);

    ADMIN(&server, "{'cmd': 'ask', 'ship': 1, 'key': 'a', 'choices': ['a']}");
    PLAY_UNTIL(SEEN->choice_count == 1);
    cr_assert_lt(hud_card(seat.size, SEEN, 0).max_y, hud_button(seat.size, SEEN, 0).min_y);
    tap(SDL_SCANCODE_H);
    seat_update();
    viewer_draw(&seat); /* One label is a printf format. */
    serve_stop(&server);
}

Test(buttons, a_weapon_counts_its_magazine_and_its_pool_and_says_when_it_reloads) {
    served server = enter_as_gunner();
    cr_assert(weapon_says("0"));
    ADMIN(&server, "{'cmd': 'give_ammo', 'ship': 1, 'ammo': 'shells', 'amount': 7}");
    PLAY_UNTIL(weapon_says("2 + 5"));
    tap(SDL_SCANCODE_SPACE);
    PLAY_UNTIL(weapon_says("1 + 5"));
    press(SDL_SCANCODE_SPACE);
    PLAY_UNTIL(weapon_says("reloading"));
    serve_stop(&server);
}

Test(buttons, the_view_lists_a_bare_button_only_while_the_game_listens_to_it) {
    served server = SERVE(EMPTY_WORLD, "--mode", temp_file("game.lua", "function on.tick() end"));
    seat_join(&server, (wire_hello){0});
    cr_assert_eq(SEEN->button_count, 1);
    temp_file("game.lua", "function on.button() end");
    ADMIN(&server, "{'cmd': 'reload'}");
    PLAY_UNTIL(SEEN->button_count == 5);
    ADMIN(&server, "{'cmd': 'set', 'key': 'game.buttons', 'value': 1}");
    PLAY_UNTIL(SEEN->button_count == 2);
    cr_assert(seat.view->buttons[1].button == ORRC_ACTION_1 && !*seat.view->buttons[1].ability);
    serve_stop(&server);
}

Test(buttons, the_view_says_what_a_weapon_is_and_which_actors_walk) {
    served server = enter_as_gunner();
    cr_assert(seat.view->ship->shoots && !seat.view->ship->cuts);
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 1, 'body': 'knight'}");
    PLAY_UNTIL(seat.view->ship->cuts && !seat.view->ship->shoots);
    ADMIN(&server, "{'cmd': 'set', 'key': 'abilities.sword.damage', 'value': 0}");
    PLAY_UNTIL(!seat.view->ship->cuts); /* It is a kick. */

    ADMIN(&server, "{'cmd': 'spawn_actor', 'type': 'goblin', 'x': %f, 'y': %f}", seat.view->ship->x,
          seat.view->ship->y);
    ADMIN(&server, "{'cmd': 'spawn_actor', 'type': 'ball', 'x': %f, 'y': %f}", seat.view->ship->x,
          seat.view->ship->y + 99);
    PLAY_UNTIL(SEEN->entity_count == 3);
    for (const orrc_entity *entity = SEEN->entities; entity < SEEN->entities + 3; entity++)
        cr_assert_eq(entity->move == ORRC_WALK, strcmp(entity->name, "ball") != 0);
    serve_stop(&server);
}

Test(buttons, a_death_by_the_sword_is_not_called_a_shooting) {
    served server = SERVE("--mode", ARENA, "--set", "ship.join_shield_s=0", "--set", "ship.respawn_s=100", "--set",
                          "ship.pvp=true", "--set", "abilities.sword.damage=1000");
    seat_join(&server, (wire_hello){.name = "Ada"});
    PLAY_UNTIL(SEEN->ship);
    ADMIN(&server, "{'cmd': 'join', 'ship': 2, 'name': 'Kay'}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 2, 'x': %f, 'y': %f}", seat.view->ship->x - 50, seat.view->ship->y);
    PLAY_UNTIL(SEEN->player_count == 2);
    ADMIN(&server, "{'cmd': 'use', 'ship': 2, 'ability': 'sword', 'angle': 0}");
    PLAY_UNTIL(*seat.feed.own_death);
    cr_assert_str_eq(seat.feed.own_death, "was struck down by Kay");
    serve_stop(&server);
}

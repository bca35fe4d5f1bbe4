#include "client/view/room_picker.h"

#include "client/link/room_query.h"
#include "tests/client/view/seat.h"

static room_picker picker;

static void close_picker(void) {
    free(picker.rooms.items);
    seat_close();
}

TestSuite(room_picker, .fini = close_picker, .timeout = TIMEOUT_S);

static served open_picker(void) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.grace_s=3600", "--config",
                          temp_file("config.json", "{\"rooms\": {\"a\": {}, \"b\": {}, \"c\": {}}}"));
    seat_open(server.listen, (wire_hello){0});
    picker.viewer = &seat;
    cr_assert(room_query(&seat.options.link, &picker.rooms, &(wire_error){0}));
    cr_assert(room_picker_update(&picker));
    return server;
}

Test(room_picker, the_keys_choose_a_room_and_leaving_it_frees_the_ship) {
    served server = open_picker();
    tap(SDL_SCANCODE_UP);
    tap(SDL_SCANCODE_RETURN);
    cr_assert_not(room_picker_update(&picker));
    PLAY_UNTIL(seat.view);
    cr_assert_str_eq(SEEN->room, "c");
    link_leave(seat.link);
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'players', 'room': 'c'}"), "players") == 0);
}

Test(room_picker, a_click_chooses_the_room_under_it) {
    open_picker();
    click((orr_point){1, 1});
    cr_assert(room_picker_update(&picker));
    orr_box row = room_picker_row(&picker, 1);
    click((orr_point){(row.min_x + row.max_x) / 2, (row.min_y + row.max_y) / 2});
    cr_assert_not(room_picker_update(&picker));
    PLAY_UNTIL(seat.view);
    cr_assert_str_eq(SEEN->room, "b");
}

Test(room_picker, escape_leaves_without_joining) {
    served server = open_picker();
    tap(SDL_SCANCODE_ESCAPE);
    cr_assert_not(room_picker_update(&picker));
    cr_assert(seat.leaving);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.players"), 0);
}

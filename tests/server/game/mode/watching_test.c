/* Cameras and latecomers. */
#include "tests/server/game/mode/person.h"
#include "tests/support/web.h"

TestSuite(watching, .timeout = TIMEOUT_S);

#define SEES(who, condition) AWAIT(person_update(who) && (condition))

static void put(const served *server, int ship, int x, int y) {
    ADMIN(server, "{'cmd': 'place_ship', 'ship': %d, 'x': %d, 'y': %d}", ship, x, y);
}

Test(watching, following_a_ship_shows_what_it_sees_and_no_more) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.auto_respawn=false");
    person *ann = ARRIVE(&server, .name = "Ann"), *fan = ARRIVE(&server, .spectate = true);
    for (int i = 0; i < 3; i++) ADMIN(&server, "{'cmd': 'join'}");
    ADMIN(&server, "{'cmd': 'add_zone', 'name': 'bush', 'x': 4400, 'y': 3000, 'radius': 60, 'conceals': true}");
    put(&server, 1, 500, 500);
    put(&server, 2, 4000, 3000);
    put(&server, 3, 4400, 3000);
    put(&server, 4, 4000, 3200);
    SEES(fan, fan->view->follow == 0 && !person_sees(fan, 2));
    ADMIN(&server, "{'cmd': 'set_ship', 'ship': 1, 'hp': 0}");
    ADMIN(&server, "{'cmd': 'show', 'ship': 2, 'key': 'k', 'text': 'only for two'}");
    ADMIN(&server, "{'cmd': 'set_camera', 'ship': 1, 'follow': 2}");
    ADMIN(&server, "{'cmd': 'set_camera', 'follow': 2}");
    person *both[] = {ann, fan};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        SEES(both[i], both[i]->view->follow == 2 && person_sees(both[i], 4) && both[i]->view->centre_x == 4000);
        cr_assert(!person_sees(both[i], 3) && both[i]->view->label_count == 0);
    }
    cr_assert(fan->view->held_camera && !ann->view->held_camera);
    ADMIN(&server, "{'cmd': 'respawn', 'ship': 1, 'x': 500, 'y': 500}");
    SEES(ann, ann->view->follow == 1 && !person_sees(ann, 2));
    serve_stop_and_verify(&server);
}

Test(watching, one_screen_keeps_prediction_and_outlasts_a_restart) {
    served server = SERVE(EMPTY_WORLD);
    person *ann = ARRIVE(&server, .name = "Ann");
    put(&server, 1, 1200, 900);
    ADMIN(&server, "{'cmd': 'set_camera', 'x': 1000, 'y': 1000}");
    SEES(ann, ann->view->fixed_camera && ann->view->predicted && ann->view->own_dx == 200 && ann->view->own_dy == -100);
    cr_assert(ann->view->centre_x == 1000 && ann->view->follow == 1);
    serve_stop(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    person *fan = ARRIVE(&server, .spectate = true);
    cr_assert(fan->view->fixed_camera && fan->view->centre_y == 1000);
    ADMIN(&server, "{'cmd': 'set_camera'}");
    SEES(fan, !fan->view->fixed_camera && fan->view->follow == 1);
    serve_stop_and_verify(&server);
}

static served serve_rounds(const char *late_join) {
    served server = SERVE(EMPTY_WORLD, "--bots", "3", "--set", "ship.capacity=3", "--set",
                          text_of("world.late_join=%s", late_join));
    ADMIN(&server, "{'cmd': 'set_round', 'open': false}");
    serve_await_ticks(&server, 3);
    return server;
}

Test(watching, a_latecomer_evicts_no_bot_and_gets_a_ship_when_the_round_is_over) {
    served server = serve_rounds("watch");
    person *ann = ARRIVE(&server, .name = "Ann");
    SEES(ann, ann->view->own != 0 && ann->view->round == 2); /* Only bots were playing, so it began again. */
    ADMIN(&server, "{'cmd': 'set_round', 'open': false}");
    serve_await_ticks(&server, 3);
    person *bo = ARRIVE(&server, .name = "Bo");
    cr_assert(bo->view->waiting && bo->view->own == 0);
    cr_assert_not_null(strstr(web_get(server.http, "/rooms"), "\"bots\":2,\"spectators\":1"));
    cr_assert_not_null(strstr(web_get(server.http, "/rooms"), "\"late_join\":\"watch\",\"closed\":true"));
    ADMIN(&server, "{'cmd': 'leave', 'ship': 1}");
    serve_await_ticks(&server, 3);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.ships"), 2, "a bot is late too");
    ADMIN(&server, "{'cmd': 'end_round'}");
    SEES(bo, bo->view->own != 0 && !bo->view->waiting && bo->view->predicted);
    cr_assert(bo->view->result.missed);
    serve_stop_and_verify(&server);
}

Test(watching, a_latecomer_is_refused_but_a_player_comes_back) {
    served server = serve_rounds("refuse");
    person *ann = ARRIVE(&server, .name = "Ann");
    int ship = (int)ann->view->own;
    ADMIN(&server, "{'cmd': 'set_round', 'open': false}");
    serve_await_ticks(&server, 3);
    guest_hang_up(ann->line);
    cr_assert_str_eq(orrc_read_status(ARRIVE(&server, .name = "Bo")->client).error_code, "round_in_progress");
    ann = ARRIVE(&server, .token = orrc_read_status(ann->client).token);
    cr_assert_eq(ann->view->own, ship);
    ADMIN(&server, "{'cmd': 'leave', 'ship': %d, 'reason': 'You were idle'}", ship);
    AWAIT(!person_update(ann));
    cr_assert_str_eq(orrc_read_status(ann->client).error_message, "You were idle");
    serve_stop_and_verify(&server);
}

/* With line of sight, a predicted ship rounds a corner before the server knows. */
#include "base/vector.h"
#include "tests/client/core/predict/fixture.h"

TestSuite(corner, .timeout = TIMEOUT_S, .fini = finish_trial);

/* The first frame in which there is a clear line from the ship as drawn to the enemy as drawn, counted from the first
 * frame that has the enemy at all. A wall ends at (500, 600), and the two are either side of it. */
static int frames_in_hand(const char *body, orrc_input own, orrc_input enemy) {
    enter(trial_create_game(1, body, no_terrain), far, NULL, (orrc_options){0});
    seat *bob = trial_join(room, far, NULL, (orrc_options){0});
    const char *orders[] = {"set world.line_of_sight=true",
                            "add_terrain layer=wall x=500 y=300 hx=16 hy=300 stops_bullets=true",
                            own.move_y != 0 ? "place_ship ship=1 x=450 y=250" : "place_ship ship=1 x=150 y=620",
                            own.move_y != 0 ? "place_ship ship=2 x=800 y=550" : "place_ship ship=2 x=550 y=100"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) order(orders[i]);
    trial_run(room, 2);
    ada->input = own;
    bob->input = enemy;
    int held = 0;
    for (int frame = 0;; frame++) {
        cr_assert_lt(frame, 600);
        trial_frame(room, ada);
        const orrc_entity *other = NULL;
        for (const orrc_entity *entity = ada->view->entities; entity < ada->view->entities + ada->view->entity_count;
             entity++)
            if (entity->kind == ORRC_SHIP && entity->id == 2) other = entity;
        cr_assert(ada->view->predicted && (frame > 0 || !other), "%s starts out of sight", body);
        if (other && !orr_world_raycast(room->world, PLACE_OF(ada->view->ship), PLACE_OF(other), NULL)) break;
        held = other ? held + 1 : 0;
    }
    return held;
}

Test(corner, an_enemy_is_there_before_it_comes_into_sight_at_150_ms) {
    orrc_input still = {0}, down = {.move_y = 1}, dashing = {.move_y = 1, .buttons = ORRC_ACTION_1};
    for (const char *const *body = (const char *[]){"knight", "racer", "kart", NULL}; *body; body++) {
        cr_assert_gt(frames_in_hand(*body, still, dashing), 0, "%s waits", *body);
        cr_assert_gt(frames_in_hand(*body, down, still), 0, "%s steps out", *body);
        cr_assert_gt(frames_in_hand(*body, dashing, still), 0, "%s dashes out", *body);
    }
}

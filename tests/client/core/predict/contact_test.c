/* The prediction of balls and solid ships. */
#include "tests/client/core/predict/fixture.h"

TestSuite(balls, .timeout = TIMEOUT_S, .fini = finish_trial);

static void next_frame(void *unused) {
    (void)unused;
    trial_frame(room, ada);
}

static void begin(const char *body, line line, const trial_setting *settings, orrc_options options) {
    enter(trial_create_game(1, body, settings), line, NULL, options);
    order("place_ship ship=1 x=300 y=600");
    order("spawn_actor type=ball x=400 y=600");
    settle(2);
}

static const orrc_entity *drawn_ball(void) {
    trial_frame(room, ada);
    for (size_t i = 0; i < ada->view->entity_count; i++)
        if (ada->view->entities[i].kind == ORRC_ACTOR) return &ada->view->entities[i];
    return NULL;
}

static orr_entity real_ball(void) {
    orr_entity ball;
    cr_assert(orr_world_find(room->world, ORR_ACTOR, 1, &ball));
    return ball;
}

Test(balls, one_moves_within_two_frames_of_a_touch_or_a_kick) {
    for (int kick = 0; kick < 2; kick++) {
        begin("striker", far, no_terrain, (orrc_options){0});
        cr_assert_leq(frames_to_move_ball(ada, kick, next_frame, NULL), 2);
        cr_assert(real_ball().x == 400, "the server has yet to hear of it");
        trial_run(room, 0.3);
        cr_assert(real_ball().x > 410 && real_ball().actor.last_ship == 1 && ada->tally.balls_jolted == 0);
    }
}

Test(balls, a_ship_that_is_not_solid_predicts_its_kick_and_walks_through) {
    begin("knight", far, no_terrain, (orrc_options){0});
    cr_assert_leq(frames_to_move_ball(ada, true, next_frame, NULL), 2);
    ada->input = (orrc_input){1, 0};
    trial_run(room, 3);
    cr_assert(ada->view->centre_x > real_ball().x && ada->tally.balls_jolted == 0 && ada->tally.corrected == 0);
}

Test(balls, a_kick_at_one_that_lies_to_the_side_is_predicted_along_the_aim) {
    begin("striker", far, no_terrain, (orrc_options){0});
    order("set_actor id=1 x=330 y=620");
    trial_run(room, 1);
    ada->input.buttons = ORRC_FIRE;
    for (int frame = 0; frame < 30; frame++) assert_near(drawn_ball()->y, 620, 0.1);
    cr_assert(real_ball().x > 360 && real_ball().y == 620);
}

Test(balls, a_friends_ball_is_not_kicked) {
    begin("striker", far, no_terrain, (orrc_options){0});
    order("set_ship ship=1 team=1");
    order("set_actor id=1 team=1 x=340");
    trial_run(room, 0.5);
    ada->input.buttons = ORRC_FIRE;
    for (int frame = 0; frame < 60; frame++) assert_near(drawn_ball()->x, 340, 0.1);
}

Test(balls, a_kick_is_predicted_over_a_wall_only_if_that_is_not_cover) {
    for (int cover = 0; cover < 2; cover++) {
        begin("striker", far, no_terrain, (orrc_options){0});
        order(cover ? "add_terrain layer=wall x=322 y=600 hx=2 hy=99 stops_bullets=true"
                    : "add_terrain layer=wall x=322 y=600 hx=2 hy=99");
        order("set_actor id=1 x=345");
        trial_run(room, 1);
        ada->input.buttons = ORRC_FIRE;
        for (int frame = 0; frame < 4; frame++) drawn_ball();
        assert_int(drawn_ball()->x > 346, !cover);
        trial_run(room, 0.3);
        assert_int(real_ball().x > 346, !cover);
    }
}

Test(balls, dribbling_among_terrain_and_other_balls_needs_no_corrections_and_few_bytes) {
    begin("striker", far, NULL, (orrc_options){0});
    for (int i = 0; i < 3; i++) order("spawn_actor type=ball x=450 y=600");
    settle(1);
    ada->pilot = dribbler;
    trial_run(room, 30);
    const tally *tally = &ada->tally;
    cr_assert(tally->balls_checked > 800 && tally->strikes_made > 5 && real_ball().actor.last_ship == 1);
    cr_assert_leq(100 * tally->balls_jolted, tally->balls_checked, "%zu", tally->balls_jolted);
    cr_assert_leq(100 * tally->corrected, tally->checked, "%zu", tally->corrected);
    cr_assert_lt(tally->bytes, 100 * tally->snapshots, "%zu bytes a snapshot", tally->bytes / tally->snapshots);
}

Test(balls, one_that_is_pressed_into_a_wedge_at_the_edge_is_still_predicted) {
    begin("striker", far, no_terrain, (orrc_options){0});
    order("add_terrain x=500 y=0 verts=0,60/200,0/200,60");
    order("place_ship ship=1 x=400 y=18");
    order("set_actor id=1 x=450 y=12");
    settle(0.5);
    ada->input = (orrc_input){1, 0};
    trial_run(room, 4);
    cr_assert(real_ball().x > 600 && ada->tally.corrected == 0 && ada->client->predictor.ball_correction == 0);
}

Test(balls, a_push_that_it_could_not_foresee_is_eased_in_and_ends_where_the_servers_does) {
    begin("striker", far, no_terrain, (orrc_options){0});
    order("push actor=1 vx=300");
    double x = 400;
    for (int frame = 0; frame < 300; frame++) {
        double now = drawn_ball()->x;
        cr_assert(now > x - 1e-9 && now < x + 30, "from %g to %g", x, now);
        x = now;
    }
    assert_near(x, real_ball().x, 0.01);
    assert_int(ada->tally.balls_jolted, 1);
}

Test(balls, it_is_right_again_after_late_inputs_a_new_tunable_a_death_a_reconnect_and_a_crash) {
    static const char *const orders[] = {"set actors.ball.drag=0.9", "set bodies.striker.mass=9",
                                         "hurt ship=1 amount=100", "set_ship ship=1 body=kart", "new_round"};
    for (size_t i = 0; i < COUNT_OF(orders) + 2; i++) {
        begin("striker", (line){0.15, 0.02, 0.05}, no_terrain, (orrc_options){0});
        ada->pilot = dribbler;
        trial_run(room, 2);
        if (i < COUNT_OF(orders)) order(orders[i]);
        if (i == COUNT_OF(orders)) trial_reconnect(room, ada);
        if (i > COUNT_OF(orders)) trial_restart(room);
        order("spawn_actor type=ball x=600 y=600");
        ada->line.loss = 0;
        settle(4);
        trial_run(room, 3);
        cr_assert(ada->tally.balls_checked > 50 && ada->tally.balls_jolted == 0, "case %zu: %zu of %zu", i,
                  ada->tally.balls_jolted, ada->tally.balls_checked);
    }
}

Test(balls, a_ship_is_not_drawn_inside_a_solid_one_that_it_walks_into) {
    begin("striker", far, no_terrain, (orrc_options){0});
    order("remove kind=actor id=1");
    order("set bodies.racer.solid=true");
    order("set bodies.racer.mass=1e6");
    order("join ship=2 body=racer");
    order("place_ship ship=2 x=500 y=600");
    ada->input = (orrc_input){1, 0};
    for (int frame = 0; frame < 180; frame++) {
        trial_frame(room, ada);
        cr_assert_leq(ada->view->centre_x, 468.1);
    }
    cr_assert(ada->view->centre_x > 467 && ada->tally.jolted == 0);
}

Test(balls, a_list_of_solids_that_no_step_could_take_is_refused) {
    orr_solid good = {ORR_ACTOR, .id = 1, .radius = 5, .mass = 1, .drag = 1};
    orr_solids lists[] = {{1, {good}}, {1, {good}}, {1, {good}}, {1, {good}}}, none = {0};
    lists[1].items[0].drag = 2;
    lists[2].items[0].mass = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        pack_list list = {0};
        buffer bytes = {0};
        unpacker unpacker = {0};
        /* The last names one that the client has never had. */
        wire_pack_solids(&list, &lists[i], i == 3 ? &lists[0] : &none, false);
        pack_list_as_array(&bytes, &list);
        orr_solids read = {0};
        msgpack_object value;
        cr_assert(unpack(&unpacker, bytes.data, bytes.size, &value, &(orr_error){0}));
        cr_assert_eq(wire_unpack_solids(&value, &read), i == 0);
        unpacker_free(&unpacker);
        buffer_free(&bytes);
        pack_list_free(&list);
    }
}

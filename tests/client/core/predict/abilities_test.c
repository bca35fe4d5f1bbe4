/* The prediction of the bodies, abilities and effects of game.json. */
#include "tests/client/core/predict/fixture.h"

static const uint32_t all_buttons[] = {ORRC_FIRE, ORRC_ACTION_1, ORRC_ACTION_2, ORRC_ACTION_3, ORRC_ACTION_4};
enum { DASH = ORRC_ACTION_1, BOOST = ORRC_ACTION_2, SHOTGUN = ORRC_ACTION_3, ROCKET = ORRC_ACTION_4 };

TestSuite(abilities, .timeout = TIMEOUT_S, .fini = finish_trial);

static void begin_on(line line, const char *body, const trial_setting *settings, orrc_options options) {
    enter(trial_create_game(1, body, settings), line, NULL, options);
    order("place_ship ship=1 x=300 y=600");
    trial_run(room, 2);
    trial_frame(room, ada);
    ada->tally = (tally){0};
}

static void begin(const char *body, const trial_setting *settings) {
    begin_on(far, body, settings, (orrc_options){0});
}

/* The view's lists are good only at the end of a frame. */
static const orrc_view *wait_for(double seconds) {
    trial_run(room, seconds);
    trial_frame(room, ada);
    return ada->view;
}

static const orrc_view *tap(uint32_t buttons) {
    ada->input.buttons = buttons;
    trial_frame(room, ada);
    ada->input.buttons = 0;
    return ada->view;
}

static const orrc_entity *ship_of(const orrc_view *view, int64_t id) {
    for (size_t i = 0; i < view->entity_count; i++)
        if (view->entities[i].kind == ORRC_SHIP && view->entities[i].id == id) return &view->entities[i];
    abort();
}

static void assert_on_track(double seconds) {
    ada->pilot = NULL;
    ada->input.buttons = 0;
    settle(0.6);
    ada->pilot = acrobat;
    trial_run(room, seconds);
    ada->pilot = NULL;
    ada->input.buttons = 0;
    trial_run(room, 0.6);
    const tally *tally = &ada->tally;
    cr_assert(ada->view->predicted && tally->uses_made > 0);
    cr_assert_leq(100 * tally->corrected, tally->checked, "%zu of %zu corrected", tally->corrected, tally->checked);
    assert_int(tally->uses_shown, tally->uses_made);
    assert_int(tally->strikes_shown, tally->strikes_made);
}

Test(abilities, every_part_of_a_use_is_shown_in_the_next_frame) {
    for (int phase = 0; phase < 8; phase++) {
        begin("knight", no_terrain);
        ada->frame_s = phase % 2 ? 1 / 144.0 : 1 / 60.5;
        wait_for(0.013 * phase);
        const orrc_view *view = tap(ORRC_FIRE);
        cr_assert(view->use_count == 1 && view->uses->began && view->uses->reach == 60 && view->uses->ship == 1);
        cr_assert(!view->buttons[0].ready && view->buttons[0].wait_s > 0.38);
        assert_int(count_drawn(ORRC_BULLET), 0);

        wait_for(0.1);
        tap(SHOTGUN);
        assert_int(count_drawn(ORRC_BULLET), 6);
        wait_for(0.6);
        const orrc_button *shotgun = &tap(SHOTGUN)->buttons[3];
        cr_assert(shotgun->button == SHOTGUN && shotgun->loaded == 0 && shotgun->reload_wait_s > 0.98);

        wait_for(0.1);
        view = tap(DASH | BOOST);
        cr_assert(view->ship->dashing && view->ship->vx == 700 && view->ship->effects == 1);
        cr_assert(strcmp(view->effects[0].name, "boost") == 0 && view->effects[0].left_s > 0.48);
    }
}

Test(abilities, each_pellet_becomes_the_servers_in_its_place_and_goes_no_further_than_that) {
    begin("gunner", no_terrain);
    double fired_tick = floor(tap(ORRC_FIRE)->tick), angles[6];
    const orrc_entity *pellets = ada->view->entities + 1;
    for (size_t i = 0; i < 6; i++) angles[i] = atan2(pellets[i].vy, pellets[i].vx);
    int64_t id = 0;
    for (; ada->view->tick < fired_tick + 18; trial_frame(room, ada)) {
        assert_int(count_drawn(ORRC_BULLET), 6);
        double flown = 20 * (ada->view->tick - fired_tick);
        for (size_t i = 0; i < 6; i++) {
            size_t there = 0;
            for (const orrc_entity *one = ada->view->entities + 1; one < ada->view->entities + 7; one++)
                there += hypot(one->x - 300 - flown * cos(angles[i]), one->y - 600 - flown * sin(angles[i])) < 0.3 &&
                         one->radius == 2 && strcmp(one->ability, "shotgun") == 0;
            cr_assert_geq(there, 1);
        }
        id = ada->view->entities[1].id;
    }
    cr_assert_neq(id, 0);
    assert_int(count_drawn(ORRC_BULLET), 0);
}

Test(abilities, a_shot_is_drawn_through_what_it_pierces_and_back_from_cover_but_never_beyond_that) {
    begin("gunner", (trial_setting[]){{"terrain.pieces", 0},
                                      {"terrain.floaters", 0},
                                      {"abilities.shotgun.shots", 1},
                                      {"abilities.shotgun.pierce", 1},
                                      {"abilities.shotgun.bounces", 1},
                                      {"abilities.shotgun.bullet_speed", 300},
                                      {"abilities.shotgun.bullet_life_s", 2},
                                      {0}});
    order("spawn_actor type=ball x=340 y=600");
    order("add_terrain layer=wall x=510 y=600 hx=10 hy=99 stops_bullets=true");
    wait_for(0.5);
    double fired_tick = floor(tap(ORRC_FIRE)->tick);
    for (; ada->view->tick < fired_tick + 65; trial_frame(room, ada)) {
        double flown = 5 * (ada->view->tick - fired_tick);
        if (flown < 195 || flown > 280) assert_int(count_drawn(ORRC_BULLET), 1);
        for (const orrc_entity *one = ada->view->entities; one < ada->view->entities + ada->view->entity_count; one++)
            if (one->kind == ORRC_BULLET) assert_near(one->x, 500 - fabs(200 - flown), 1);
    }
}

Test(abilities, a_bodys_gun_has_its_own_speed) {
    begin("racer", no_terrain);
    assert_int(tap(ORRC_FIRE)->entities[1].vx, 600);
    assert_int(ada->view->use_count, 0);
}

Test(abilities, walking_driving_dashing_and_boosting_among_terrain_need_no_correction) {
    const char *bodies[] = {"knight", "kart", "knight", "kart"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        begin_on(far, bodies[i], NULL, (orrc_options){0});
        if (i >= 2) ada->frame_s = 1 / 144.0;
        order("give_ammo ship=1 ammo=rockets amount=9");
        assert_on_track(20);
        cr_assert(ada->tally.bounces > 0 && ada->tally.strikes_made > 10 && ada->tally.shots_made > 60);
        assert_int(ada->tally.shots_shown, ada->tally.shots_made);
    }
    begin_on(far, "knight", NULL, (orrc_options){.snapshot_rate = 10});
    assert_on_track(20);
}

Test(abilities, a_dash_stops_at_a_wall_that_is_far_beyond_a_walk) {
    begin("knight", no_terrain);
    order("set abilities.dash.dash_speed=4000");
    order("add_terrain x=800 y=600 hx=20 hy=300 layer=wall");
    wait_for(0.5);
    ada->tally = (tally){0};
    tap(DASH);
    assert_near(wait_for(1)->centre_x, 762, 0.01);
    assert_int(ada->tally.corrected, 0);
}

Test(abilities, ammunition_runs_out_on_screen_as_it_does_on_the_server) {
    begin("knight", no_terrain);
    cr_assert(!tap(ROCKET)->buttons[4].ready && ada->view->use_count == 0);
    wait_for(0.3);
    order("give_ammo ship=1 ammo=rockets amount=3");
    const orrc_button *rocket = &wait_for(0.3)->buttons[4];
    cr_assert(rocket->ready && rocket->ammo == 3 && strcmp(rocket->pool, "rockets") == 0);
    assert_int(tap(ROCKET)->buttons[4].ammo, 2);
    ada->input.buttons = ROCKET;
    assert_int(wait_for(2)->buttons[4].ammo, 0);
    cr_assert(ada->tally.shots_shown == 3 && ada->tally.shots_made == 3);
}

Test(abilities, whatever_happens_in_mid_dash_leaves_it_right) {
    const char *changes[] = {"set_ship ship=1 body=kart",
                             "set_ship ship=1 weapon=shotgun ability1=sword",
                             "set abilities.dash.dash_speed=300",
                             "set abilities.axe.reach=30",
                             "set effects.agony.speed=0.5",
                             "set bodies.knight.radius=25",
                             "add_effect ship=1 effect=boost seconds=3",
                             "hurt ship=1 amount=1000",
                             "new_round",
                             "reconnect",
                             "restart"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        begin("knight", NULL);
        tap(DASH | BOOST);
        for (orr_entity real = {0}; !real.ship.dashing; trial_run(room, 0.01)) orr_world_ship(room->world, 1, &real);
        if (strcmp(changes[i], "reconnect") == 0)
            trial_reconnect(room, ada);
        else if (strcmp(changes[i], "restart") == 0)
            trial_restart(room);
        else
            order(changes[i]);
        trial_run(room, 3);
        cr_assert_eq(ada->tally.uses_shown, 2, "%s: %zu uses", changes[i], ada->tally.uses_shown);
        assert_on_track(4);
    }
}

Test(abilities, a_game_may_gain_its_first_ability_in_play) {
    room = trial_create(1, no_terrain);
    ada = trial_join(room, far, NULL, (orrc_options){0});
    cr_assert(wait_for(2)->button_count == 1 && !*ada->view->buttons->ability && ada->view->ship->armed);
    order("set abilities.dash.dash_speed=700");
    order("set_ship ship=1 weapon= ability1=dash");
    cr_assert(wait_for(0.5)->button_count == 1 && ada->view->buttons->button == DASH && !ada->view->ship->armed);
    cr_assert(tap(DASH | ORRC_FIRE)->ship->dashing && count_drawn(ORRC_BULLET) == 0);
}

/* With a cooldown of one tick, a press that is stretched makes a second use. With two, presses that merge lose one. */
Test(abilities, presses_that_are_shorter_than_a_tick_count_once_each) {
    begin("knight", no_terrain);
    ada->frame_s = 0.002;
    for (size_t burst = 1; burst <= 20; burst++) {
        order(burst % 2 ? "set abilities.boost.cooldown_s=0" : "set abilities.boost.cooldown_s=0.033");
        wait_for(0.31);
        for (size_t press = 0; press < 3; press++) {
            tap(BOOST);
            trial_frame(room, ada);
        }
        wait_for(0.11);
        assert_int(ada->tally.uses_shown, 3 * burst);
        wait_for(0.3);
        assert_int(ada->tally.uses_made, 3 * burst);
    }
}

Test(abilities, a_late_tap_of_any_button_is_made_once_and_shown_once) {
    for (size_t i = 0; i < COUNT_OF(all_buttons); i++) {
        begin("knight", no_terrain);
        order("give_ammo ship=1 ammo=rockets amount=3");
        wait_for(0.5);
        ada->up.last_due_s = room->now_s + 0.45;
        for (tap(all_buttons[i]); ada->tally.uses_made == 0; trial_frame(room, ada))
            assert_int(ada->tally.uses_shown, 1);
        wait_for(1);
        cr_assert(ada->tally.late > 0 && ada->tally.uses_made == 1 && ada->tally.uses_shown == 1);
    }
}

Test(abilities, lost_packets_neither_lose_nor_double_what_is_shown) {
    begin_on((line){0.15, 0.02, 0.02}, "knight", no_terrain, (orrc_options){0});
    for (size_t round = 0; round < 40; round++) {
        tap(ORRC_FIRE | DASH);
        wait_for(0.9);
    }
    cr_assert_gt(ada->tally.late, 0);
    assert_int(ada->tally.uses_made, 80);
    assert_int(ada->tally.uses_shown, 80);
}

Test(abilities, a_slow_link_still_hears_of_all_its_own_uses) {
    begin("knight", no_terrain);
    subscriber_ration(ada->subscriber, 0);
    assert_on_track(10);
    tap(ORRC_FIRE | DASH | BOOST);
    wait_for(0.5);
    assert_int(ada->tally.uses_made, ada->tally.uses_shown);
}

Test(abilities, a_use_by_a_command_is_shown_though_it_was_not_predicted) {
    begin("knight", no_terrain);
    order("use ship=1 ability=sword");
    wait_for(0.5);
    assert_int(ada->tally.strikes_shown, 1);
}

Test(abilities, anothers_body_effects_and_strikes_are_shown_only_while_it_is_in_view) {
    for (int thin = 0; thin < 2; thin++) {
        begin_on(far, "knight", (const trial_setting[]){{"world.width", 6000}, no_terrain[0], no_terrain[1], {0}},
                 (orrc_options){.thin = thin});
        order("join ship=2 body=kart");
        order("place_ship ship=2 x=500 y=600");
        order("add_effect ship=2 effect=dodge");
        order("use ship=2 ability=sword angle=1");
        while (ada->tally.strikes_seen == 0) trial_frame(room, ada);
        const orrc_use *strike = ada->view->uses;
        cr_assert(strike->ship == 2 && strike->x == 500 && strike->arc == 1.6 && fabs(strike->heading - 1) < 0.01);
        const orrc_entity *kart = ship_of(ada->view, 2);
        cr_assert(kart->move == ORRC_DRIVE && kart->effects == 2 && kart->shielded && strcmp(kart->shape, "car") == 0);
        cr_assert(strcmp(kart->body, "kart") == 0 && strcmp(kart->ability, "shotgun") == 0);

        order("place_ship ship=2 x=5000 y=600");
        order("use ship=2 ability=sword");
        cr_assert(wait_for(1)->use_count == 0 && ada->tally.strikes_seen == 1);
    }
}

Test(abilities, a_client_that_does_not_predict_has_the_buttons_too) {
    for (int thin = 0; thin < 2; thin++) {
        begin_on(far, "knight", no_terrain, (orrc_options){.thin = thin});
        orrc_set_predicting(ada->client, false);
        wait_for(0.5);
        tap(SHOTGUN | BOOST);
        const orrc_view *view = wait_for(0.3);
        cr_assert(!view->predicted && view->button_count == 5 && strcmp(view->buttons->label, "Broadsword") == 0);
        cr_assert(view->buttons[3].loaded == 1 && view->buttons[3].magazine == 2 && view->buttons[3].cooldown_s == 0.5);
        assert_near(view->buttons[3].wait_s, 0.35, 0.05);
        assert_near(view->effects[0].left_s, 0.35, 0.05);
        cr_assert(wait_for(1)->buttons[3].ready && ada->tally.uses_shown == 2);
    }
}

Test(abilities, a_client_with_an_older_step_predicts_only_what_that_can_fly) {
    room = trial_create_game(1, "racer", no_terrain);
    ada = trial_join(room, far, wanderer, (orrc_options){0});
    ada->client->hello.step = 0;
    orrc_connect(ada->client);
    trial_run(room, 2);
    order("add_effect ship=1 effect=boost seconds=9");
    settle(0.5);
    trial_run(room, 3);
    const predictor *predictor = &ada->client->predictor;
    cr_assert(ada->view->predicted && !predictor->rules.abilities && predictor->own.speed == 2 && !predictor->own.id);
    assert_int(ada->tally.corrected, 0);

    const char *changes[] = {"set_ship ship=1 ability1=dash", "set_ship ship=1 body=kart ability1="};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        order(changes[i]);
        cr_assert(!wait_for(1)->predicted && !predictor->has_own && ada->view->ship);
        order("set_ship ship=1 body=racer weapon=sword ability1=");
        cr_assert(wait_for(1)->predicted && predictor->own.fire_rate == 0);
    }
}

Test(abilities, predicting_them_costs_under_40_bytes_a_snapshot) {
    begin("knight", NULL);
    ada->twin = subscriber_create(room->publisher, &(wire_hello){.ids = true}, ada->ship);
    assert_on_track(10);
    cr_assert_lt(ada->tally.bytes, ada->tally.twin_bytes + 40 * ada->tally.snapshots);
}

static double hits_in_a_duel(const char *body, line delay) {
    begin_on(delay, body, no_terrain, (orrc_options){0});
    ada->pilot = fighter;
    trial_join(room, (line){0}, fighter, (orrc_options){0});
    trial_run(room, 150);
    return (double)ada->tally.ship_hits;
}

Test(abilities, a_duel_from_afar_lands_three_quarters_of_the_hits) {
    const char *bodies[] = {"knight", "gunner"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        double local = hits_in_a_duel(bodies[i], (line){0}), distant = hits_in_a_duel(bodies[i], far);
        cr_assert(local > 100 && distant >= 0.75 * local, "%s: %g of %g", bodies[i], distant, local);
    }
}

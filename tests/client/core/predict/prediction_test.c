#include "tests/client/core/predict/fixture.h"

static const trial_setting terrain[] = {{"asteroids.count", 0}, {"ring.count", 0},      {"ring.talents", 0},
                                        {"world.width", 2000},  {"world.height", 2000}, {0}};
static const trial_setting empty[] = {{"asteroids.count", 0}, {"ring.count", 0},       {"ring.talents", 0},
                                      {"terrain.pieces", 0},  {"terrain.floaters", 0}, {0}};

TestSuite(prediction, .timeout = TIMEOUT_S, .fini = finish_trial);

static void begin(const trial_setting *settings, line line, trial_pilot *pilot, orrc_options options) {
    enter(trial_create(1, settings), line, pilot, options);
    settle(2);
}

/* Within the targets, and never still. */
static void assert_on_track(double seconds) {
    ada->tally = (tally){0};
    trial_run(room, seconds);
    const tally *tally = &ada->tally;
    cr_assert(ada->view->predicted && tally->checked > 0 && tally->timed > 0);
    cr_assert_leq(100 * tally->corrected, tally->checked, "%zu of %zu corrected", tally->corrected, tally->checked);
    cr_assert_lt(100 * tally->late, tally->timed, "%zu of %zu late", tally->late, tally->timed);
    assert_int(tally->frozen_frames, 0);
}

Test(prediction, a_key_moves_the_ship_and_a_shot_appears_in_the_next_frame) {
    for (int phase = 0; phase < 8; phase++) {
        begin(empty, far, NULL, (orrc_options){0});
        ada->frame_s = phase % 2 ? 1 / 144.0 : 1 / 60.5;
        trial_run(room, 0.013 * phase);
        trial_frame(room, ada);
        double x = ada->view->centre_x;
        ada->input = (orrc_input){1, 0, 0, ORRC_FIRE};
        trial_frame(room, ada);
        cr_assert_gt(ada->view->centre_x, x);
        assert_int(count_drawn(ORRC_BULLET), 1);
    }
}

Test(prediction, a_shot_becomes_the_servers_bullet_without_a_jump_or_a_double) {
    begin(empty, far, NULL, (orrc_options){0});
    order("place_ship ship=1 x=1000 y=2000");
    settle(1);
    ada->input.buttons = ORRC_FIRE;
    trial_frame(room, ada);
    ada->input.buttons = 0;
    double fired_tick = floor(ada->view->tick);
    int64_t id = 0;
    for (int frame = 0; frame < 25; frame++) {
        trial_frame(room, ada);
        assert_int(count_drawn(ORRC_BULLET), 1);
        const orrc_entity *bullet = &ada->view->entities[ada->view->entity_count - 1];
        assert_near(bullet->x, 1000 + 20 * (ada->view->tick - fired_tick), 0.3);
        id = bullet->id;
    }
    cr_assert_neq(id, 0);
}

Test(prediction, a_shot_is_not_drawn_beyond_the_rock_that_will_stop_it) {
    begin(empty, far, NULL, (orrc_options){0});
    order("place_ship ship=1 x=1000 y=2000");
    order("spawn_asteroid x=1300 y=2000 radius=60 vx=0 vy=0");
    settle(1);
    ada->input.buttons = ORRC_FIRE;
    for (int frame = 0; frame < 40; frame++) {
        trial_frame(room, ada);
        for (size_t i = 0; i < ada->view->entity_count; i++)
            if (ada->view->entities[i].kind == ORRC_BULLET) cr_assert_lt(ada->view->entities[i].x, 1300);
    }
    cr_assert_gt(ada->tally.rock_hits, 0);
}

/* Fires a bullet through the ship, and returns whether it was drawn in every frame until well past it. */
static bool is_drawn_through_the_ship(const char *command) {
    begin(empty, far, NULL, (orrc_options){0});
    order("place_ship ship=1 x=1000 y=2000");
    settle(3);
    order(command);
    while (count_drawn(ORRC_BULLET) == 0) trial_frame(room, ada);
    for (; count_drawn(ORRC_BULLET) == 1; trial_frame(room, ada))
        if (ada->view->entities[ada->view->entity_count - 1].x > 1300) return true;
    return false;
}

Test(prediction, only_a_bullet_that_a_ship_will_stop_is_hidden_behind_it) {
    cr_assert(is_drawn_through_the_ship("spawn_bullet x=400 y=2000 vx=600 life_s=5 team=0"),
              "with ship.pvp off it flies on");
    cr_assert_not(is_drawn_through_the_ship("spawn_bullet x=400 y=2000 vx=600 life_s=5 team=2"),
                  "this one ignores ship.pvp");
}

Test(prediction, flying_and_bouncing_need_no_correction_near_or_far_and_at_any_snapshot_rate) {
    const line lines[] = {{0}, far, far, {0.4, 0.06}};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        begin(terrain, lines[i], wanderer, (orrc_options){.snapshot_rate = i == 2 ? 20 : 0});
        assert_on_track(20);
        cr_assert_gt(ada->tally.bounces, 0);
    }
}

Test(prediction, it_costs_under_40_bytes_a_snapshot_and_a_thin_client_is_sent_none_of_it) {
    begin(NULL, far, wanderer, (orrc_options){.thin = true});
    cr_assert(!ada->view->predicted && !ada->client->predictor.has_own);
    begin(NULL, far, wanderer, (orrc_options){0});
    ada->twin = subscriber_create(room->publisher, &(wire_hello){.ids = true}, ada->ship);
    settle(1);
    trial_run(room, 10);
    cr_assert_lt(ada->tally.bytes, ada->tally.twin_bytes + 40 * ada->tally.snapshots);
}

Test(prediction, lost_packets_never_freeze_the_picture) {
    begin(NULL, (line){0.15, 0.02, 0.02}, wanderer, (orrc_options){0});
    trial_run(room, 20);
    assert_int(ada->tally.frozen_frames, 0);
}

static double latency_ms_on(line line) {
    begin(terrain, line, wanderer, (orrc_options){0});
    trial_run(room, 20);
    return median_latency_ms(&ada->tally);
}

Test(prediction, lost_packets_do_not_delay_the_inputs_that_get_through) {
    for (int jitter_ms = 0; jitter_ms <= 20; jitter_ms += 20) {
        double clean_ms = latency_ms_on((line){0.08, jitter_ms / 1000.0});
        cr_assert_geq(clean_ms, 80);
        cr_assert_leq(latency_ms_on((line){0.08, jitter_ms / 1000.0, 0.02}), 1.3 * clean_ms);
    }
}

Test(prediction, a_line_that_stays_slow_is_not_taken_for_a_stall) {
    begin(empty, (line){0.08, 0.02}, wanderer, (orrc_options){0});
    settle(4);
    ada->line.round_trip_s = 0.28;
    trial_run(room, 2.5);
    assert_on_track(3);
}

Test(prediction, a_change_in_mid_flight_is_faded_in_and_then_predicted) {
    const char *changes[] = {"set ship.thrust=100", "set ship.drag=0.9", "set_ship ship=1 speed=2 fire_rate=3",
                             "clear_terrain", "seal_arena x=1000 y=1000 half=990"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        begin(i < 3 ? empty : terrain, far, wanderer, (orrc_options){0});
        order(changes[i]);
        trial_run(room, 0.5);
        if (i < 3)
            cr_assert(ada->tally.corrected > 0 && ada->tally.step_max < 20, "%s: %zu, %g", changes[i],
                      ada->tally.corrected, ada->tally.step_max);
        assert_on_track(5);
    }
}

Test(prediction, a_new_wall_in_its_path_stops_the_drawn_ship) {
    begin(empty, far, NULL, (orrc_options){0});
    order("place_ship ship=1 x=1000 y=2000");
    ada->input.move_x = 1;
    trial_run(room, 0.5);
    order("add_terrain x=1400 y=2000 hx=20 hy=300 layer=wall");
    trial_run(room, 0.3);
    assert_on_track(2);
    assert_near(ada->view->centre_x, 1366, 0.01);
}

Test(prediction, it_follows_a_round_onto_a_map_and_slides_along_its_seams) {
    begin(empty, far, NULL, (orrc_options){0});
    buffer level = {0};
    buffer_append_text(&level, "1:a 30000 400 0");
    for (int i = 0; i < 200; i++) buffer_format(&level, " b %.1f 300.3 %.1f 400", i * 33.3, (i + 1) * 33.3);
    orr_command set = orr_command_new(ORR_CMD_SET);
    strcpy(set.set.key, "map.levels");
    set.set.value = (orr_value){ORR_TEXTS, 1, .texts = (const char *[]){buffer_text(&level)}};
    trial_command(room, set);
    order("new_round");
    order("place_ship ship=1 x=50 y=280");
    uint32_t resets = ada->view->resets;
    ada->input.move_x = ada->input.move_y = 1;
    trial_run(room, 2);
    cr_assert(ada->view->resets == resets + 1 && ada->view->world_width == 30000 && ada->view->wall_count == 4);
    assert_on_track(3);
    assert_near(ada->view->centre_y, 286.3, 0.01);
    cr_assert_gt(ada->view->centre_x, 500);
    buffer_free(&level);
}

Test(prediction, a_teleport_and_a_respawn_snap) {
    begin(empty, far, wanderer, (orrc_options){0});
    order("place_ship ship=1 x=100 y=100");
    for (int frame = 0; frame < 300; frame++) {
        if (frame == 60) order("hurt ship=1 amount=1000");
        trial_frame(room, ada);
        assert_near(hypot(ada->client->predictor.error.x, ada->client->predictor.error.y), 0, 0.5);
    }
    orr_entity ship;
    cr_assert(orr_world_ship(room->world, 1, &ship) && ship.ship.deaths == 1 && ship.ship.alive);
    assert_on_track(3);
}

Test(prediction, a_paused_room_is_drawn_at_its_tick_and_prediction_resumes_with_it) {
    begin(terrain, far, wanderer, (orrc_options){0});
    trial_pause(room, true);
    trial_run(room, 2);
    cr_assert(!ada->view->predicted && ada->view->tick == (double)orr_world_tick(room->world));
    trial_pause(room, false);
    trial_run(room, 1.5);
    assert_on_track(5);
}

Test(prediction, it_recovers_from_a_reconnect_a_hidden_tab_and_the_switch) {
    begin(terrain, far, wanderer, (orrc_options){0});
    trial_reconnect(room, ada);
    trial_run(room, 1.5);
    assert_on_track(5);

    ada->hidden = true;
    trial_run(room, 30);
    ada->hidden = false;
    trial_run(room, 1.5);
    assert_on_track(5);

    orrc_set_predicting(ada->client, false);
    trial_run(room, 1);
    cr_assert(!ada->view->predicted && ada->view->tick < (double)orr_world_tick(room->world));
    orrc_set_predicting(ada->client, true);
    trial_run(room, 1.5);
    assert_on_track(5);
}

Test(prediction, the_clock_follows_a_round_trip_that_jumps) {
    const double round_trips_s[] = {0.3, 0.05, 0.8, 0.15};
    begin(terrain, far, wanderer, (orrc_options){0});
    for (size_t i = 0; i < COUNT_OF(round_trips_s); i++) {
        ada->line.round_trip_s = round_trips_s[i];
        trial_run(room, 14);
        assert_on_track(5);
        assert_near(orrc_read_status(ada->client).ahead_s, round_trips_s[i] + 0.04, 0.045);
    }
}

Test(prediction, a_clock_that_is_1_percent_off_leaves_inputs_in_time) {
    for (int sign = -1; sign <= 1; sign += 2) {
        begin(terrain, far, wanderer, (orrc_options){0});
        ada->clock_rate = 1 + 0.01 * sign;
        trial_run(room, 3);
        assert_on_track(30);
        assert_near(orrc_read_status(ada->client).ahead_s, 0.2, 0.06);
    }
}

Test(prediction, a_stamp_only_delays_an_input_by_a_second_at_most_and_holds_bounded_memory) {
    input_schedule schedule = {0};
    input_queue queue = {0};
    input_schedule_add(&schedule, &(wire_input){1, {.aim = 1}, true, ORR_INT_MAX}, 100, 60, &queue);
    input_schedule_feed(&schedule, 159, &queue);
    assert_int(schedule.seq, 0);
    input_schedule_feed(&schedule, 160, &queue);
    assert_int(schedule.seq, 1);

    unsigned short random[3] = {1};
    for (uint32_t seq = 2; seq < 20000; seq++) {
        int64_t tick = 200 + seq / 1000, stamp = seq < 5000 ? tick + 50 : tick - 100 + nrand48(random) % 300;
        uint32_t fed = schedule.seq;
        input_schedule_add(&schedule, &(wire_input){seq, {.aim = seq}, true, stamp}, tick, 60, &queue);
        input_schedule_feed(&schedule, tick, &queue);
        if (schedule.seq < fed || queue.latest.aim != schedule.seq || schedule.count > INPUT_SCHEDULE_MAX ||
            (stamp <= tick && schedule.seq != seq))
            cr_assert_fail("at input %u", seq);
    }
    input_schedule_clear(&schedule);
}

Test(prediction, a_late_tap_still_counts) {
    input_schedule schedule = {0};
    input_queue queue = {0};
    orr_input input;
    input_schedule_add(&schedule, &(wire_input){1, {.fire = true}, true, 5}, 100, 60, &queue);
    input_schedule_add(&schedule, &(wire_input){2, {0}, true, 6}, 100, 60, &queue);
    cr_assert(input_queue_take(&queue, &input) && input.fire);
    wire_input_report report = input_schedule_report(&schedule, &queue);
    cr_assert(report.off_stamp && report.lead == -94 && report.heard == 2);
}

/* What the server sends, and what it leaves out. */
#include "tests/support/rig.h"

/* The length, the array, the type, a small tick and seq, six empty lists and an empty map. */
#define EMPTY_SNAPSHOT_BYTES 15
#define NO_MERGING "orbs.merge_interval_s=1e6 orbs.offscreen_interval_s=1e6 orbs.merge_cooldown_s=1e6"

TestSuite(stream, .timeout = TIMEOUT_S, .fini = rig_finish);

static const mirror_state *apply_text(rig *rig, peer *peer, const char *commands) {
    stage_queue(rig->stage, "%s", commands);
    rig_step(rig);
    return peer_receive(rig, peer);
}

static const orrc_event *event_named(const mirror_state *state, const char *name) {
    for (size_t i = 0; i < state->event_count; i++) {
        if (strcmp(state->events[i].name, name) == 0) return &state->events[i];
    }
    return NULL;
}

Test(stream, the_welcome_describes_the_room_and_keeps_the_seed) {
    rig *rig = rig_start(stage_empty("world.width=3000 world.tick_rate=50 ship.pvp=true"), 0);
    peer *peer = peer_join(rig, (wire_hello){.snapshot_rate = 500}, 3);
    const mirror_state *state = mirror_read(peer->mirror);
    cr_assert(state->ship == 3 && state->tick_rate == 50 && state->snapshot_rate == 50 && state->width == 3000);
    cr_assert_str_eq(state->room, "main");
    cr_assert_str_eq(state->token, "secret");
    assert_real(mirror_tunable(peer->mirror, "ship.pvp", 0), 1);
    assert_real(mirror_tunable(peer->mirror, "world.seed", -1), -1);
}

Test(stream, terrain_roids_and_straight_lines_cost_nothing_once_sent) {
    rig *rig = rig_start(stage_default("asteroids.count=0"), 0);
    peer *peer = peer_at(rig, 3000, 500);
    apply_text(rig, peer, "spawn_asteroid x=3000 y=700 vx=13.37 vy=-4.2 wx=0.3 wz=1.1");
    cr_assert_gt(peer_check(rig, peer), 400);
    for (int tick = 0; tick < 120; tick++) {
        rig_step(rig);
        peer_check(rig, peer);
        assert_int(peer->last_bytes, EMPTY_SNAPSHOT_BYTES);
    }
}

Test(stream, a_client_gets_the_rate_that_it_asked_for) {
    rig *rig = rig_start(stage_empty(""), 0);
    static const double rates[] = {60, 45, 20, 0.5};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        peer_receive(rig, peer_join(rig, (wire_hello){.snapshot_rate = rates[i]}, 0));
    for (int tick = 0; tick < 600; tick++) {
        rig_step(rig);
        for (peer *peer = rig->peers; peer->subscriber; peer++) {
            if (subscriber_due(peer->subscriber)) peer_receive(rig, peer);
        }
    }
    for (size_t i = 0; i < COUNT_OF(rates); i++) assert_int(rig->peers[i].received[WIRE_SNAPSHOT], 1 + 10 * rates[i]);
}

Test(stream, a_paused_room_sends_only_when_the_camera_moves) {
    rig *rig = rig_start(stage_default(""), 0);
    peer *peer = peer_at(rig, 1000, 2000);
    peer_check(rig, peer);
    cr_assert_not(subscriber_due(peer->subscriber));
    subscriber_set_camera(peer->subscriber, &(wire_camera){.fixed = true, .x = 1e9, .y = 3000});
    cr_assert(subscriber_due(peer->subscriber));
    peer_check(rig, peer);
    assert_real(mirror_camera(peer->mirror, 0).x, 6144);
}

Test(stream, a_player_cannot_look_elsewhere_and_a_spectator_falls_back_to_the_lowest_ship) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *player = peer_join(rig, (wire_hello){0}, 5), *spectator = peer_join(rig, (wire_hello){0}, 0);
    subscriber_set_camera(player->subscriber, &(wire_camera){.follow = 9});
    subscriber_set_camera(spectator->subscriber, &(wire_camera){.follow = 9});
    assert_int(apply_text(rig, player, "join ship=9; join ship=5; join ship=2")->follow, 5);
    assert_int(peer_receive(rig, spectator)->follow, 9);
    assert_int(apply_text(rig, spectator, "leave ship=9")->follow, 2);
}

Test(stream, an_overfull_view_fills_nearest_first) {
    rig *rig = rig_start(stage_empty("orbs.capacity=6000 " NO_MERGING), 0);
    for (int i = 0; i < 6000; i++)
        stage_queue(rig->stage, "spawn_orb x=%u y=%u amount=1", 2300 + draw(1400), 1600 + draw(800));
    rig_step(rig);
    peer *peer = peer_at(rig, 3000, 2000);
    const orr_entity *orbs = stage_entities(rig->stage, ORR_ORB);
    size_t held = 0;
    while (subscriber_due(peer->subscriber)) {
        held = peer_check(rig, peer);
        assert_int(mirror_read(peer->mirror)->pending, 6000 - held);
        cr_assert_lt(peer->last_bytes, 17 * 1024);
        mirror_entities entities = mirror_sample(peer->mirror, 1);
        double reach = 0;
        size_t nearer = 0;
        for (size_t i = 0; i < held; i++) {
            reach = fmax(reach, hypot(entities.items[i].motion.x - 3000, entities.items[i].motion.y - 2000));
        }
        for (size_t i = 0; i < 6000; i++) nearer += hypot(orbs[i].x - 3000, orbs[i].y - 2000) < reach - 1e-6;
        cr_assert_lt(nearer, held);
    }
    assert_int(held, 6000);
    cr_assert_gt(peer->received[WIRE_SNAPSHOT], 4);
}

Test(stream, a_rationed_client_gets_small_snapshots_and_in_the_end_its_whole_view) {
    rig *rig = rig_start(stage_empty(NO_MERGING), 0);
    peer *peer = peer_at(rig, 3000, 2000);
    peer_receive(rig, peer);
    subscriber_ration(peer->subscriber, 1000);
    for (int i = 0; i < 400; i++)
        stage_queue(rig->stage, "spawn_orb x=%u y=%u amount=1", 2300 + draw(1400), 1600 + draw(800));
    rig_step(rig);
    size_t held = 0;
    while (subscriber_due(peer->subscriber)) {
        held = peer_check(rig, peer);
        cr_assert_lt(peer->last_bytes, 1000);
    }
    assert_int(held, 400);
}

Test(stream, a_dense_ring_fills_while_it_moves_and_breaks) {
    rig *rig = rig_start(stage_default("ring.count=90000 ring.speed=900 ring.roid_hp=1"), 0);
    peer *peer = peer_join(rig, (wire_hello){.ids = true}, 1);
    apply_text(rig, peer, "join ship=1; place_ship ship=1 x=40 y=500; input ship=1 aim=49152 fire=true");
    cr_assert_gt(mirror_read(peer->mirror)->pending, 10000);
    peer_entity(peer, ORR_SHIP, 1);
    for (int tick = 1; tick <= 90; tick++) {
        rig_step(rig);
        tick % 15 ? (void)peer_receive(rig, peer) : (void)peer_check(rig, peer);
    }
    cr_assert_lt(mirror_read(peer->mirror)->pending, 2000);
    cr_assert_lt(stage_status(rig->stage).roids, 90000);
}

Test(stream, a_kind_stops_at_its_limit_and_leaves_room_for_the_others) {
    rig *rig = rig_start(stage_empty("ring.count=70000 world.view_width=20000"), 0);
    peer *peer = peer_at(rig, 3000, 300);
    while (subscriber_due(peer->subscriber)) peer_receive(rig, peer);
    apply_text(rig, peer, "spawn_bullet x=6000 y=600 vx=1");
    assert_int(assert_mirrors(peer->mirror, rig->stage->world), WIRE_VIEW_MAX + 1);
}

Test(stream, handles_are_used_again_and_ids_are_sent_only_on_request) {
    rig *rig = rig_start(stage_empty("ship.bullet_life_s=0.1"), 0);
    peer *peer = peer_join(rig, (wire_hello){0}, 0);
    for (int tick = 0; tick < 300; tick++) {
        apply_text(rig, peer, "spawn_bullet x=3000 y=2000 vx=100");
        cr_assert_lt(peer_entity(peer, ORR_BULLET, 0).handle, 10);
    }
}

Test(stream, events_reach_those_who_see_them_and_headlines_reach_all) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *near = peer_at(rig, 1000, 1000), *far = peer_at(rig, 5000, 3000);
    apply_text(rig, near,
               "join ship=1 name=Ada; place_ship ship=1 x=1000.5 y=1000; spawn_orb x=1000.5 y=1000 amount=7");
    const orrc_event *pickup = event_named(mirror_read(near->mirror), "pickup");
    cr_assert_not_null(pickup);
    cr_assert(pickup->tick == 0 && orrc_event_number(pickup, "xp") == 7 && orrc_event_number(pickup, "x") == 1000.5);
    for (size_t i = 0; i < pickup->field_count; i++) cr_assert_str_neq(pickup->fields[i].key, "orb");

    const mirror_state *state = peer_receive(rig, far);
    cr_assert_null(event_named(state, "pickup"));
    cr_assert_str_eq(orrc_event_text(event_named(state, "join"), "name"), "Ada");
    assert_int(peer_receive(rig, far)->event_count, 0);
}

Test(stream, a_skipped_snapshot_keeps_its_events_for_64_ticks) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *slow = peer_at(rig, 0, 0), *stalled = peer_at(rig, 0, 0);
    stage_queue(rig->stage, "join");
    for (int tick = 0; tick < 64; tick++) rig_step(rig);
    assert_int(event_named(peer_receive(rig, slow), "join")->tick, 0);
    rig_step(rig);
    assert_int(peer_receive(rig, stalled)->event_count, 0);
    assert_int(mirror_read(stalled->mirror)->view.player_count, 1);
}

Test(stream, bursts_go_only_to_those_who_ask) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *with = peer_join(rig, (wire_hello){.particles = true}, 0), *without = peer_join(rig, (wire_hello){0}, 0);
    const mirror_state *state =
        apply_text(rig, with, "emit emitter=pickup x=3000 y=2000 z=-500; emit emitter=pickup x=9 y=9");
    assert_int(state->burst_count, 1);
    const orrc_burst *burst = &state->bursts[0];
    cr_assert_str_eq(burst->emitter, "pickup");
    cr_assert(burst->x == 3000 && burst->z == -500 && burst->flat && burst->particle_count == 8);
    assert_int(burst->rgb, 0x64e678);
    assert_near(burst->alpha, 0.85, 0.002);
    for (size_t i = 0; i < burst->particle_count; i++) {
        assert_near(hypotf(burst->particles[i].vx, burst->particles[i].vy), 80, 26);
        assert_near(burst->particles[i].life_s, 0.14, 0.041);
        assert_near(burst->particles[i].size, 1.6, 0.64);
    }
    assert_int(peer_receive(rig, without)->burst_count, 0);
}

Test(stream, a_changed_tunable_is_sent_alone_and_once) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *peer = peer_at(rig, 0, 0);
    peer_receive(rig, peer);
    assert_real(apply_text(rig, peer, "set world.view_width=2000")->view_width, 2000);
    cr_assert_lt(peer->last_bytes, EMPTY_SNAPSHOT_BYTES + 40);
    apply_text(rig, peer, "set world.view_width=2000");
    assert_int(peer->received[WIRE_TUNABLES], 1);
}

Test(stream, the_overview_follows_joins_scores_and_rounds) {
    rig *rig = rig_start(stage_default("world.time_limit_s=1"), 0);
    peer *peer = peer_at(rig, 0, 4000);
    const orrc_view *overview =
        &apply_text(rig, peer,
                    "join ship=7 name=<b>x</b> user=u7; join ship=2 bot=true; place_ship ship=7 x=5000 y=3000")
             ->view;
    cr_assert(overview->player_count == 2 && overview->players[0].bot && overview->ring.roids == 1500);
    cr_assert_str_eq(overview->players[1].name, "<b>x</b>");
    cr_assert_str_empty(mirror_read(peer->mirror)->names[1].user);
    assert_near(overview->players[1].x, stage_ship(rig->stage, 7).x, 6144.0 / 255);
    cr_assert_not_null(memchr(overview->ring.density, 255, WIRE_DENSITY_BINS));

    apply_text(rig, peer, "leave ship=2; give_xp ship=7 amount=60");
    cr_assert(overview->player_count == 1 && overview->players[0].level == 1);
    cr_assert_str_eq(overview->players[0].name, "<b>x</b>");
    while (!event_named(apply_text(rig, peer, ""), "round_over")) cr_assert_not(overview->intermission);
    cr_assert(overview->intermission);
    const orrc_event *over = event_named(mirror_read(peer->mirror), "round_over");
    cr_assert(over->score_count == 1 && over->scores[0].ship == 7 &&
              over->scores[0].score == overview->players[0].score);
}

/* 256 ships circle at full speed among 2,000 orbs, of which 600 drift; a client holds over 150 things. */
/* The mean size of a snapshot, for clients that take one every `period` ticks. */
static size_t bytes_among_turning_ships(int period) {
    rig *rig = rig_start(stage_empty("world.width=5700 world.height=3800 orbs.capacity=2000 orbs.drag=1 ship.radius=1 "
                                     "orbs.radius=1 orbs.magnet_range=0 orbs.snap_radius=0 " NO_MERGING),
                         0);
    for (int i = 0; i < 2000; i++) {
        double speed = i < 600 ? 20 + draw(2000) / 100.0 : 0;
        stage_queue(rig->stage, "spawn_orb x=%u y=%u vx=%g vy=%g amount=5", draw(5700), draw(3800), speed * cos(i),
                    speed * sin(i));
    }
    for (int ship = 1; ship <= 256; ship++) {
        stage_queue(rig->stage, "join ship=%d name=pilot-%d; place_ship ship=%d x=%g y=%g", ship, ship, ship,
                    520 + draw(4660) + 500 * sin(ship), 520 + draw(2760) - 500 * cos(ship));
        if (ship % 7 == 0) peer_join(rig, (wire_hello){0}, ship);
    }
    size_t bytes = 0, snapshots = 0, held = 0;
    for (int tick = 0; tick < 420; tick++) {
        for (int ship = 1; ship <= 256; ship++) {
            double course = ship + 0.01 * tick;
            orr_input input = {lround(127 * cos(course)), lround(127 * sin(course)),
                               (int64_t)(wire_wrap(course / TAU, 1) * 65536)};
            stage_queue_command(rig->stage, (orr_command){ORR_CMD_INPUT, ship, .input = input});
        }
        rig_step(rig);
        for (peer *peer = rig->peers; peer->subscriber && tick % period == 0; peer++) {
            peer_receive(rig, peer);
            if (tick < 180) continue;
            bytes += peer->last_bytes;
            held += mirror_sample(peer->mirror, tick + 1).count;
            snapshots++;
        }
    }
    cr_assert_geq(held / snapshots, 150);
    return bytes / snapshots;
}

Test(stream, a_crowd_of_turning_ships_fits_the_byte_budget) {
    size_t bytes = bytes_among_turning_ships(1);
    cr_assert_leq(bytes, 140, "%zu bytes a snapshot", bytes);
}

Test(stream, half_the_snapshot_rate_takes_no_more_bytes_a_second) {
    size_t bytes = bytes_among_turning_ships(2);
    cr_assert_leq(bytes, 280, "%zu bytes a snapshot", bytes);
}

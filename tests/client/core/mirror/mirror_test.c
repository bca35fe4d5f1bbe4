/* The mirror between snapshots, and before servers that are newer or broken. */
#include "tests/support/rig.h"

static mirror *reader;
static orr_error error;

static void finish(void) {
    mirror_destroy(reader);
    rig_finish();
}

TestSuite(mirror, .timeout = TIMEOUT_S, .fini = finish);

static bool accepts(byte_span body) {
    wire_type type;
    return mirror_receive(reader, body, &type, &error);
}

#define FEED(...) cr_assert(accepts(packed(__VA_ARGS__)), "%s", error.message)

/* Ship 1, under handle 5, is at (100, 200) at tick 10 and moves right by 1 a tick. */
static void start(void) {
    mirror_destroy(reader);
    reader = mirror_create();
    FEED("[2, {'ship': 1, 'tick': 10, 'tick_rate': 60, 'tunables': {'world.width': 1000}}]");
    FEED("[4, 10, 0, [], [[5, 0, 1, [0, 800, 1600, 60], [224, 1600, 1]]], [], [], [], [], {'follow': 1}]");
}

static mirror_entity ship_at(double tick) {
    mirror_entities all = mirror_sample(reader, tick);
    size_t i = 0;
    while (i < all.count && all.items[i].kind != ORR_SHIP) i++;
    cr_assert_lt(i, all.count);
    return all.items[i];
}

Test(mirror, a_record_is_moved_on_to_any_fraction_of_a_tick, .init = start) {
    assert_real(ship_at(12.5).motion.x, 102.5);
    assert_real(mirror_camera(reader, 12.5).x, 102.5);
    assert_real(ship_at(3).motion.x, 100);
}

Test(mirror, a_renewal_is_blended_in_between_the_two_snapshots_around_it, .init = start) {
    FEED("[4, 20, 0, [], [], [], [], [], [], {}]");
    FEED("[4, 24, 0, [], [], [[5, 0, 880, 1632, 0, 60, 128]], [], [], [], {}]");
    assert_real(ship_at(15).motion.x, 105);
    assert_real(ship_at(22).motion.x, 110);
    assert_real(ship_at(22).motion.y, 202);
    assert_real(ship_at(22).motion.heading, M_PI / 4);
    assert_real(ship_at(25).motion.y, 205);
}

Test(mirror, a_jump_and_a_change_of_status_happen_at_their_tick, .init = start) {
    FEED("[4, 12, 0, [], [], [[5, 0, 7000, 7000]], [[5, 224]], [], [], {}]");
    assert_real(ship_at(11.9).motion.x, 101.9);
    cr_assert(ship_at(11.9).status.ship.alive);
    assert_real(ship_at(12).motion.x, 875);
    cr_assert_not(ship_at(12).status.ship.alive);
}

Test(mirror, what_has_gone_shows_until_its_tick_even_if_its_handle_is_reused, .init = start) {
    FEED("[4, 12, 0, [5], [[5, 1, 0, [0, 8, 8], []]], [], [], [], [], {}]");
    mirror_entities before = mirror_sample(reader, 11.5);
    cr_assert(before.count == 1 && before.items[0].kind == ORR_SHIP);
    mirror_entities after = mirror_sample(reader, 12);
    cr_assert(after.count == 1 && after.items[0].kind == ORR_ORB);
}

Test(mirror, roids_ride_the_ring_around_the_seam, .init = start) {
    FEED("[4, 11, 0, [5], [[6, 6, 0, [0, 80, 80], []]], [], [], [], [], {'ring': [11, 985, -60]}]");
    assert_real(mirror_sample(reader, 11).items[0].motion.x, 995);
    assert_real(mirror_sample(reader, 1011).items[0].motion.x, 995);
    assert_real(mirror_sample(reader, 1001).items[0].motion.x, 5);
}

Test(mirror, drawn_behind_a_slow_stream_a_real_ship_moves_smoothly) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *peer = peer_join(rig, (wire_hello){.snapshot_rate = 20}, 1);
    stage_queue(rig->stage, "join ship=1; place_ship ship=1 x=3000 y=2000");
    orr_point last = {3000, 2000};
    double travelled = 0;
    for (int tick = 1; tick <= 400; tick++) {
        rig_step(rig);
        if (tick % 17 == 0)
            stage_queue(rig->stage, "input ship=1 move_x=%d move_y=%d", (int)draw(255) - 127, (int)draw(255) - 127);
        if (subscriber_due(peer->subscriber)) peer_receive(rig, peer);
        for (int quarter = 0; quarter < 4; quarter++) {
            orr_point now = mirror_camera(peer->mirror, tick - 8 + quarter / 4.0);
            double step = hypot(now.x - last.x, now.y - last.y);
            cr_assert_leq(step, 1.1 * 300 / 240, "a step of %g at tick %d", step, tick);
            travelled += step;
            last = now;
        }
    }
    cr_assert_gt(travelled, 800);
}

Test(mirror, what_a_later_release_may_add_is_skipped, .init = start) {
    FEED("[42, 'new']");
    FEED("[4, 11, 0, [], [[9, 77, 0, [0, 'x'], []]], [[9, 0, 1], [5, 0, 8, 8, 0, 0, 0, 0, 1, 'more']], [[9]], [], [], "
         "{'new': 1}, 2]");
    FEED("[4, 12, 0, [9], [], [], [], [], [], {}]");
    assert_int(mirror_sample(reader, 12).count, 1);
    assert_real(ship_at(12).motion.x, 1);
}

Test(mirror, a_kind_from_a_later_release_is_a_circle_laid_out_as_the_welcome_says, .init = start) {
    buffer known = {0};
    for (size_t kind = 0; kind < ORR_KIND_COUNT; kind++) buffer_append_text(&known, "{}, ");
    FEED("%s",
         text_of("[2, {'tick': 0, 'tick_rate': 60, 'tunables': {}, 'kinds': [%s{'motion': [['spin', 1], ['x', 2], "
                 "['y', 4]], 'status': [['motto', 1], ['radius', 8]]}]}]",
                 buffer_text(&known)));
    FEED("%s", text_of("[4, 1, 0, [], [[3, %d, 0, [0, 9, 20, 20], ['hi', 48]]], [], [], [], [], {}]", ORR_KIND_COUNT));
    mirror_entities seen = mirror_sample(reader, 1);
    assert_int(seen.count, 1);
    assert_int(seen.items[0].kind, ORR_KIND_COUNT);
    assert_real(seen.items[0].motion.x, 10);
    assert_real(seen.items[0].motion.y, 5);
    assert_real(seen.items[0].status.radius, 6);
    buffer_free(&known);
}

Test(mirror, a_broken_message_is_named_and_leaves_the_mirror_safe_to_read) {
    static const char *const cases[][2] = {
        {"[4, 9, 0, [], [], [], []]", "time went back"},
        {"[4, 11, 0, [6], [], [], []]", "gone: a handle names nothing"},
        {"[4, 11, 0, [], [[5, 0, 1, [0], []]], [], []]", "entered twice"},
        {"[4, 11, 0, [], [[1e9, 0, 1, [0], []]], [], []]", "a handle, a kind and an id"},
        {"[4, 11, 0, [], [[6, 5, 1, [0], [1, 0, [1]]]], [], []]", "verts is malformed"},
        {"[4, 11, 0, [], [], [[5, 0, 'x']], []]", "moved: a record's x"},
        {"[4, 11, 0, [], [], [], [[5, 1, 1, 1, 1, 1, 7]]]", "name is malformed"},
        {"[4, 11, 0, [], [], [], [], [[1, 3]]]", "not in the welcome"},
        {"[4, 11, 0, [], [], [], [[5], [5]]]", "changed twice"},
        {"[4, 11, 0]", "gone is not an array"},
        {"[10, {'ships': [2, 1]}]", "ascending"},
        {"[2, {'tick': 0, 'tick_rate': 0}]", "tick_rate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start();
        cr_assert_not(accepts(packed("%s", cases[i][0])), "%s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        cr_assert_leq(mirror_sample(reader, 11).count, 2);
    }
}

Test(mirror, a_reset_forgets_the_world_and_lets_time_go_back, .init = start) {
    uint64_t resets = mirror_read(reader)->view.resets;
    FEED("[7, {'replay': true, 'paused': true, 'speed': 0.5, 'first_tick': 1, 'last_tick': 90}]");
    FEED("[8, 2]");
    FEED("[4, 2, 0, [], [], [], [], [], [], {}]");
    const mirror_state *state = mirror_read(reader);
    cr_assert(state->view.resets == resets + 1 && state->follow == 0 && mirror_sample(reader, 2).count == 0);
    cr_assert(state->playback.replay && state->playback.paused && state->playback.last_tick == 90);
}

/* Dropping, attracting and collecting orbs. */
#include "tests/support/world.h"

TestSuite(orbs, .timeout = TIMEOUT_S);

/* A ship at (1000, 2000), and a cap that allows no merge. */
static stage *collector(const char *settings) {
    stage *s = stage_empty("orbs.cap_floor=1 orbs.cap_fraction=0 %s", settings);
    stage_add_ship(s, 1000, 2000);
    return s;
}

/* Takes a tick. */
static int64_t orb_at(stage *s, double distance) {
    return stage_do(s, "spawn_orb x=%.17g y=2000 amount=5", 1000 + distance);
}

static orr_entity orb(const stage *s, int64_t id) {
    return stage_entity(s, ORR_ORB, id);
}

Test(orbs, spawn_orb_gives_its_amount_as_it_is_and_the_orb_never_expires) {
    stage *s = stage_empty("");
    int64_t id = stage_do(s, "spawn_orb x=500 y=500 amount=7");
    stage_step(s, 36000);
    assert_int(orb(s, id).orb.amount, 7);
    assert_real(orb(s, id).radius, 4);
}

Test(orbs, a_drop_is_its_base_times_spawn_mult_rounded_half_up_and_at_least_one) {
    static const struct {
        const char *settings;
        int amount;
    } cases[] = {{"", 2}, {"orbs.spawn_mult=0.5", 3}, {"orbs.spawn_mult=0.01", 1}, {"asteroids.hit_xp=30", 14}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *s = stage_empty("orbs.drag=1 %s", cases[i].settings);
        stage_do(s, "spawn_asteroid x=1000 y=1000; spawn_bullet x=900 y=1000 vx=6000");
        orr_entity drop = stage_entities(s, ORR_ORB)[0];
        assert_int(drop.orb.amount, cases[i].amount);
        assert_near(hypot(drop.vx, drop.vy), 180, 1e-6);
    }
}

Test(orbs, an_orb_closer_than_snap_radius_is_collected) {
    stage *s = collector("orbs.magnet_range=0");
    int64_t outside = orb_at(s, 20);
    int64_t within = orb_at(s, 19.99);
    assert_int(stage_count_events(s, ORR_EVENT_PICKUP), 1);
    orr_event pickup = stage_event(s, ORR_EVENT_PICKUP, 0);
    cr_assert(pickup.ship == 1 && pickup.target == within && pickup.amount == 5 && pickup.xp == 5);
    assert_int(stage_ship(s, 1).ship.xp, 5);
    cr_assert(stage_has(s, ORR_ORB, outside) && !stage_has(s, ORR_ORB, within));
}

Test(orbs, a_pickup_is_scaled_by_xp_gain_and_the_ring_then_rounded_half_up) {
    stage *s = collector("ring.count=10");
    orb_at(s, 0);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).xp, 3);
    stage_do(s, "set_ship ship=1 xp_gain=2.5");
    orb_at(s, 0);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).xp, 6);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).amount, 5);
}

Test(orbs, the_pull_grows_with_the_square_of_nearness) {
    static const double distances[] = {25, 50, 99};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        stage *s = collector("");
        double p = 1 - distances[i] / 100;
        assert_real(orb(s, orb_at(s, distances[i])).x, 1000 + distances[i] - 234 * 0.4 * (0.1 + 0.9 * p * p) / 60);
    }
}

Test(orbs, nothing_is_pulled_from_beyond_the_ships_own_magnet_range) {
    stage *s = collector("");
    int64_t id = orb_at(s, 100.01);
    assert_real(orb(s, id).x, 1100.01);
    stage_do(s, "set_ship ship=1 magnet=2.0002");
    assert_real(orb(s, id).x, 1100.01 - 234 * 0.4 * 0.325 / 60);
}

Test(orbs, an_orb_locks_on_once_it_has_been_pulled_past_lock_after) {
    /* Near 50 units it is pulled about 0.53 a tick: 3.7 after seven ticks and 4.3 after eight. */
    stage *s = collector("");
    int64_t id = stage_do(s, "spawn_orb x=1050 y=2000 vy=1 amount=5");
    stage_step(s, 6);
    assert_int(orb(s, id).orb.locked_to, 0);
    stage_step(s, 1);
    assert_int(orb(s, id).orb.locked_to, 1);
    assert_near(stage_field(s, "orbs", id, "vy"), 0, 0);
}

Test(orbs, a_locked_orb_speeds_up_threefold_each_second) {
    stage *s = collector("");
    int64_t id = orb_at(s, 1000);
    stage_do(s, "magnet ship=1");
    assert_real(orb(s, id).x, 2000 - 200 * pow(3, 1.0 / 60) / 60);
    stage_step(s, 58);
    double before = orb(s, id).x;
    stage_step(s, 1);
    assert_real(before - orb(s, id).x, 600.0 / 60);
}

Test(orbs, a_locked_orb_arrives_in_a_third_of_a_second_from_100_and_1_68_from_1000) {
    stage *s = collector("orbs.magnet_range=0");
    orb_at(s, 100);
    stage_queue(s, "magnet ship=1");
    assert_near((double)stage_await(s, ORR_EVENT_PICKUP, 200), 0.33 * 60, 1.25);
    orb_at(s, 1000);
    stage_queue(s, "magnet ship=1");
    assert_near((double)stage_await(s, ORR_EVENT_PICKUP, 200), 1.68 * 60, 1.25);
}

Test(orbs, a_locked_orb_moves_at_most_lock_step_max_of_the_distance) {
    stage *s = collector("orbs.lock_speed=100000");
    int64_t id = orb_at(s, 1000);
    stage_do(s, "magnet ship=1");
    assert_real(orb(s, id).x, 1050);
}

Test(orbs, a_locked_orb_passes_other_ships_by) {
    stage *s = collector("");
    orb_at(s, 500);
    stage_add_ship(s, 1250, 2000);
    stage_queue(s, "magnet ship=1");
    stage_await(s, ORR_EVENT_PICKUP, 200);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).ship, 1);
}

Test(orbs, an_orb_is_released_when_its_ship_dies_or_leaves) {
    static const char *const ends[] = {"hurt ship=1 amount=100", "leave ship=1", "leave ship=1; join ship=1"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        stage *s = collector("orbs.magnet_range=0");
        int64_t id = orb_at(s, 900);
        stage_do(s, "magnet ship=1");
        double x = orb(s, id).x;
        stage_do(s, "%s", ends[i]);
        assert_int(orb(s, id).orb.locked_to, 0);
        assert_real(orb(s, id).x, x);
    }
}

Test(orbs, an_orb_goes_to_the_nearest_living_ship_and_a_tie_to_the_lowest_id) {
    stage *s = stage_empty("");
    stage_do(s, "join ship=7; place_ship ship=7 x=990 y=2000; join ship=3; place_ship ship=3 x=1010 y=2000");
    orb_at(s, 0);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).ship, 3);
    orb_at(s, -1);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).ship, 7);
    stage_do(s, "hurt ship=7 amount=100");
    orb_at(s, -1);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).ship, 3);
}

Test(orbs, only_the_nearest_ship_pulls_even_if_another_has_the_reach) {
    stage *s = collector("");
    stage_add_ship(s, 1400, 2000);
    stage_do(s, "set_ship ship=2 magnet=10");
    assert_real(orb(s, orb_at(s, 150)).x, 1150);
}

Test(orbs, an_orb_drifts_and_then_slows) {
    stage *s = stage_empty("");
    int64_t id = stage_do(s, "spawn_orb x=500 y=500 vx=60 vy=-120 amount=1");
    assert_real(orb(s, id).x, 501);
    assert_real(orb(s, id).y, 498);
    assert_real(orb(s, id).vx, 60 * 0.92);
}

Test(orbs, orb_drag_is_per_sixtieth_of_a_second) {
    stage *s = stage_empty("world.tick_rate=20");
    assert_real(orb(s, stage_do(s, "spawn_orb x=500 y=500 vx=60 amount=1")).vx, 60 * pow(0.92, 3));
}

Test(orbs, orbs_stay_inside_the_world) {
    stage *s = stage_empty("");
    int64_t first = stage_do(s, "spawn_orb x=5 y=5 vx=-900 vy=-900 amount=1");
    int64_t second = stage_do(s, "spawn_orb x=6140 y=4090 vx=900 vy=900 amount=1");
    cr_assert(orb(s, first).x >= 0 && orb(s, first).y >= 0);
    cr_assert(orb(s, second).x <= 6144 && orb(s, second).y <= 4096);
}

Test(orbs, an_orb_that_ends_its_move_touching_the_ship_is_collected_at_once) {
    stage *s = collector("orbs.magnet_range=0");
    stage_do(s, "spawn_orb x=1030 y=2000 vx=-750 amount=1; spawn_orb x=1000 y=2030 vy=-690 amount=2; "
                "spawn_orb x=971 y=2000 radius=16 amount=4; spawn_orb x=1000 y=1970 radius=16 amount=8");
    assert_int(stage_ship(s, 1).ship.xp, 1 + 4);
}

Test(orbs, the_magnet_command_takes_orbs_that_were_locked_to_another_ship) {
    stage *s = collector("");
    stage_add_ship(s, 3000, 2000);
    int64_t id = orb_at(s, 900);
    stage_do(s, "magnet ship=1");
    stage_do(s, "magnet ship=2");
    assert_int(orb(s, id).orb.locked_to, 2);
}

Test(orbs, a_spawn_into_a_full_pool_is_dropped_and_the_ledger_balances) {
    stage *s = collector("orbs.capacity=2");
    stage_do(s, "set_ship ship=1 xp_gain=3; spawn_orb x=1000 y=2000 amount=1");
    stage_do(s, "spawn_orb x=1500 y=2000 amount=2; compress; spawn_orb x=1500 y=2000 amount=4; clear_orbs");
    stage_do(s, "spawn_orb x=1500 y=2000 amount=8; spawn_orb x=1500 y=2000 amount=16; spawn_orb x=9 y=9 amount=32");
    assert_int(stage_count(s, ORR_ORB), 2);
    assert_int(stage_field(s, "ledger", 0, "spawned"), 63);
    assert_int(stage_field(s, "ledger", 0, "collected"), 1);
    assert_int(stage_field(s, "ledger", 0, "compressed"), 2);
    assert_int(stage_field(s, "ledger", 0, "dropped"), 4 + 32);
}

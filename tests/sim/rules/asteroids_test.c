#include "tests/support/world.h"

TestSuite(asteroids, .timeout = TIMEOUT_S);

/* Asteroid 1: a box from (960, 970, -20) to (1040, 1030, 20). */
#define ROCK "spawn_asteroid x=1000 y=1000 hx=40 hy=30 hz=20 radius=30"
/* From x = 900 to 1100 in one tick. */
#define SHOT "spawn_bullet x=900 vx=12000"

static stage *one_rock(const char *settings) {
    stage *s = stage_empty("ship.shield_s=0 %s", settings);
    stage_do(s, ROCK);
    return s;
}

static orr_entity rock(const stage *s) {
    return stage_entity(s, ORR_ASTEROID, 1);
}

static size_t hits_of(stage *s, const char *commands) {
    stage_do(s, "%s", commands);
    return stage_count_events(s, ORR_EVENT_HIT);
}

/* ---- The field ---- */

Test(asteroids, generated_rocks_have_sizes_in_range_and_always_cross_the_plane) {
    stage *s = stage_empty("asteroids.count=1000");
    const orr_entity *rocks = stage_entities(s, ORR_ASTEROID);
    for (const orr_entity *r = rocks; r < rocks + 1000; r++) {
        assert_near(r->radius, 40, 20);
        assert_near(r->asteroid.hx / r->radius, 1, 0.4);
        assert_near(r->asteroid.hy / r->radius, 1, 0.4);
        assert_near(r->asteroid.hz / r->radius, 1, 0.4);
        assert_real(hypot(hypot(r->asteroid.qx, r->asteroid.qy), hypot(r->asteroid.qz, r->asteroid.qw)), 1);
        assert_near(r->vz, 0, 0);
        assert_near(r->z, 0, 0.4 * fmin(r->asteroid.hx, fmin(r->asteroid.hy, r->asteroid.hz)));
    }
}

Test(asteroids, spin_is_in_the_worlds_frame) {
    /* A quarter turn about x, then a quarter turn about the world's z, is a third of a turn about (1, 1, 1). */
    stage *s = stage_empty("");
    stage_queue(s, ROCK " qx=%.17g qw=%.17g wz=%.17g", M_SQRT1_2, M_SQRT1_2, M_PI / 2);
    stage_step(s, 60);
    assert_near(rock(s).asteroid.qx, 0.5, 1e-3);
    assert_near(rock(s).asteroid.qy, 0.5, 1e-3);
    assert_near(rock(s).asteroid.qz, 0.5, 1e-3);
    assert_near(rock(s).asteroid.qw, 0.5, 1e-3);
}

Test(asteroids, rocks_drift_through_each_other) {
    stage *s = stage_empty("");
    stage_queue(s, ROCK " vx=200 vy=-6; spawn_asteroid x=1100 y=1000");
    stage_step(s, 60);
    assert_real(rock(s).x, 1200);
    assert_real(rock(s).y, 994);
    assert_real(stage_entity(s, ORR_ASTEROID, 2).x, 1100);
}

Test(asteroids, a_rock_wraps_once_wholly_outside_and_the_jump_hits_nothing) {
    stage *s = stage_empty("ship.shield_s=0");
    stage_add_ship(s, 3000, 1000);
    stage_queue(s, ROCK " x=6144 vx=60; spawn_bullet x=4000 y=1000 vx=1; set ship.bullet_life_s=10");
    stage_step(s, 39);
    assert_real(rock(s).x, 6183);
    stage_step(s, 21);
    cr_assert_lt(rock(s).x, -30);
    assert_int(s->event_count, 0);
}

Test(asteroids, a_rock_that_is_gone_is_replaced_ten_seconds_later_out_of_view) {
    stage *s = stage_empty("asteroids.count=40 ship.shield_s=60");
    stage_add_ship(s, 3000, 2000);
    for (int id = 1; id <= 40; id++) stage_queue(s, "remove kind=asteroid id=%d", id);
    stage_step(s, 600);
    assert_int(stage_count(s, ORR_ASTEROID), 0);
    stage_step(s, 1);
    assert_int(stage_count(s, ORR_ASTEROID), 40);
    uint32_t slots[40];
    assert_int(orr_world_view(s->world, ORR_ASTEROID, orr_world_view_box(s->world, 3000, 2000, 0), slots), 0);
}

Test(asteroids, a_rock_is_replaced_in_view_if_there_is_nowhere_else) {
    stage *s = stage_empty("asteroids.count=1 world.width=600 world.height=400");
    stage_queue(s, "join; remove kind=asteroid id=1");
    stage_step(s, 602);
    assert_int(stage_count(s, ORR_ASTEROID), 1);
}

/* ---- Hits ---- */

Test(asteroids, a_hit_uses_up_the_bullet_and_says_who_what_where_and_which_way) {
    stage *s = one_rock("");
    stage_add_ship(s, 3000, 3000);
    stage_do(s, SHOT " y=1010 z=5 ship=1");
    orr_event hit = stage_event(s, ORR_EVENT_HIT, 0);
    cr_assert(hit.part == ORR_ASTEROID && hit.ship == 1 && hit.target == 1);
    assert_real(hit.x, 960);
    assert_real(hit.y, 1010);
    assert_real(hit.z, 5);
    assert_real(hit.dx, 1);
    assert_real(hit.nx, -40 / sqrt(40 * 40 + 10 * 10 + 5 * 5));
    assert_int(stage_count(s, ORR_BULLET), 0);
}

Test(asteroids, hits_are_exact_in_three_dimensions) {
    assert_int(hits_of(one_rock(""), SHOT " y=1029.99 z=19.99"), 1);
    assert_int(hits_of(one_rock(""), SHOT " y=1030.01"), 0);
    assert_int(hits_of(one_rock(""), SHOT " y=1000 z=-20.01"), 0);
    assert_int(hits_of(one_rock(""), "spawn_bullet x=1039 y=1029 z=5000 vz=-10000000"), 1);
}

Test(asteroids, a_quaternion_turns_the_box_clockwise_on_screen) {
    /* An eighth of a turn about z lays the long axis along (1, 1). */
    stage *s = stage_empty("");
    stage_do(s, "spawn_asteroid x=1000 y=1000 hx=100 hy=5 hz=5 qz=%.17g qw=%.17g", sin(M_PI / 8), cos(M_PI / 8));
    assert_int(hits_of(s, "spawn_bullet x=1050 y=950 z=50 vz=-6000"), 0);
    assert_int(hits_of(s, "spawn_bullet x=1050 y=1050 z=50 vz=-6000"), 1);
}

Test(asteroids, a_fast_rock_cannot_jump_a_slow_bullet) {
    assert_int(hits_of(stage_empty(""), ROCK " vx=12000; spawn_bullet x=1100 y=1000 vy=1"), 1);
}

Test(asteroids, a_spinning_rock_cannot_jump_a_slow_bullet) {
    /* The rod turns from 0 to 0.5 radians in the tick, and the bullet waits at 0.25. */
    stage *s = stage_empty("");
    assert_int(hits_of(s, "spawn_asteroid x=1000 y=1000 hx=100 hy=5 hz=5 wz=30; spawn_bullet x=1078 y=1020"), 1);
}

Test(asteroids, the_first_thing_on_the_path_takes_the_bullet_whatever_its_kind) {
    static const struct {
        double rock_x, roid_x, ship_x;
        orr_kind first;
    } cases[] = {{970, 1040, 1080, ORR_ASTEROID}, {1040, 930, 970, ORR_ROID}, {1080, 990, 930, ORR_SHIP}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *s = stage_empty("ship.shield_s=0 ship.pvp=true");
        stage_add_ship(s, cases[i].ship_x, 300);
        stage_do(s, ROCK " x=%g y=300; spawn_roid x=%g y=300 radius=5; " SHOT " y=300", cases[i].rock_x,
                 cases[i].roid_x);
        assert_int(stage_count_events(s, ORR_EVENT_HIT), 1);
        assert_int(stage_event(s, ORR_EVENT_HIT, 0).part, cases[i].first);
    }
}

Test(asteroids, of_two_rocks_the_nearer_is_hit_and_a_tie_goes_to_the_lowest_id) {
    stage *s = one_rock("");
    stage_do(s, ROCK "; " SHOT " y=1000");
    assert_int(stage_event(s, ORR_EVENT_HIT, 0).target, 1);
    stage_do(s, ROCK " x=990; " SHOT " y=1000");
    assert_int(stage_event(s, ORR_EVENT_HIT, 0).target, 3);
}

Test(asteroids, a_bullet_meets_a_rock_at_the_size_that_the_one_before_it_left) {
    stage *s = one_rock("asteroids.shrink=0.5");
    assert_int(hits_of(s, SHOT " y=1000; " SHOT " y=1020; " SHOT " y=1010"), 2);
    assert_real(stage_event(s, ORR_EVENT_HIT, 0).x, 960);
    assert_real(stage_event(s, ORR_EVENT_HIT, 1).x, 980);
}

Test(asteroids, bullets_find_the_other_rocks_after_one_breaks_in_their_tick) {
    stage *s = one_rock("asteroids.shrink=0.7");
    stage_do(s, ROCK " x=1090; " ROCK " y=2000");
    assert_int(hits_of(s, SHOT " y=1000; " SHOT " y=1000; " SHOT " y=2000"), 3);
    for (size_t i = 0; i < 3; i++) assert_int(stage_event(s, ORR_EVENT_HIT, i).target, (int64_t)i + 1);
}

Test(asteroids, a_hit_pushes_along_the_bullet_and_spins_about_n_cross_v) {
    stage *s = one_rock("");
    stage_do(s, "spawn_bullet x=950 y=1009 vx=1200");
    double k = 6.0 / 30;
    assert_real(rock(s).vx, k);
    assert_real(rock(s).vy, 0);
    /* n is (-40, 9, 0) / 41. */
    assert_real(rock(s).asteroid.wz, 0.0008 * k * -(9.0 / 41) * 1200);
    assert_real(rock(s).asteroid.wx, 0);
}

Test(asteroids, the_push_uses_the_original_radius_but_no_less_than_twenty) {
    stage *s = one_rock("");
    for (int i = 0; i < 10; i++) stage_do(s, SHOT " y=1000");
    assert_real(rock(s).vx, 10 * 6.0 / 30);
    s = stage_empty("");
    stage_do(s, ROCK " radius=5; " SHOT " y=1000");
    assert_real(rock(s).vx, 6.0 / 20);
}

Test(asteroids, spin_stops_at_spin_max) {
    stage *s = one_rock("");
    stage_do(s, "spawn_bullet x=900 y=1020 z=15 vx=1000000");
    assert_real(hypot(rock(s).asteroid.wx, hypot(rock(s).asteroid.wy, rock(s).asteroid.wz)), 3);
}

Test(asteroids, each_hit_takes_the_same_share_of_the_original_size) {
    stage *s = one_rock("");
    for (int i = 0; i < 10; i++) stage_do(s, SHOT " y=1000");
    assert_real(rock(s).radius, 30 * 0.85);
    assert_real(rock(s).asteroid.hx, 40 * 0.85);
    assert_real(rock(s).asteroid.hy, 30 * 0.85);
    assert_real(rock(s).asteroid.hz, 20 * 0.85);
}

Test(asteroids, a_rock_goes_on_the_41st_hit_whatever_the_damage) {
    static const char *const guns[] = {"ship.damage=0", "ship.damage=1000"};
    for (size_t gun = 0; gun < COUNT_OF(guns); gun++) {
        stage *s = one_rock(guns[gun]);
        for (int i = 0; i < 40; i++) stage_do(s, SHOT " y=1000");
        assert_int(rock(s).asteroid.hits, 40);
        stage_do(s, SHOT " y=1000");
        assert_int(stage_event(s, ORR_EVENT_ASTEROID_BROKEN, 0).target, 1);
        assert_int(stage_count(s, ORR_ASTEROID), 0);
    }
}

Test(asteroids, the_breaking_hit_drops_its_own_orb_and_eight_more_and_the_next_bullet_flies_on) {
    stage *s = one_rock("asteroids.shrink=0.7");
    assert_int(hits_of(s, SHOT " y=1000; " SHOT " y=1000"), 1);
    assert_int(stage_count(s, ORR_BULLET), 1);
    assert_int(stage_count(s, ORR_ORB), 9);
    assert_int(stage_field(s, "ledger", 0, "spawned"), 2 + 8 * 9);
}

Test(asteroids, one_broken_rock_in_twenty_locks_every_orb_to_its_breaker) {
    stage *s = stage_empty("asteroids.shrink=0.7");
    stage_add_ship(s, 3000, 3000);
    int magnets = 0;
    for (int i = 0; i < 2000; i++) {
        stage_do(s, "clear_orbs; spawn_orb x=9 y=9 amount=1; " ROCK "; " SHOT " y=1000 ship=1");
        magnets += stage_entities(s, ORR_ORB)[0].orb.locked_to == 1;
    }
    assert_near(magnets, 100, 35);
}

/* ---- Rams and ripples ---- */

Test(asteroids, a_ram_kills_the_ship_and_leaves_the_rock_unchanged) {
    stage *s = one_rock("asteroids.exact_rams=false");
    stage_add_ship(s, 945.9, 1000);
    cr_assert(stage_ship(s, 1).ship.alive);
    stage_do(s, "place_ship ship=1 x=946.1 y=956.1");
    cr_assert(stage_event(s, ORR_EVENT_RAM, 0).ship == 1 && stage_event(s, ORR_EVENT_RAM, 0).target == 1);
    cr_assert_not(stage_ship(s, 1).ship.alive);
    cr_assert(rock(s).radius == 30 && rock(s).vx == 0 && rock(s).asteroid.hits == 0);
    assert_int(stage_count(s, ORR_ORB), 0);
}

Test(asteroids, a_ship_rams_only_the_lowest_id_of_rocks_touched_at_once) {
    stage *s = one_rock("");
    stage_do(s, ROCK "; " ROCK "; remove kind=asteroid id=1; " ROCK "; join; place_ship ship=1 x=1000 y=1000");
    assert_int(stage_count_events(s, ORR_EVENT_RAM), 1);
    assert_int(stage_event(s, ORR_EVENT_RAM, 0).target, 2);
}

Test(asteroids, a_fast_ship_cannot_jump_a_rock) {
    stage *s = one_rock("ship.max_speed=50000");
    stage_do(s, "join; place_ship ship=1 x=700 y=1000 vx=40000");
    assert_int(stage_count_events(s, ORR_EVENT_RAM), 1);
}

Test(asteroids, a_hit_and_a_ram_start_ripples_that_last_a_second) {
    stage *s = one_rock("debris.per_death=0 ship.respawn_s=10");
    stage_do(s, SHOT " y=1000");
    stage_step(s, 29);
    stage_add_ship(s, 1000, 1040);
    assert_int(rock(s).asteroid.ripple_count, 2);
    const orr_ripple *ripples = rock(s).asteroid.ripples;
    assert_near(ripples[0].amplitude, 0.18, 1e-6);
    assert_near(ripples[0].nx, -1, 1e-6);
    assert_near(ripples[1].amplitude, 0.6, 1e-6);
    assert_near(ripples[1].ny, 1, 1e-3);
    stage_step(s, 28);
    assert_int(rock(s).asteroid.ripple_count, 2);
    stage_step(s, 2);
    assert_int(rock(s).asteroid.ripple_count, 1);
}

Test(asteroids, the_ninth_ripple_replaces_the_oldest) {
    stage *s = one_rock("");
    for (int i = 0; i < 9; i++) stage_do(s, SHOT " y=1000");
    assert_int(rock(s).asteroid.ripple_count, 8);
    assert_int(rock(s).asteroid.ripples[0].tick, 2);
    assert_int(rock(s).asteroid.ripples[7].tick, 9);
}

#include "tests/support/world.h"

TestSuite(rounds, .timeout = TIMEOUT_S);

#define ONE_ROID "ring.count=1 ring.speed=0 ship.shield_s=0"

/* Flies ship 1 into the oldest roid. */
static void ram_a_roid(stage *s) {
    orr_entity roid = stage_entities(s, ORR_ROID)[0];
    stage_do(s, "place_ship ship=1 x=%.17g y=%.17g", roid.x, roid.y);
}

Test(rounds, breaking_the_last_roid_ends_the_round) {
    stage *s = stage_empty(ONE_ROID " ring.count=2");
    stage_add_ship(s, 1000, 2000);
    ram_a_roid(s);
    cr_assert_eq(stage_status(s).phase, ORR_PLAYING);
    ram_a_roid(s);
    stage_step(s, 1);
    cr_assert_eq(stage_event(s, ORR_EVENT_ROUND_OVER, 0).ending, ORR_ENDING_RING_BROKEN);
    cr_assert_eq(stage_status(s).phase, ORR_INTERMISSION);
}

Test(rounds, a_round_that_began_with_no_roids_never_ends) {
    stage *s = stage_empty("ship.shield_s=0");
    stage_add_ship(s, 1000, 300);
    stage_queue(s, "spawn_roid x=1000 y=300 radius=5");
    stage_step(s, 600);
    assert_int(stage_count_events(s, ORR_EVENT_ROID_BROKEN), 1);
    assert_int(stage_count_events(s, ORR_EVENT_ROUND_OVER), 0);
}

Test(rounds, the_time_limit_ends_the_round) {
    stage *s = stage_empty("world.time_limit_s=3");
    stage_await(s, ORR_EVENT_ROUND_OVER, 1000);
    assert_int(stage_event(s, ORR_EVENT_ROUND_OVER, 0).tick, 181);
    cr_assert_eq(stage_event(s, ORR_EVENT_ROUND_OVER, 0).ending, ORR_ENDING_TIME);
}

Test(rounds, the_next_round_starts_after_the_intermission_and_lasts_as_long) {
    stage *s = stage_empty("world.time_limit_s=3");
    stage_await(s, ORR_EVENT_ROUND_OVER, 1000);
    assert_int(stage_await(s, ORR_EVENT_ROUND_START, 1000), 600);
    assert_int(stage_count_events(s, ORR_EVENT_ROUND_OVER), 0);
    assert_int(stage_status(s).round, 2);
    cr_assert_eq(stage_status(s).phase, ORR_PLAYING);
    assert_int(stage_await(s, ORR_EVENT_ROUND_OVER, 1000), 181);
}

Test(rounds, score_is_xp_plus_a_hundred_for_each_talent_best_first) {
    stage *s = stage_empty(ONE_ROID " ring.talents=1");
    for (int i = 0; i < 3; i++) stage_add_ship(s, 1000, 2000);
    stage_do(s, "give_xp ship=1 amount=7; give_xp ship=2 amount=300; give_xp ship=3 amount=107");
    ram_a_roid(s);
    stage_step(s, 1);
    orr_event over = stage_event(s, ORR_EVENT_ROUND_OVER, 0);
    static const orr_score expected[] = {{2, 300}, {1, 107}, {3, 107}};
    assert_int(over.scores.count, 3);
    cr_assert_arr_eq(over.scores.items, expected, sizeof expected);
}

Test(rounds, the_next_level_comes_from_the_next_seed) {
    stage *s = stage_default("world.seed=41");
    stage *fresh = stage_default("world.seed=42");
    stage_do(s, "new_round");
    stage_step(fresh, 1);
    static const orr_kind kinds[] = {ORR_TERRAIN, ORR_ROID, ORR_ASTEROID};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        size_t count = stage_count(fresh, kinds[k]);
        assert_int(stage_count(s, kinds[k]), count);
        const orr_entity *got = stage_entities(s, kinds[k]);
        const orr_entity *expected = stage_entities(fresh, kinds[k]);
        for (size_t i = 0; i < count; i++) {
            assert_real(got[i].x, expected[i].x);
            assert_real(got[i].y, expected[i].y);
        }
    }
}

Test(rounds, the_next_level_uses_the_current_tunables) {
    stage *s = stage_empty("");
    stage_do(s, "set ring.count=40; set terrain.pieces=3");
    assert_int(stage_count(s, ORR_ROID) + stage_count(s, ORR_TERRAIN), 0);
    assert_real(stage_status(s).integrity, 0);
    stage_do(s, "new_round");
    assert_int(stage_count(s, ORR_ROID), 40);
    assert_int(stage_count(s, ORR_TERRAIN), 3);
}

Test(rounds, only_ids_names_and_inputs_carry_over) {
    stage *s = stage_empty("ship.shield_s=0");
    stage_do(s, "join ship=5 name=Ada; place_ship ship=5 x=1000 y=300; input ship=5 move_x=9 aim=77; "
                "spawn_roid x=1000 y=300 radius=5 talent=true; give_xp ship=5 amount=500; set_ship ship=5 magnet=3");
    stage_do(s, "compress; hurt ship=5 amount=1000; spawn_orb x=9 y=9 amount=1; spawn_bullet x=9 y=9 vx=1; "
                "spawn_asteroid x=3000 y=3000; seal_arena x=3000 y=2000");
    stage_do(s, "new_round");

    orr_entity ship = stage_ship(s, 5);
    cr_assert_str_eq(ship.ship.name, "Ada");
    assert_int(ship.ship.input.move_x, 9);
    assert_int(ship.ship.input.aim, 77);
    cr_assert(ship.ship.alive);
    assert_real(ship.ship.hp, 100);
    assert_real(ship.ship.magnet_range, 100);
    assert_int(ship.ship.xp + ship.ship.level + ship.ship.talents + ship.ship.score + ship.ship.deaths, 0);
    for (orr_kind kind = ORR_ORB; kind <= ORR_ROID; kind++) assert_int(stage_count(s, kind), 0);
    assert_real(stage_status(s).compression_yield, 1);
    assert_real(stage_status(s).arena_half, 0);
}

Test(rounds, play_goes_on_in_an_intermission_but_scores_stand_still) {
    stage *s = stage_empty("world.time_limit_s=1");
    stage_queue(s, "join; place_ship ship=1 x=1000 y=1000; give_xp ship=1 amount=7");
    stage_await(s, ORR_EVENT_ROUND_OVER, 100);
    stage_do(s, "spawn_orb x=1000 y=1000 amount=5");
    assert_int(stage_ship(s, 1).ship.xp, 12);
    assert_int(stage_ship(s, 1).ship.score, 7);
}

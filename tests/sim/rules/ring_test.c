#include "tests/support/world.h"

#include <stdlib.h>

TestSuite(ring, .timeout = TIMEOUT_S);

/* Hits whatever is at (1000, 300) within the tick. */
#define SHOT "spawn_bullet x=1000 y=400 vy=-12000"

static size_t roids_in(const stage *s, orr_box box) {
    uint32_t *slots = mem_alloc(orr_world_slots(s->world, ORR_ROID) + 1, sizeof *slots);
    size_t count = orr_world_view(s->world, ORR_ROID, box, slots);
    free(slots);
    return count;
}

Test(ring, roids_fill_the_band_and_thirty_hoard_a_talent) {
    stage *s = stage_default("");
    const orr_entity *roids = stage_entities(s, ORR_ROID);
    int talents = 0;
    int quarters[4] = {0};
    for (size_t i = 0; i < 1500; i++) {
        assert_near(roids[i].y, 306, 50);
        assert_near(roids[i].radius, 5.5, 4.5);
        assert_real(roids[i].roid.hp, 20);
        quarters[(int)(roids[i].x / 1536) % 4]++;
        talents += roids[i].roid.talent;
    }
    assert_int(talents, 30);
    assert_int(stage_status(s).talents, 30);
    for (int i = 0; i < 4; i++) assert_near(quarters[i], 375, 70);
}

Test(ring, a_ring_holds_at_most_sixteen_roids_per_unit_of_width) {
    orr_config *fits = config_from_text("world.width=1000 ring.count=16000");
    orr_config *overfull = config_from_text("world.width=1000 ring.count=16001");
    orr_error error;
    assert_int(orr_config_check(fits, &error, 1), 0);
    assert_int(orr_config_check(overfull, &error, 1), 1);
    orr_config_destroy(fits);
    orr_config_destroy(overfull);
}

Test(ring, roids_move_at_the_rings_speed_and_wrap_either_way) {
    stage *s = stage_empty("");
    int64_t id = stage_do(s, "spawn_roid x=6100 y=300 radius=5");
    stage_step(s, 59);
    assert_near(stage_entity(s, ORR_ROID, id).x, 16, 0.01);
    stage_queue(s, "set ring.speed=-90");
    stage_step(s, 60);
    assert_near(stage_entity(s, ORR_ROID, id).x, 6070, 0.01);
    assert_real(stage_entity(s, ORR_ROID, id).y, 300);
}

Test(ring, a_box_query_treats_roids_as_squares_and_looks_across_the_seam) {
    stage *s = stage_empty("ring.speed=0");
    stage_do(s, "spawn_roid x=1000 y=300 radius=10; spawn_roid x=6142 y=300 radius=10");
    assert_int(roids_in(s, (orr_box){1009, 309, 1020, 320}), 1);
    assert_int(roids_in(s, (orr_box){1011, 300, 1020, 320}), 0);
    assert_int(roids_in(s, (orr_box){0, 290, 5, 310}), 1);
    assert_int(roids_in(s, (orr_box){0, 400, 6144, 500}), 0);
}

Test(ring, a_roid_breaks_when_bullets_have_taken_its_hit_points) {
    stage *s = stage_empty("ring.speed=0");
    int64_t id = stage_do(s, "spawn_roid x=1000 y=300 radius=5");
    stage_do(s, SHOT);
    assert_real(stage_entity(s, ORR_ROID, id).roid.hp, 10);
    cr_assert_eq(stage_event(s, ORR_EVENT_HIT, 0).part, ORR_ROID);
    assert_real(stage_event(s, ORR_EVENT_HIT, 0).y, 305);
    stage_do(s, SHOT);
    assert_int(stage_event(s, ORR_EVENT_ROID_BROKEN, 0).target, id);
    assert_int(stage_count(s, ORR_ROID) + stage_count(s, ORR_BULLET), 0);
}

Test(ring, a_roid_that_touches_a_ship_breaks_and_hurts_it) {
    stage *s = stage_empty("ship.shield_s=0 ring.speed=0");
    stage_add_ship(s, 1000, 300);
    int64_t spared = stage_do(s, "spawn_roid x=1014.8 y=314.8 radius=5; spawn_roid x=985 y=285 radius=5; "
                                 "spawn_roid x=980.9 y=300 radius=5");
    assert_real(stage_ship(s, 1).ship.hp, 75);
    assert_int(stage_event(s, ORR_EVENT_ROID_BROKEN, 0).ship, 1);
    cr_assert(stage_has(s, ORR_ROID, spared) && stage_count(s, ORR_ROID) == 2);
}

Test(ring, a_roid_that_touches_two_ships_at_once_goes_to_the_lowest_id) {
    stage *s = stage_empty("ship.shield_s=0 ring.speed=0");
    stage_do(s, "join ship=9; place_ship ship=9 x=990 y=300; join ship=4; place_ship ship=4 x=1010 y=300");
    stage_do(s, "spawn_roid x=1000 y=300 radius=5");
    assert_real(stage_ship(s, 4).ship.hp, 75);
    assert_real(stage_ship(s, 9).ship.hp, 100);
}

Test(ring, a_fast_roid_cannot_jump_a_ship_or_a_bullet) {
    stage *s = stage_empty("ship.shield_s=0 ring.speed=12000");
    stage_add_ship(s, 1000, 270);
    stage_do(s, "spawn_roid x=900 y=270 radius=1; spawn_roid x=900 y=340 radius=1; spawn_bullet x=1000 y=340 vx=1");
    assert_real(stage_ship(s, 1).ship.hp, 75);
    assert_int(stage_count_events(s, ORR_EVENT_HIT), 1);
}

Test(ring, a_bullet_misses_a_roid_that_has_gone_by_the_time_it_arrives) {
    stage *s = stage_empty("ring.speed=12000");
    stage_do(s, "spawn_roid x=1000 y=300 radius=5; " SHOT);
    assert_int(stage_count_events(s, ORR_EVENT_HIT), 0);
}

Test(ring, the_multiplier_falls_with_integrity_down_to_its_minimum) {
    stage *s = stage_empty("ring.count=4");
    assert_real(stage_status(s).integrity, 1);
    assert_real(stage_status(s).ring_multiplier, 0.5);
    stage_do(s, "remove kind=roid id=%ld", stage_entities(s, ORR_ROID)[0].id);
    assert_real(stage_status(s).integrity, 0.75);
    assert_real(stage_status(s).ring_multiplier, 0.625);
    for (int i = 0; i < 4; i++) stage_do(s, "spawn_roid x=9 y=300 radius=1");
    assert_real(stage_status(s).integrity, 1.75);
    assert_real(stage_status(s).ring_multiplier, 0.25);
}

Test(ring, a_count_of_zero_means_no_integrity_whatever_is_spawned) {
    stage *s = stage_empty("");
    stage_do(s, "spawn_roid x=9 y=300 radius=1");
    assert_real(stage_status(s).integrity, 0);
    assert_real(stage_status(s).ring_multiplier, 1);
}

Test(ring, a_talent_goes_to_the_ship_that_lands_the_last_hit) {
    stage *s = stage_empty("ring.speed=0");
    stage_add_ship(s, 1000, 2000);
    stage_add_ship(s, 1000, 2000);
    stage_do(s, "spawn_roid x=1000 y=300 radius=5 talent=true; " SHOT " ship=1");
    stage_do(s, SHOT " ship=2");
    assert_int(stage_event(s, ORR_EVENT_TALENT, 0).ship, 2);
    assert_int(stage_ship(s, 1).ship.talents, 0);
    assert_int(stage_ship(s, 2).ship.talents, 1);
    assert_int(stage_status(s).talents, 0);
}

Test(ring, a_talent_is_lost_to_a_bullet_with_no_owner) {
    stage *s = stage_empty("ring.speed=0 ring.roid_hp=1");
    stage_add_ship(s, 1000, 2000);
    stage_do(s, "spawn_roid x=1000 y=300 radius=5 talent=true; " SHOT);
    assert_int(stage_count_events(s, ORR_EVENT_ROID_BROKEN), 1);
    assert_int(stage_ship(s, 1).ship.talents + stage_status(s).talents, 0);
}

Test(ring, a_roid_is_as_deep_as_it_is_wide) {
    stage *s = stage_empty("ring.speed=0");
    stage_do(s, "spawn_roid x=1000 y=300 radius=5; " SHOT " z=4.9; " SHOT " z=-5.1");
    assert_int(stage_count_events(s, ORR_EVENT_HIT), 1);
}

Test(ring, a_ship_breaks_roids_in_the_order_it_reaches_them_until_it_dies) {
    stage *s = stage_empty("ship.max_speed=50000 ring.speed=0");
    stage_queue(s, "join; place_ship ship=1 x=1000 y=300 vx=30000");
    for (int i = 6; i > 0; i--) stage_queue(s, "spawn_roid x=%d y=300 radius=5", 1000 + 50 * i);
    stage_step(s, 1);
    assert_int(stage_count(s, ORR_ROID), 2);
    cr_assert(stage_has(s, ORR_ROID, 1) && stage_has(s, ORR_ROID, 2));
}

/* ---- Compression ---- */

Test(ring, compression_turns_free_orbs_into_a_roid_for_every_25_xp_rounded_up) {
    stage *s = stage_empty("ring.count=100");
    stage_add_ship(s, 1000, 2000);
    int64_t locked = stage_do(s, "spawn_orb x=3000 y=2000 amount=99");
    stage_do(s, "magnet ship=1; spawn_orb x=500 y=900 amount=20; spawn_orb x=900 y=900 amount=20; "
                "spawn_orb x=700 y=900 amount=10; spawn_orb x=300 y=900 amount=1; compress");
    assert_int(stage_status(s).roids, 103);
    assert_int(stage_event(s, ORR_EVENT_COMPRESS, 0).other, 3);
    assert_int(stage_event(s, ORR_EVENT_COMPRESS, 0).amount, 51);
    assert_int(stage_count(s, ORR_ORB), 1);
    cr_assert(stage_has(s, ORR_ORB, locked));
    stage_do(s, "spawn_orb x=500 y=900 amount=50; compress");
    assert_int(stage_status(s).roids, 105);
}

Test(ring, compression_stops_adding_roids_at_integrity_max) {
    stage *s = stage_empty("ring.count=100");
    stage_do(s, "spawn_orb x=500 y=900 amount=100000; compress");
    assert_int(stage_status(s).roids, 150);
    assert_int(stage_count(s, ORR_ORB), 0);
}

Test(ring, compression_refills_the_asteroid_field_once) {
    stage *s = stage_empty("asteroids.count=5");
    stage_do(s, "remove kind=asteroid id=%ld", stage_entities(s, ORR_ASTEROID)[0].id);
    stage_do(s, "compress");
    assert_int(stage_count(s, ORR_ASTEROID), 5);
    stage_step(s, 700);
    assert_int(stage_count(s, ORR_ASTEROID), 5);
}

Test(ring, each_compression_raises_the_yield_of_drops_up_to_yield_max) {
    stage *s = stage_empty("asteroids.hit_xp=100");
    for (int i = 1; i <= 10; i++) {
        stage_do(s, "compress");
        assert_real(stage_status(s).compression_yield, fmin(3, 1 + 0.25 * i));
    }
    stage_do(s, "spawn_asteroid x=1000 y=300; " SHOT);
    assert_int(stage_entities(s, ORR_ORB)[0].orb.amount, 135);
}

Test(ring, the_compress_button_has_one_cooldown_for_everybody) {
    stage *s = stage_empty("ring.count=1");
    stage_do(s, "join; join; input ship=2 compress=true; input ship=1 compress=true");
    assert_int(stage_count_events(s, ORR_EVENT_COMPRESS), 1);
    assert_int(stage_event(s, ORR_EVENT_COMPRESS, 0).ship, 1);
    stage_queue(s, "input ship=1");
    assert_int(stage_await(s, ORR_EVENT_COMPRESS, 4000), 3600);
    assert_int(stage_event(s, ORR_EVENT_COMPRESS, 0).ship, 2);
}

#define PRESS "join; place_ship ship=1 x=3000 y=3000; spawn_orb x=100 y=100 amount=50; input ship=1 compress=true"

Test(ring, a_game_can_turn_the_compress_button_off) {
    stage *s = stage_empty("ring.count=10 ring.compress_button=false");
    stage_do(s, PRESS);
    cr_assert(stage_count(s, ORR_ORB) == 1 && stage_count(s, ORR_ROID) == 10);
}

Test(ring, with_no_ring_the_button_does_nothing_and_only_the_command_builds_one) {
    stage *old = stage_empty("revision=2"), *s = stage_empty("");
    stage_do(old, PRESS);
    assert_int(stage_count(old, ORR_ROID), 2);
    stage_do(s, PRESS);
    cr_assert(stage_count(s, ORR_ORB) == 1 && stage_count(s, ORR_ROID) == 0);
    stage_do(s, "compress");
    cr_assert(stage_count(s, ORR_ORB) == 0 && stage_count(s, ORR_ROID) == 2);
}

Test(ring, there_is_no_compression_during_an_intermission) {
    stage *s = stage_empty("world.time_limit_s=1");
    stage_await(s, ORR_EVENT_ROUND_OVER, 100);
    stage_refuse(s, "compress");
    stage_do(s, "join; input ship=1 compress=true");
    assert_int(stage_count_events(s, ORR_EVENT_COMPRESS), 0);
}

Test(ring, the_compress_command_ignores_the_cooldown_but_starts_it_and_dead_ships_cannot_press) {
    stage *s = stage_empty("ring.compress_cooldown_s=1");
    stage_do(s, "join; hurt ship=1 amount=100; input ship=1 compress=true");
    assert_int(stage_count_events(s, ORR_EVENT_COMPRESS), 0);
    stage_do(s, "compress; compress");
    assert_int(stage_count_events(s, ORR_EVENT_COMPRESS), 2);
    assert_int(stage_status(s).compress_ready_tick, 1 + 60);
}

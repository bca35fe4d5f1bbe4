/* Flying and firing. */
#include "tests/support/world.h"

TestSuite(ships, .timeout = TIMEOUT_S);

static stage *lone_ship(const char *settings) {
    stage *s = stage_empty("%s", settings);
    stage_add_ship(s, 3000, 2000);
    stage_queue(s, "input ship=1 aim=0");
    stage_step(s, 60);
    return s;
}

static double speed_of(orr_entity entity) {
    return hypot(entity.vx, entity.vy);
}

/* Slow bullets that outlive the test, so that they can be counted. */
#define COUNTABLE "ship.bullet_speed=1 ship.bullet_life_s=20"

static size_t shots_in(stage *s, int64_t ticks) {
    size_t before = stage_count(s, ORR_BULLET);
    stage_queue(s, "input ship=1 fire=true");
    stage_step(s, ticks);
    return stage_count(s, ORR_BULLET) - before;
}

Test(ships, a_new_ship_is_whole_and_at_level_zero) {
    orr_entity ship = stage_ship(lone_ship(""), 1);
    cr_assert(ship.ship.alive);
    assert_real(ship.radius, 14);
    assert_real(ship.ship.hp, 100);
    assert_int(ship.ship.level, 0);
}

Test(ships, a_full_stick_gives_full_thrust_and_y_runs_down) {
    stage *s = lone_ship("ship.drag=1");
    stage_queue(s, "input ship=1 move_y=127");
    stage_step(s, 10);
    assert_real(stage_ship(s, 1).vy, 150);
    assert_real(stage_ship(s, 1).vx, 0);
    assert_near(stage_ship(s, 1).y, 2000 + 12.5, 1.26);
}

Test(ships, a_partial_stick_gives_its_share_of_thrust) {
    stage *s = lone_ship("ship.drag=1");
    stage_do(s, "input ship=1 move_x=-50");
    assert_real(stage_ship(s, 1).vx, -15.0 * 50 / 127);
}

Test(ships, a_diagonal_stick_is_no_stronger) {
    stage *s = lone_ship("ship.drag=1");
    stage_do(s, "input ship=1 move_x=127 move_y=127");
    assert_real(speed_of(stage_ship(s, 1)), 15);
}

Test(ships, an_input_replaces_the_last_one_whole) {
    stage *s = lone_ship("");
    stage_do(s, "input ship=1 move_x=100 aim=500 fire=true");
    stage_do(s, "input ship=1 move_y=5");
    orr_input input = stage_ship(s, 1).ship.input;
    cr_assert(input.move_x == 0 && input.move_y == 5 && input.aim == 0 && !input.fire);
}

Test(ships, drag_is_per_sixtieth_of_a_second_at_any_tick_rate) {
    static const int rates[] = {20, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        stage *s = stage_empty("world.tick_rate=%d", rates[i]);
        stage_queue(s, "join; place_ship ship=1 x=1000 y=1000 vx=200");
        stage_step(s, rates[i]);
        assert_near(stage_ship(s, 1).vx, 200 * pow(0.975, 60), 1e-6);
    }
}

Test(ships, speed_stops_at_max_speed_times_the_multiplier) {
    stage *s = lone_ship("");
    stage_queue(s, "input ship=1 move_x=90 move_y=90");
    stage_step(s, 90);
    assert_real(speed_of(stage_ship(s, 1)), 300);
    stage_queue(s, "set_ship ship=1 speed=1.5");
    stage_step(s, 90);
    assert_real(speed_of(stage_ship(s, 1)), 450);
}

Test(ships, the_heading_turns_at_turn_rate_and_stops_on_the_aim) {
    stage *s = lone_ship("");
    stage_queue(s, "input ship=1 aim=16384");
    stage_step(s, 5);
    assert_real(stage_ship(s, 1).ship.heading, 5 * 8.4 / 60);
    stage_step(s, 7);
    assert_real(stage_ship(s, 1).ship.heading, M_PI / 2);
}

Test(ships, the_heading_turns_the_short_way_round) {
    stage *s = lone_ship("");
    stage_do(s, "input ship=1 aim=49152");
    assert_real(remainder(stage_ship(s, 1).ship.heading, 2 * M_PI), -8.4 / 60);
}

Test(ships, ships_cannot_leave_the_world) {
    stage *s = stage_empty("world.width=500 world.height=400");
    stage_queue(s, "join; join; input ship=1 move_x=-127 move_y=-127; input ship=2 move_x=127 move_y=127");
    stage_step(s, 600);
    assert_near(stage_ship(s, 1).x, 7, 7.01);
    assert_near(stage_ship(s, 1).y, 7, 7.01);
    assert_near(stage_ship(s, 2).x, 493, 7.01);
    assert_near(stage_ship(s, 2).y, 393, 7.01);
}

Test(ships, ships_pass_through_each_other) {
    stage *s = lone_ship("ship.drag=1 ship.shield_s=0");
    stage_queue(s, "join; place_ship ship=2 x=2950 y=2000 vx=100");
    stage_step(s, 60);
    assert_real(stage_ship(s, 2).x, 3050);
    assert_real(stage_ship(s, 1).x, 3000);
}

Test(ships, a_held_trigger_fires_six_a_second) {
    assert_int(shots_in(lone_ship(COUNTABLE), 1), 1);
    assert_int(shots_in(lone_ship(COUNTABLE), 10), 1);
    assert_int(shots_in(lone_ship(COUNTABLE), 11), 2);
    assert_int(shots_in(lone_ship(COUNTABLE), 600), 60);
}

Test(ships, fractions_of_a_tick_carry_over_between_shots) {
    assert_int(shots_in(lone_ship(COUNTABLE " ship.fire_rate=7"), 600), 70);
    assert_int(shots_in(lone_ship(COUNTABLE " ship.fire_rate=45"), 120), 90);
}

Test(ships, a_fire_rate_above_the_tick_rate_fires_several_in_a_tick) {
    assert_near((double)shots_in(lone_ship(COUNTABLE " world.tick_rate=10 ship.fire_rate=25"), 20), 50, 2);
}

Test(ships, tapping_the_trigger_is_no_faster_than_holding_it) {
    stage *s = lone_ship(COUNTABLE);
    for (int tick = 0; tick < 60; tick++) stage_do(s, "input ship=1 fire=%s", tick % 2 ? "false" : "true");
    assert_int(stage_count(s, ORR_BULLET), 6);
}

Test(ships, the_fire_rate_multiplier_and_levels_speed_up_the_gun) {
    stage *s = lone_ship(COUNTABLE);
    stage_do(s, "set_ship ship=1 fire_rate=2; give_xp ship=1 amount=150");
    assert_int(shots_in(s, 600), 132);
}

Test(ships, bullets_fly_along_the_heading_without_the_ships_velocity) {
    stage *s = lone_ship("");
    stage_queue(s, "input ship=1 aim=8192 move_x=-127");
    stage_step(s, 30);
    stage_do(s, "input ship=1 aim=8192 move_x=-127 fire=true");
    orr_entity bullet = stage_entities(s, ORR_BULLET)[0];
    assert_near(bullet.vx, 1200 * M_SQRT1_2, 1e-6);
    assert_near(bullet.vy, 1200 * M_SQRT1_2, 1e-6);
    assert_real(bullet.vz, 0);
    assert_int(bullet.bullet.ship, 1);
}

Test(ships, a_bullet_flies_for_its_life_and_no_further) {
    stage *s = stage_empty("");
    stage_queue(s, "spawn_bullet x=1000 y=1000 vx=1200; spawn_asteroid x=2209 y=1000 hx=10 hy=10 hz=10; "
                   "spawn_bullet x=1000 y=2000 vx=1200; spawn_asteroid x=2211 y=2000 hx=10 hy=10 hz=10");
    stage_step(s, 61);
    assert_int(stage_count_events(s, ORR_EVENT_HIT), 1);
    assert_real(stage_event(s, ORR_EVENT_HIT, 0).y, 1000);
    assert_int(stage_count(s, ORR_BULLET), 0);
}

Test(ships, set_ship_leaves_alone_what_it_does_not_name) {
    stage *s = lone_ship("");
    stage_do(s, "set_ship ship=1 magnet=2; set_ship ship=1 hp=40; set_ship ship=1 speed=2");
    assert_real(stage_ship(s, 1).ship.magnet_range, 200);
    assert_real(stage_ship(s, 1).ship.hp, 40);
}

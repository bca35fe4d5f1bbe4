#include "tests/support/world.h"

TestSuite(levels, .timeout = TIMEOUT_S);

Test(levels, each_level_comes_at_exactly_its_cost) {
    static const int costs[] = {50,  100, 150,  200,  250,  300,  350,  400,  450,  500,  575, 675,
                                800, 950, 1150, 1400, 1700, 2100, 2600, 3200, 3584, 4015, 4497};
    stage *s = stage_empty("");
    stage_do(s, "join");
    for (size_t level = 0; level < COUNT_OF(costs); level++) {
        stage_do(s, "give_xp ship=1 amount=%d", costs[level] - 1);
        assert_int(stage_ship(s, 1).ship.level, level);
        assert_int(stage_ship(s, 1).ship.level_cost, costs[level]);
        stage_do(s, "give_xp ship=1 amount=1");
        assert_int(stage_event(s, ORR_EVENT_LEVEL_UP, 0).amount, level + 1);
    }
}

Test(levels, growth_is_rounded_up_in_integers) {
    /* In doubles, 100 * 1.1 is a little over 110 and would round up to 111. */
    stage *s = stage_empty("ship.level_costs=100 ship.level_growth_percent=10");
    stage_do(s, "join; give_xp ship=1 amount=100");
    assert_int(stage_ship(s, 1).ship.level_cost, 110);
    stage_do(s, "give_xp ship=1 amount=231");
    assert_int(stage_ship(s, 1).ship.level_cost, 134);
}

Test(levels, one_gain_can_give_several_levels_and_keeps_the_rest) {
    stage *s = stage_empty("");
    stage_do(s, "join; give_xp ship=1 amount=310");
    orr_entity ship = stage_ship(s, 1);
    assert_int(ship.ship.level, 3);
    assert_int(ship.ship.level_xp, 10);
    assert_int(ship.ship.xp, 310);
    assert_int(stage_count_events(s, ORR_EVENT_LEVEL_UP), 3);
}

Test(levels, each_level_adds_a_twentieth_of_the_base_magnet_range) {
    stage *s = stage_empty("");
    stage_do(s, "join; give_xp ship=1 amount=500");
    assert_real(stage_ship(s, 1).ship.magnet_range, 120);
}

/* Ties, and the points of a round's last tick. */
#include "tests/support/world.h"

TestSuite(winners, .timeout = TIMEOUT_S);

#define THREE "join name=Ann team=1; join name=Bo team=2; join name=Cy team=2"

static void assert_result(const stage *s, int64_t ship, int64_t team, bool draw, const char *what) {
    assert_int(stage_count_events(s, ORR_EVENT_ROUND_OVER), 1);
    orr_event over = stage_event(s, ORR_EVENT_ROUND_OVER, 0);
    cr_assert(over.ship == ship && over.team == team && over.draw == draw && !*over.name == !ship,
              "%s: ship %ld, team %ld, draw %d", what, over.ship, over.team, over.draw);
    orr_outcome kept;
    cr_assert(orr_world_outcome(stage_copy(s)->world, &kept));
    cr_assert(kept.ship == ship && kept.team == team && kept.draw == draw, "%s", what);
}

typedef struct ending {
    const char *commands;
    int64_t ship, team;
    bool draw;
} ending;

Test(winners, a_tie_on_points_has_none) {
    static const ending cases[] = {
        {"input ship=1", 0, 0, true},
        {"add_score ship=2; add_score ship=3", 0, 0, true},
        {"add_score ship=1 amount=-1", 0, 0, true},
        {"add_score ship=3", 3, 0, false},
        {"leave ship=1; leave ship=2", 3, 0, false},
        {"leave ship=1; leave ship=2; leave ship=3", 0, 0, false},
        {"add_score team=2", 0, 2, false},
        {"add_score team=1; add_score team=2; add_score ship=3", 3, 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *s = stage_empty("world.time_limit_s=1");
        stage_queue(s, THREE "; %s", cases[i].commands);
        stage_await(s, ORR_EVENT_ROUND_OVER, 100);
        assert_result(s, cases[i].ship, cases[i].team, cases[i].draw, cases[i].commands);
    }
}

Test(winners, two_that_are_named_in_one_tick_have_tied) {
    static const ending cases[] = {
        {"end_round ship=1; end_round ship=2", 0, 0, true},
        {"end_round team=1; end_round team=2; end_round team=1", 0, 0, true},
        {"end_round ship=2 team=2; end_round ship=3 team=2", 0, 2, false},
        {"end_round ship=2; end_round ship=2", 2, 0, false},
        {"end_round; end_round", 0, 0, false},
        {"end_round draw=true", 0, 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *s = stage_empty("");
        stage_do(s, THREE "; %s", cases[i].commands);
        assert_result(s, cases[i].ship, cases[i].team, cases[i].draw, cases[i].commands);
    }
    stage *s = stage_empty("");
    stage_refuse(s, "end_round draw=true team=1");
    stage_do(s, "end_round team=1 text=Blue; end_round team=2 text=Red");
    cr_assert_str_eq(stage_event(s, ORR_EVENT_ROUND_OVER, 0).text, "");
    stage_refuse(s, "end_round team=2");
}

/* Up to the end of the last tick that is played. */
static stage *played_out(bool by_time) {
    stage *s = stage_empty(by_time ? "world.time_limit_s=1" : "ring.count=1 ring.speed=0");
    stage_do(s, THREE "; add_score ship=1; add_score team=1");
    if (by_time) {
        stage_step(s, 60);
    } else {
        orr_entity roid = stage_entities(s, ORR_ROID)[0];
        stage_do(s, "place_ship ship=2 x=%f y=%f", roid.x, roid.y);
        assert_int(stage_count(s, ORR_ROID), 0);
    }
    return stage_copy(s);
}

Test(winners, the_answer_to_the_last_tick_counts) {
    static const ending cases[] = {
        {"input ship=1", 1, 1, false},
        {"add_score ship=2 amount=2; add_score team=2 amount=2", 2, 2, false},
        {"give_xp ship=3 amount=2; new_round", 3, 1, false},
        {"end_round ship=3", 3, 0, false},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const ending *each = &cases[i / 2];
        stage *s = played_out(i % 2);
        stage_do(s, "%s", each->commands);
        assert_result(s, each->ship, each->team, each->draw, each->commands);
    }
    stage *s = played_out(true);
    stage_step(s, 1);
    stage_refuse(s, "add_score ship=2");
}

Test(winners, points_count_after_an_end_round_of_the_same_tick_and_a_leaver_keeps_its_own) {
    stage *s = stage_empty("");
    stage_do(s, THREE "; add_score ship=2 amount=5; end_round; leave ship=2; add_score ship=3 amount=9; new_round; "
                      "add_score ship=1 amount=99");
    static const orr_score expected[] = {{3, 9}, {2, 5}, {1, 0}};
    assert_int(stage_event(s, ORR_EVENT_ROUND_OVER, 0).scores.count, 3);
    cr_assert_arr_eq(stage_event(s, ORR_EVENT_ROUND_OVER, 0).scores.items, expected, sizeof expected);
}

Test(winners, revision_2_ends_at_once_and_names_the_lowest_id) {
    stage *s = stage_empty("revision=2 world.time_limit_s=1");
    stage_queue(s, THREE);
    assert_int(stage_await(s, ORR_EVENT_ROUND_OVER, 100), 61);
    assert_result(s, 1, 0, false, "a tie");
    stage_queue(s, "new_round; end_round; add_score ship=1; end_round ship=2");
    assert_int(stage_try(s), 2);
}

#include "tests/server/tools/replay/recording.h"

TestSuite(diff, .timeout = TIMEOUT_S);

#define GIFT "{\"tick\":30,\"cmd\":\"give_xp\",\"ship\":2,\"amount\":7}\n"

static const char *dump_of(const char *name, const char *log, const char *tick) {
    return temp_file(name, EXPECT(0, ORRERY, "dump", log, "--tick", tick).out);
}

Test(diff, the_same_match_does_not_differ_however_it_was_stored) {
    const char *a = record("a.orrlog", (recording){90}),
               *b = record("b.orrlog", (recording){90, .keyframe_interval = 7});
    assert_contains(EXPECT(0, ORRERY, "diff", a, b).out, "no difference");
    EXPECT(0, ORRERY, "diff", dump_of("a.json", a, "40"), b);
}

Test(diff, two_logs_part_at_a_tick_entity_and_field) {
    const char *a = record("a.orrlog", (recording){90}), *b = record("b.orrlog", (recording){90, .script = GIFT});
    const char *out = EXPECT(1, ORRERY, "diff", a, b).out;
    assert_contains(out, "part at tick 31 in ships");
    assert_contains(out, "ships[id=2].xp: 0 (A), 7 (B)");
    assert_contains(out, "\"cmd\":\"give_xp\"");
    cr_assert_str_eq(json_at(EXPECT(1, ORRERY, "diff", a, b, "--json").out, "tick"), "31");
    EXPECT(0, ORRERY, "diff", a, b, "--tick", "30");
}

Test(diff, logs_of_two_builds_differ_though_their_commands_do_not) {
    const char *a = record("a.orrlog", (recording){90}), *b = record("b.orrlog", (recording){90, .hidden = GIFT});
    const char *out = EXPECT(1, ORRERY, "diff", a, b).out;
    assert_contains(out, "part at tick 31 in ships");
    assert_contains(out, "At tick 90:\n  ships[id=2].xp");
}

Test(diff, dumps_show_fields_and_entities_that_only_one_has) {
    const char *a = record("a.orrlog", (recording){40});
    const char *b = record("b.orrlog", (recording){40, .script = GIFT "{\"tick\":30,\"cmd\":\"leave\",\"ship\":1}"});
    const char *out = EXPECT(1, ORRERY, "diff", dump_of("a.json", a, "31"), dump_of("b.json", b, "31")).out;
    assert_contains(out, "ships[id=1]: present (A), absent (B)");
    assert_contains(out, "ships[id=2].xp: 0 (A), 7 (B)");
    assert_contains(EXPECT(2, ORRERY, "diff", a, temp_file("c.json", "{\"ships\": 3}")).err, "c.json:1:");
}

Test(diff, length_config_and_commands_count_when_no_state_differs) {
    const char *a = record("a.orrlog", (recording){20});
    assert_contains(EXPECT(1, ORRERY, "diff", a, record("b.orrlog", (recording){20, 10})).out,
                    "agree where they overlap");
    assert_contains(EXPECT(1, ORRERY, "diff", a, record("c.orrlog", (recording){5, 30})).out, "share no tick");
    const char *tuned = record("d.orrlog", (recording){20, .config = "{\"ship\":{\"level_growth_percent\":13}}"});
    assert_contains(EXPECT(1, ORRERY, "diff", a, tuned).out, "ship.level_growth_percent: 12 (A), 13 (B)");
    const char *burst = record("e.orrlog", (recording){20, .script = "{\"tick\":4,\"cmd\":\"clear_walls\"}"});
    assert_contains(EXPECT(1, ORRERY, "diff", a, burst).out, "the commands differ at tick 4");
}

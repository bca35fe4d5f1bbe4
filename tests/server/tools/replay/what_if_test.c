#include "tests/server/tools/replay/recording.h"

TestSuite(what_if, .timeout = TIMEOUT_S);

/* An orb 120 units from a ship: outside the magnet's usual range, and inside 150. */
#define ORB_NEAR_SHIP                                                       \
    "{\"tick\":50,\"cmd\":\"place_ship\",\"ship\":1,\"x\":900,\"y\":900}\n" \
    "{\"tick\":50,\"cmd\":\"spawn_orb\",\"x\":1020,\"y\":900,\"amount\":5}\n"

#define NO_ROCKS "{\"asteroids\":{\"count\":0}}"

static void assert_parts_at_the_orb(const char *path, const char *flag, const char *value) {
    const char *out = EXPECT(1, ORRERY, "replay", path, flag, value, "--json").out;
    cr_assert_str_eq(json_at(out, "results.0.tick"), "51");
    cr_assert_str_eq(json_at(out, "results.0.differences.0.path"), "orbs[id=1].x");
    cr_assert_str_eq(json_at(out, "results.0.differences.0.expected"), "1020");
}

Test(what_if, names_the_first_tick_entity_and_field_that_part) {
    const char *path = record("a.orrlog", (recording){80, .script = ORB_NEAR_SHIP, .config = NO_ROCKS});
    assert_parts_at_the_orb(path, "--set", "orbs.magnet_range=150");
    assert_parts_at_the_orb(path, "--config", temp_file("c.json", "{\"orbs\": {\"magnet_range\": 150}}"));
}

Test(what_if, works_on_a_log_that_opens_with_a_keyframe) {
    const char *path = record("a.orrlog", (recording){80, 20, .script = ORB_NEAR_SHIP, .config = NO_ROCKS});
    assert_parts_at_the_orb(path, "--set", "orbs.magnet_range=150");
}

Test(what_if, a_change_that_touches_nothing_is_no_difference) {
    const char *path = record("a.orrlog", (recording){80, .config = NO_ROCKS});
    assert_contains(EXPECT(0, ORRERY, "replay", path, "--set", "orbs.magnet_range=150").out, "no difference");
}

Test(what_if, the_change_outlasts_a_recorded_set) {
    const char *script = "{\"tick\":10,\"cmd\":\"set\",\"key\":\"orbs.magnet_range\",\"value\":150}\n" ORB_NEAR_SHIP;
    const char *path = record("a.orrlog", (recording){80, .script = script, .config = NO_ROCKS});
    assert_contains(EXPECT(1, ORRERY, "replay", path, "--set", "orbs.magnet_range=100").out,
                    "parts at tick 51 in orbs");
    EXPECT(0, ORRERY, "replay", path, "--set", "orbs.magnet_range=150");
}

Test(what_if, another_seed_parts_at_once) {
    const char *path = record("a.orrlog", (recording){10});
    assert_contains(EXPECT(1, ORRERY, "replay", path, "--set", "world.seed=2").out, "parts at tick 0");
}

Test(what_if, a_change_that_cannot_apply_is_refused) {
    const char *path = record("a.orrlog", (recording){30, 20});
    assert_contains(EXPECT(2, ORRERY, "replay", path, "--set", "world.width=3000").err, "world.width cannot change");
    assert_contains(EXPECT(2, ORRERY, "replay", path, "--set", "terrain.pieces=9").err, "waits for a new round");
    assert_contains(EXPECT(2, ORRERY, "replay", path, "--set", "asteroids.radius_min=99").err, "cannot apply");
    assert_contains(EXPECT(2, ORRERY, "replay", path, "--set", "orbs.magnet_rnage=1").err, "magnet_range");
}

Test(what_if, changes_that_need_each_other_apply_in_any_order) {
    const char *path = record("a.orrlog", (recording){30, 20, .script = "{\"tick\":30,\"cmd\":\"new_round\"}"});
    outcome result =
        EXPECT(1, ORRERY, "replay", path, "--set", "asteroids.radius_min=99", "--set", "asteroids.radius_max=120");
    assert_contains(result.out, "parts at tick 31");
}

Test(what_if, a_config_whose_changes_would_be_passed_over_says_so) {
    const char *path = record("a.orrlog", (recording){60});
    const char *rooms = "\"rooms\": {\"main\": {\"ship.thrust\": 5}}";
    const char *idle = temp_file("idle.json", text_of("{\"bots\": 3, %s}", rooms));
    assert_contains(EXPECT(2, ORRERY, "replay", path, "--config", idle).err, "names no tunable");
    const char *mixed = temp_file("mixed.json", text_of("{\"ship.thrust\": 7, %s}", rooms));
    assert_contains(EXPECT(1, ORRERY, "replay", path, "--config", mixed).err, "\"rooms\" are not used");
}

#include <criterion/criterion.h>
#include <unistd.h>

#include "tests/support/process.h"

TestSuite(expect, .timeout = TIMEOUT_S);

#define STAGE                                                                            \
    "{\"config\": {\"terrain.pieces\": 0, \"ring.count\": 0, \"asteroids.count\": 0}}\n" \
    "{\"cmd\": \"join\", \"name\": \"Ada L\"}\n{\"cmd\": \"join\", \"name\": \"Bo\"}\n"  \
    "{\"tick\": 2, \"cmd\": \"give_xp\", \"ship\": 1, \"amount\": 5}\n"

static outcome check_at(int tick, const char *path, const char *condition) {
    const char *script = text_of(STAGE "{\"tick\": %d, \"expect\": \"%s\", %s}", tick, path, condition);
    return RUN(ORRERY, "test", temp_file("a.jsonl", script));
}

Test(expect, every_shipped_scenario_passes) {
    outcome result = RUN(ORRERY, "test", (SOURCE_ROOT "/tests/scenarios"));
    cr_assert_eq(result.code, 0, "%s%s", result.out, result.err);
}

static void assert_called_a_log(outcome result, const char *log) {
    cr_assert_eq(result.code, 2, "%s", result.err);
    assert_contains(result.err, text_of("%s: this is a log", log));
    cr_assert_str_eq(strchr(result.err, '\n'), "\n", "%s", result.err);
}

Test(expect, a_log_in_place_of_a_script_or_other_text_is_called_a_log) {
    const char *log = temp_path("match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--ticks", "5", "--record", log).code, 0);
    static const char *const flags[] = {"--script", "--config", "--mode", "--map"};
    for (int too_large = 0; too_large < 2; too_large++) {
        if (too_large) cr_assert_eq(truncate(log, (off_t)1 << 31), 0);
        assert_called_a_log(RUN(ORRERY, "test", log), log);
        for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
            assert_called_a_log(RUN(ORRERY, "run", flags[i], log), log);
    }
}

Test(expect, the_state_is_checked_before_that_ticks_commands) {
    cr_assert_eq(check_at(2, "ships[id=1].xp", "\"equals\": 0").code, 0);
    cr_assert_eq(check_at(3, "ships[id=1].xp", "\"equals\": 5").code, 0);
}

Test(expect, each_kind_of_check_can_pass_and_can_fail) {
    static const char *const cases[][3] = {
        {"ships[id=1].xp", "\"min\": 5", "\"min\": 5.5"},
        {"ships[0].xp", "\"max\": 5", "\"min\": 1, \"max\": 4"},
        {"ships[name='Ada L'].xp", "\"equals\": 6, \"within\": 1", "\"equals\": 6, \"within\": 0.9"},
        {"ships[-1].name", "\"equals\": \"Bo\"", "\"equals\": \"bo\""},
        {"ships[id=2].alive", "\"equals\": true", "\"equals\": false"},
        {"ships[xp>0, alive=true].count", "\"equals\": 1", "\"equals\": 2"},
        {"ships[0]", "\"equals\": {\"xp\": 5}", "\"equals\": {\"xp\": 5, \"id\": 2}"},
        {"ships[id=1]", "\"equals\": {\"xp\": 5}", "\"equals\": {\"xp\": 4}"},
        {"ships", "\"equals\": 2", "\"max\": 1"},
        {"events.join.count", "\"equals\": 2", "\"equals\": 0"},
        {"events[event=join][ship!=1].name", "\"equals\": \"Bo\"", "\"equals\": \"Ada L\""},
        {"events.join[tick>=1].count", "\"max\": 0", "\"min\": 1"},
        {"config.world.seed", "\"equals\": 1", "\"equals\": 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_expect_eq(check_at(3, cases[i][0], cases[i][1]).code, 0, "%s %s", cases[i][0], cases[i][1]);
        cr_expect_eq(check_at(3, cases[i][0], cases[i][2]).code, 1, "%s %s", cases[i][0], cases[i][2]);
    }
}

Test(expect, an_object_is_compared_with_one_row_only) {
    outcome several = check_at(3, "ships[alive=true]", "\"equals\": {\"alive\": true}");
    cr_assert_eq(several.code, 1);
    assert_contains(several.out, "actual 2 items");
    cr_assert_eq(check_at(3, "ships[id=7]", "\"equals\": {\"alive\": true}").code, 1);
}

Test(expect, every_failure_prints_its_line_and_expected_and_actual) {
    const char *script = temp_file("a.jsonl", STAGE "{\"tick\": 3, \"expect\": \"ships[id=1].xp\", \"min\": 9}\n"
                                                    "{\"tick\": 4, \"expect\": \"ships[id=7].xp\", \"max\": 9}\n");
    outcome result = RUN(ORRERY, "test", script);
    cr_assert_eq(result.code, 1);
    assert_contains(result.out, "a.jsonl:5:1: tick 3: ships[id=1].xp: expected at least 9, actual 5\n");
    assert_contains(result.out,
                    "a.jsonl:6:1: tick 4: ships[id=7].xp: expected at most 9, but ships[id=7] has 0 items\n");
    cr_assert_eq(RUN(ORRERY, "run", "--script", script).code, 1);
}

Test(expect, a_check_that_could_never_work_is_bad_input) {
    outcome misspelt = check_at(3, "ring.integrty", "\"min\": 0"),
            mistyped = check_at(3, "ships[0].name", "\"min\": 0");
    outcome empty = RUN(ORRERY, "test", temp_file("b.jsonl", STAGE));
    cr_assert(misspelt.code == 2 && mistyped.code == 2 && empty.code == 2);
    assert_contains(misspelt.err, "did you mean 'integrity'?");
    assert_contains(mistyped.err, "of another type");
    assert_contains(empty.err, "tests nothing");
    cr_assert_eq(RUN(ORRERY, "test", temp_folder()).code, 2);
}

Test(expect, a_mistyped_filter_cannot_pass_by_matching_nothing) {
    static const char *const cases[][2] = {
        {"events[event!=jion].count", "there is no event 'jion'"},
        {"ships[name=Bo and level=0].count", "put a comma between filters"},
        {"ships[name='Bo].count", "expected a closing quote"},
        {"config.ship.level_costs[cost=1].count", "has no 'cost'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = check_at(3, cases[i][0], "\"min\": 0");
        cr_assert_eq(result.code, 2, "%s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
    }
    cr_assert_eq(check_at(3, "ships[name='a=b'].count", "\"equals\": 0").code, 0);
    cr_assert_eq(check_at(3, "events[event!=join].count", "\"min\": 1").code, 0);
}

Test(expect, a_config_that_breaks_a_scenario_is_caught_in_json_and_junit) {
    const char *config = temp_file("weak.json", "{\"orbs\": {\"magnet_range\": 30}}"), *junit = temp_path("junit.xml");
    outcome result = RUN(ORRERY, "test", (SOURCE_ROOT "/tests/scenarios/orbs.jsonl"), "--config", config, "--json",
                         "--junit", junit);
    cr_assert_eq(result.code, 1);
    assert_contains(result.out, "\"outcome\":\"failed\"");
    assert_contains(file_contents(junit, NULL), "expected 5, actual 0");
}

/* `players` is a Lua table, in which ship 1 has 10 gold and ship 2 has 20. */
static int check_state(const char *players, const char *path, const char *condition) {
    temp_file("gold.lua", text_of("local a, b = {gold = 10}, {gold = 20} state.players = %s", players));
    const char *script = text_of("{\"mode\": \"gold.lua\", \"config\": {\"terrain.pieces\": 0, \"ring.count\": 0}}\n"
                                 "{\"tick\": 1, \"expect\": \"mode.state.%s\", %s}",
                                 path, condition);
    return RUN(ORRERY, "test", temp_file("a.jsonl", script)).code;
}

Test(expect, a_path_into_a_modes_state_means_the_same_whichever_ids_exist) {
    static const char *const with_ship_1[] = {"{a}", "{a, b}", "{a, [3] = b}", "{a, next_id = 5}"};
    static const char *const with_ship_2[] = {"{[2] = b}", "{a, b}", "{[2] = b, [7] = a}"};
    for (size_t i = 0; i < sizeof with_ship_1 / sizeof *with_ship_1; i++) {
        cr_expect_eq(check_state(with_ship_1[i], "players[1].gold", "\"equals\": 10"), 0, "%s", with_ship_1[i]);
        cr_expect_eq(check_state(with_ship_1[i], "players.1.gold", "\"equals\": 10"), 0);
        cr_expect_eq(check_state(with_ship_1[i], "players[0].gold", "\"equals\": 10"), 0);
        cr_expect_eq(check_state(with_ship_1[i], "players[9].gold", "\"equals\": 10"), 1);
    }
    for (size_t i = 0; i < sizeof with_ship_2 / sizeof *with_ship_2; i++) {
        cr_expect_eq(check_state(with_ship_2[i], "players[2].gold", "\"equals\": 20"), 0, "%s", with_ship_2[i]);
        cr_expect_eq(check_state(with_ship_2[i], "players.2.gold", "\"equals\": 20"), 0);
        cr_expect_eq(check_state(with_ship_2[i], "players[gold>15][0].gold", "\"equals\": 20"), 0);
        cr_expect_eq(check_state(with_ship_2[i], "players", "\"equals\": {\"2\": {\"gold\": 20}}"), 0);
        cr_expect_eq(check_state(with_ship_2[i], "players", "\"equals\": {\"2\": {\"gold\": 10}}"), 1);
        cr_expect_eq(check_state(with_ship_2[i], "players", "\"equals\": []"), 1);
    }
    cr_expect_eq(check_state("{[2] = b}", "players[1].gold", "\"equals\": 20"), 1);
    cr_expect_eq(check_state("{[2] = b}", "players[0].gold", "\"equals\": 20"), 1);
    cr_expect_eq(check_state("{[0] = b, a}", "players[0].gold", "\"equals\": 20"), 0);
    cr_expect_eq(check_state("{[4] = a, [9] = b}", "players[-1].gold", "\"equals\": 20"), 0);
}

Test(expect, a_modes_table_is_counted_whatever_its_keys) {
    static const char *const tables[] = {"{a, b}", "{[4] = a, [9] = b}", "{ada = a, bo = b}"};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        cr_expect_eq(check_state(tables[i], "players.count", "\"equals\": 2"), 0, "%s", tables[i]);
        cr_expect_eq(check_state(tables[i], "players[gold=10].count", "\"equals\": 1"), 0);
    }
    cr_expect_eq(check_state("{[4] = a, [9] = b}", "players", "\"equals\": 2"), 0);
    cr_expect_eq(check_state("{}", "players.count", "\"equals\": 0"), 0);
    cr_expect_eq(check_state("{count = 7}", "players.count", "\"equals\": 7"), 0);
}

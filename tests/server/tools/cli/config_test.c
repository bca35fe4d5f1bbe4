#include <criterion/criterion.h>

#include "tests/support/process.h"

TestSuite(config, .timeout = TIMEOUT_S);

Test(config, prints_the_file_with_flags_over_it) {
    const char *path = temp_file("a.json", "{\"orbs\": {\"magnet_range\": 150, \"view_cap\": 7}}");
    outcome result = RUN(ORRERY, "config", path, "--set", "orbs.view_cap=9", "--set", "server.http=off", "--seed",
                         "18446744073709551615");
    cr_assert_eq(result.code, 0, "%s", result.err);
    assert_contains(result.out, "\n    \"magnet_range\": 150,\n");
    assert_contains(result.out, "\"view_cap\": 9,");
    assert_contains(result.out, "\"http\": \"off\"");
    assert_contains(result.out, "\"seed\": \"18446744073709551615\"");
    cr_assert_str_eq(process_run(WORDS(ORRERY, "config", "-"), result.out).out, result.out);
}

Test(config, faults_in_the_file_and_the_flags_come_together_with_exit_2) {
    const char *path = temp_file("a.json", "{\n  \"ring\": {\"cuont\": 5}\n}");
    outcome result = RUN(ORRERY, "config", path, "--set", "ship.hp", "--bots", "many");
    cr_assert_eq(result.code, 2);
    cr_assert_str_empty(result.out);
    assert_contains(result.err, "a.json:2:12: unknown key 'ring.cuont'; did you mean 'ring.count'?\n");
    assert_contains(result.err, "--set: 'ship.hp' is not KEY=VALUE\n");
    assert_contains(result.err, "--bots: bots: 'many' is not a number");
}

Test(config, a_missing_file_or_a_folder_is_bad_input) {
    outcome missing = RUN(ORRERY, "config", temp_path("none.json")), folder = RUN(ORRERY, "config", temp_folder());
    cr_assert(missing.code == 2 && folder.code == 2);
    assert_contains(missing.err, "none.json: cannot open: No such file");
    assert_contains(folder.err, "Is a directory");
}

Test(config, the_default_preset_is_the_built_in_defaults_with_fair_deaths) {
    outcome preset = RUN(ORRERY, "config", (SOURCE_ROOT "/configs/default.json"));
    cr_assert_eq(preset.code, 0);
    cr_assert_str_eq(preset.out, RUN(ORRERY, "config").out);
}

Test(config, bots_score_in_every_preset) {
    static const char *const presets[] = {"default", "arena", "dense-ring", "crowd"};
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        const char *path = text_of(SOURCE_ROOT "/configs/%s.json", presets[i]);
        outcome result = RUN(ORRERY, "run", "--config", path, "--bots", "8", "--ticks", "1200", "--events");
        cr_assert_eq(result.code, 0, "%s", result.err);
        cr_assert_not_null(strstr(result.out, "\"event\":\"pickup\""), "no pickups in %s", presets[i]);
    }
}

Test(config, the_arena_preset_is_sealed_and_keeps_its_cover) {
    const char *script = temp_file("a.jsonl", "{\"expect\": \"terrain[layer=wall].count\", \"equals\": 4}\n"
                                              "{\"expect\": \"terrain[layer=piece].count\", \"equals\": 3}");
    outcome result = RUN(ORRERY, "test", script, "--config", (SOURCE_ROOT "/configs/arena.json"));
    cr_assert_eq(result.code, 0, "%s", result.out);
}

Test(config, the_schema_states_each_keys_range_and_default) {
    outcome result = RUN(ORRERY, "config", "--schema", "--json");
    cr_assert_eq(result.code, 0);
    assert_contains(result.out, "\"type\":\"integer\",\"minimum\":1,\"maximum\":1000000,\"default\":1024}");
    assert_contains(result.out, "\"enum\":[\"text\",\"json\"]");
}

Test(config, points_may_be_written_with_x_and_y) {
    outcome named =
        RUN(ORRERY, "config", "--set", "terrain.shapes=[{\"outline\": [{\"y\": 2, \"x\": 1}, [9, 0], [0, 9]]}]");
    cr_assert_eq(named.code, 0, "%s", named.err);
    cr_assert_str_eq(named.out,
                     RUN(ORRERY, "config", "--set", "terrain.shapes=[{\"outline\": [[1, 2], [9, 0], [0, 9]]}]").out);
    assert_contains(RUN(ORRERY, "config", "--set", "terrain.shapes=[{\"verts\": [{\"x\": 1, \"z\": 2}]}]").err,
                    "each of verts must be [x, y] or {\"x\": x, \"y\": y}");
}

#include <stdio.h>

#include "tests/server/game/mode/game.h"

TestSuite(mode_logs, .timeout = TIMEOUT_S);

static const char *record(const char *name, const char *ticks) {
    const char *log = temp_path(name);
    assert_exits(RUN(ORRERY, "run", "--mode", mode_file_with("old/game.lua", WAVES), "--bots", "2", "--ticks", ticks,
                     "--record", log),
                 0);
    return log;
}

static const char *edited(const char *old, const char *new) {
    return mode_file_with("new.lua", replaced(WAVES, old, new));
}

static const char *late_change(void) {
    return edited("amount = state.wave}", "amount = state.wave + state.wave // 6}");
}

Test(mode_logs, rules_that_give_the_same_commands_pass) {
    const char *log = record("a.orrlog", "300");
    remove(temp_path("old/game.lua"));
    assert_exits(RUN(ORRERY, "replay", log), 0);
    assert_exits(RUN(ORRERY, "replay", log, "--paranoid", "--mode", edited("params =", "\nstate.more = 1\nparams =")),
                 0);
}

Test(mode_logs, a_changed_command_is_shown_with_its_tick_and_line) {
    outcome result =
        RUN(ORRERY, "replay", record("a.orrlog", "300"), "--mode", late_change(), "--junit", temp_path("r.xml"));
    assert_exits(result, 1);
    assert_contains(result.out, text_of("differs at tick 157: %s:7", temp_path("new.lua")));
    assert_contains(result.out, "\"amount\":6");
    assert_contains(result.out, "\"amount\":7");
    assert_contains(file_contents(temp_path("r.xml"), NULL), "new.lua:7");
}

Test(mode_logs, a_missing_command_is_shown_with_the_line_that_gave_it) {
    outcome result = RUN(ORRERY, "replay", record("a.orrlog", "60"), "--mode", edited("1, params.orbs", "1, 0"));
    assert_exits(result, 1);
    assert_contains(result.out, "does not give the spawn_orb that the recorded mode gave from game.lua:7");
}

Test(mode_logs, a_changed_default_counts_unless_the_recording_overrode_it) {
    const char *log = record("a.orrlog", "100"), *faster = edited("wave_s = 0.5", "wave_s = 0.25");
    outcome result = RUN(ORRERY, "replay", log, "--mode", faster);
    assert_exits(result, 1);
    assert_contains(result.out, "new.lua:2 changes params.wave_s");
    assert_exits(RUN(ORRERY, "run", "--mode", temp_path("old/game.lua"), "--bots", "2", "--ticks", "100", "--record",
                     log, "--set", "params.wave_s=0.3"),
                 0);
    assert_exits(RUN(ORRERY, "replay", log, "--mode", faster), 0);
    assert_exits(RUN(ORRERY, "replay", log, "--mode", edited("params =", "config.ship = {hp = 7}\nparams =")), 1);
}

Test(mode_logs, a_mistake_in_the_new_mode_is_bad_input) {
    outcome result = RUN(ORRERY, "replay", record("a.orrlog", "60"), "--mode", edited("data.size", "data.sise"));
    assert_exits(result, 2);
    assert_contains(result.err, "new.lua:5");
}

Test(mode_logs, a_cut_log_carries_the_mode_on_from_any_tick) {
    const char *log = record("a.orrlog", "3800"), *mode = temp_path("old/game.lua");
    temp_file("cuts/.keep", "");
    static const char *const starts[] = {"0", "7", "100", "3600", "3607"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *cut = temp_path(text_of("cuts/%s.orrlog", starts[i]));
        assert_exits(RUN(ORRERY, "log", "cut", log, "--from", starts[i], "-o", cut), 0);
        cr_assert_str_eq(RUN(ORRERY, "dump", cut, "--tick", "3700").out,
                         RUN(ORRERY, "dump", log, "--tick", "3700").out);
    }
    assert_exits(RUN(ORRERY, "replay", temp_path("cuts"), "--mode", mode), 0);
    assert_exits(RUN(ORRERY, "replay", temp_path("cuts/3607.orrlog"), "--mode", late_change()), 1);
    cr_assert_str_eq(RUN(ORRERY, "dump", log, "--tick", "3700").out,
                     RUN(ORRERY, "run", "--mode", mode, "--bots", "2", "--ticks", "3700", "--dump").out);
}

Test(mode_logs, an_exported_script_plays_the_same_match_with_the_mode_or_without) {
    const char *log = record("a.orrlog", "200"), *cut = temp_path("cut.orrlog"), *script = temp_path("a.jsonl");
    assert_exits(RUN(ORRERY, "log", "cut", log, "--from", "37", "-o", cut), 0);
    outcome wanted = RUN(ORRERY, "dump", log);
    for (int i = 0; i < 2; i++) {
        assert_exits(RUN(ORRERY, "log", "export", i ? cut : log, "-o", script), 0);
        assert_contains(RUN(ORRERY, "run", "--script", script).out, text_at(json_from(wanted), "hash"));
        cr_assert_str_eq(RUN(ORRERY, "run", "--script", script, "--mode", temp_path("old/game.lua"), "--dump").out,
                         wanted.out);
    }
}

Test(mode_logs, blessing_keeps_the_mode_or_takes_a_new_one) {
    const char *log = record("a.orrlog", "300"), *old = temp_path("old/game.lua"), *new = late_change();
    assert_exits(RUN(ORRERY, "log", "bless", log), 0);
    assert_exits(RUN(ORRERY, "replay", log, "--mode", old), 0);
    assert_exits(RUN(ORRERY, "log", "bless", log, "--mode", new), 0);
    assert_exits(RUN(ORRERY, "replay", log), 0);
    assert_exits(RUN(ORRERY, "replay", log, "--mode", new), 0);
    assert_exits(RUN(ORRERY, "replay", log, "--mode", old), 1);
    assert_contains(RUN(ORRERY, "log", "info", log).out, "new.lua");
}

Test(mode_logs, shrinking_keeps_a_log_that_the_old_rules_pass_and_the_new_fail) {
    const char *log = record("a.orrlog", "300"), *small = temp_path("small.orrlog"), *new = late_change();
    const json_node *made = json_from(
        RUN(ORRERY, "log", "shrink", log, "-o", small, "--json", "--", ORRERY, "replay", "{}", "--mode", new));
    cr_assert_leq(number_at(made, "last_tick") - number_at(made, "first_tick"), 3);
    assert_exits(RUN(ORRERY, "replay", small, "--mode", temp_path("old/game.lua")), 0);
    assert_exits(RUN(ORRERY, "replay", small, "--mode", new), 1);
}

Test(mode_logs, what_if_plays_the_logs_own_mode) {
    const char *log = record("a.orrlog", "100");
    outcome result = RUN(ORRERY, "replay", log, "--set", "params.orbs=3");
    assert_exits(result, 1);
    assert_contains(result.out, "differs at tick 7: game.lua:7");
    assert_exits(RUN(ORRERY, "replay", log, "--set", "params.orbs=2"), 0);
    assert_exits(RUN(ORRERY, "replay", log, "--set", "params.obrs=2"), 2);
}

Test(mode_logs, a_changed_report_counts_when_its_round_or_the_log_ends) {
    const char *log = temp_path("a.orrlog"), *old = mode_file_with("game.lua", WAVES);
    assert_exits(RUN(ORRERY, "run", "--mode", old, "--ticks", "100", "--record", log, "--set", "world.time_limit_s=1"),
                 0);
    assert_exits(RUN(ORRERY, "replay", log, "--mode", edited("waves = state.wave,", "waves = state.wave + 0.0,")), 0);
    outcome result = RUN(ORRERY, "replay", log, "--mode", edited("won = true", "won = false"));
    assert_exits(result, 1);
    assert_contains(result.out, "new.lua gives a different report");
    assert_contains(result.out, "\"won\":true");
    assert_contains(result.out, "\"won\":false");
    result = RUN(ORRERY, "replay", record("b.orrlog", "20"), "--mode",
                 edited("state.wave = state", "report{} state.wave = state"));
    assert_exits(result, 1);
    assert_contains(result.out, "no report");
}

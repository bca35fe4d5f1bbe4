#include <criterion/criterion.h>
#include <math.h>

#include "proto/json/reader.h"
#include "tests/support/process.h"

TestSuite(run, .timeout = TIMEOUT_S);

static const char *succeeded(outcome result) {
    cr_assert_eq(result.code, 0, "%s", result.err);
    return result.out;
}

static const json_node *parsed(const char *text) {
    static arena kept;
    problems problems = {0};
    const json_node *root = json_parse(text, strlen(text), NULL, &kept, &problems);
    cr_assert_eq(problems.count, 0, "not JSON: %s", text);
    return root;
}

Test(run, the_same_seed_gives_the_same_hash_and_another_does_not) {
    const char *first = succeeded(RUN(ORRERY, "run", "--bots", "4", "--ticks", "200"));
    assert_contains(first, "tick 200 hash ");
    cr_assert_str_eq(succeeded(RUN(ORRERY, "run", "--bots", "4", "--ticks", "200")), first);
    cr_assert_str_neq(succeeded(RUN(ORRERY, "run", "--bots", "4", "--ticks", "200", "--seed", "2")), first);
    const json_node *result = parsed(succeeded(RUN(ORRERY, "run", "--bots", "4", "--ticks", "200", "--json")));
    assert_contains(first, json_member(result, "hash")->text);
}

Test(run, events_carry_their_commands_tick_and_the_dump_comes_last) {
    const char *script = "{\"tick\": 3, \"cmd\": \"join\", \"name\": \"A \\\"B\\\"\"}";
    const char *out = succeeded(process_run(WORDS(ORRERY, "run", "--script", "-", "--events", "--dump"), script));
    assert_contains(out, "{\"tick\":3,\"event\":\"join\",\"ship\":1,\"name\":\"A \\\"B\\\"\",");
    const json_node *dump = parsed((const char *)memrchr(out, '\n', strlen(out) - 1) + 1);
    cr_assert_eq(json_member(dump, "tick")->number, 4);
    cr_assert_str_eq(json_member(json_member(dump, "ships")->first, "name")->text, "A \"B\"");
    cr_assert_eq(json_path(dump, "ring.count")->number, 1500);
    cr_assert_eq(json_path(dump, "ring.integrity")->number, 1);
}

Test(run, a_commands_switches_may_be_1_and_0_but_no_other_number) {
    const char *form = "{\"cmd\": \"join\"}\n{\"cmd\": \"input\", \"ship\": 1, \"compress\": 0, \"fire\": ";
    const char *const *words = WORDS(ORRERY, "run", "--script", "-", "--dump");
    const json_node *ship = json_member(parsed(succeeded(process_run(words, text_of("%s1}", form)))), "ships")->first;
    cr_assert(json_member(ship, "fire")->boolean && !json_member(ship, "compress")->boolean);
    assert_contains(process_run(words, text_of("%s2}", form)).err, "fire must be true or false");
}

Test(run, a_dump_plays_on_as_if_it_had_never_stopped) {
    const char *script = temp_file("a.jsonl", "{\"config\": {\"ship\": {\"thrust\": 500}}}\n{\"cmd\": \"join\"}\n"
                                              "{\"cmd\": \"input\", \"ship\": 1, \"move_y\": -90, \"fire\": true}");
    const char *dump = succeeded(RUN(ORRERY, "run", "--script", script, "--ticks", "100", "--dump"));
    outcome resumed =
        process_run(WORDS(ORRERY, "run", "--script", "-"), text_of("{\"state\": %s, \"ticks\": 200}", dump));
    cr_assert_str_eq(succeeded(resumed), succeeded(RUN(ORRERY, "run", "--script", script, "--ticks", "300")));
    cr_assert_str_empty(resumed.err);
}

Test(run, a_match_may_reach_the_last_tick_but_not_pass_it) {
    const char *rest = strchr(succeeded(RUN(ORRERY, "run", "--ticks", "0", "--dump")), ',');
    const char *script = temp_file("a.jsonl", text_of("{\"state\": {\"tick\": 9007199254740989%s}", rest));
    assert_contains(succeeded(RUN(ORRERY, "run", "--script", script, "--ticks", "2")), "tick 9007199254740991 ");
    outcome beyond = RUN(ORRERY, "run", "--script", script, "--ticks", "3");
    cr_assert_eq(beyond.code, 2);
    assert_contains(beyond.err, "the last one");
}

Test(run, a_recording_verifies) {
    const char *log = temp_path("match.orrlog");
    succeeded(RUN(ORRERY, "run", "--bots", "4", "--ticks", "300", "--record", log));
    assert_contains(succeeded(RUN(ORRERY, "replay", "--strict", log)), "300 ticks");
}

Test(run, a_refused_command_fails_the_script_and_leaves_an_old_log_alone) {
    const char *log = temp_file("match.orrlog", "\x89ORRLOG\n");
    const char *script = temp_file("a.jsonl", "{\"cmd\": \"join\"}\n{\"tick\": 5, \"cmd\": \"leave\", \"ship\": 9}");
    outcome result = RUN(ORRERY, "run", "--script", script, "--record", log);
    cr_assert_eq(result.code, 2);
    cr_assert_str_empty(result.out);
    assert_contains(result.err, "a.jsonl:2:1: tick 5: leave was refused: ");
    cr_assert_str_eq(file_contents(log, NULL), "\x89ORRLOG\n");
}

Test(run, flags_outrank_the_script_which_outranks_the_file_and_says_so) {
    const char *config = temp_file("a.json", "{\"ship\": {\"hp\": 1, \"damage\": 1, \"thrust\": 1}}");
    const char *script = temp_file("a.jsonl", "{\"config\": {\"ship\": {\"hp\": 2, \"damage\": 2}}}");
    outcome result = RUN(ORRERY, "run", "--config", config, "--script", script, "--set", "ship.hp=3", "--dump");
    const json_node *ship = json_path(parsed(succeeded(result)), "config.ship");
    cr_assert_eq(json_member(ship, "hp")->number, 3);
    cr_assert_eq(json_member(ship, "damage")->number, 2);
    cr_assert_eq(json_member(ship, "thrust")->number, 1);
    assert_contains(result.err, "the script's ship.damage outranks");
}

Test(run, a_config_file_pasted_into_a_script_plays_as_the_file_does) {
    const char *config = succeeded(RUN(ORRERY, "config", "--bots", "2", "--seed", "5", "--json"));
    const char *script = temp_file("a.jsonl", text_of("{\"config\": %s, \"ticks\": 9}", config));
    outcome pasted = RUN(ORRERY, "run", "--script", script);
    cr_assert_str_eq(succeeded(pasted), succeeded(RUN(ORRERY, "run", "--bots", "2", "--seed", "5", "--ticks", "9")));
    assert_contains(pasted.err, "does not use server or rooms");
    cr_assert_str_eq(succeeded(RUN(ORRERY, "run", "--script", script, "--bots", "0")),
                     succeeded(RUN(ORRERY, "run", "--seed", "5", "--ticks", "9")));
}

Test(run, a_rooms_entry_applies_only_when_asked_for) {
    const char *config = temp_file("a.json", "{\"rooms\": {\"duel\": {\"bots\": 2, \"ship\": {\"pvp\": true}}}}");
    const json_node *duel =
        parsed(succeeded(RUN(ORRERY, "run", "--config", config, "--room", "duel", "--ticks", "9", "--dump")));
    cr_assert(json_member(duel, "ships")->count == 2 && json_path(duel, "config.ship.pvp")->boolean);
    cr_assert_str_eq(succeeded(RUN(ORRERY, "run", "--config", config, "--ticks", "9")),
                     succeeded(RUN(ORRERY, "run", "--ticks", "9")));
}

Test(run, bots_that_do_not_fit_are_mentioned) {
    outcome result = RUN(ORRERY, "run", "--bots", "3", "--set", "ship.capacity=2", "--ticks", "1", "--dump");
    cr_assert_eq(json_member(parsed(succeeded(result)), "ships")->count, 2);
    assert_contains(result.err, "only 2 of the 3 bots");
}

Test(run, lines_that_ticks_cuts_off_are_mentioned) {
    outcome result =
        process_run(WORDS(ORRERY, "run", "--script", "-", "--ticks", "5"), "{\"tick\": 5, \"cmd\": \"join\"}");
    assert_contains(succeeded(result), "tick 5 ");
    assert_contains(result.err, "the match ended at tick 5, before this line");
}

Test(run, bad_usage_is_exit_2_and_says_why) {
    const char *script = temp_file("a.jsonl", "{}");
    const char *const cases[][5] = {
        {"--ticks", "-1", "--json", "--dump", "--ticks is '-1'"},
        {"--seeds", "5..1", "--ticks", "1", "give a rising range"},
        {"--seeds", "0..18446744073709551615", "--ticks", "1", "give a rising range"},
        {"--seeds", "1..2", "--seed", "1", "--seed cannot be used with --seeds"},
        {"--summary", "--json", "--ticks", "1", "--summary needs players"},
        {"--script", temp_file("empty.jsonl", "\n"), "--json", "--dump", "the script is empty"},
        {"--room", "none", "--ticks", "1", "no room 'none'"},
        {"--script", script, "--record", script, "would be lost"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = RUN(ORRERY, "run", cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        cr_assert_eq(result.code, 2, "%s", cases[i][4]);
        assert_contains(result.err, cases[i][4]);
    }
}

Test(run, a_log_that_cannot_be_written_is_exit_3) {
    outcome result = RUN(ORRERY, "run", "--ticks", "1", "--record", temp_path("none/a.orrlog"));
    cr_assert_eq(result.code, 3);
    assert_contains(result.err, "No such file");
    cr_assert_eq(RUN(ORRERY, "run", "--ticks", "1", "--record", "/dev/full").code, 3);
}

Test(run, each_of_many_seeds_plays_as_it_does_alone) {
    const char *all = succeeded(RUN(ORRERY, "run", "--bots", "3", "--ticks", "100", "--seeds", "7..9", "--jobs", "3"));
    const char *alone = succeeded(RUN(ORRERY, "run", "--bots", "3", "--ticks", "100", "--seed", "8"));
    assert_contains(all, text_of("\nseed 8 %sseed 9 ", alone));
}

Test(run, a_summary_counts_draws_and_keeps_negative_scores_with_no_intermission) {
    const char *script =
        temp_file("a.jsonl", "{\"config\": {\"world\": {\"time_limit_s\": 1, \"intermission_s\": 0}}}\n"
                             "{\"cmd\": \"join\"}\n{\"cmd\": \"join\"}\n"
                             "{\"cmd\": \"give_xp\", \"ship\": 1, \"amount\": 50}\n"
                             "{\"cmd\": \"add_score\", \"ship\": 1, \"amount\": -57}\n"
                             "{\"cmd\": \"add_score\", \"ship\": 2, \"amount\": -7}");
    const json_node *summary =
        parsed(succeeded(RUN(ORRERY, "run", "--script", script, "--seeds", "1..3", "--summary", "--json")));
    cr_assert_eq(json_path(summary, "draw.mean")->number, 1);
    cr_assert_eq(json_path(summary, "best_score.mean")->number, -7);
    cr_assert_eq(json_path(summary, "best_level.mean")->number, 1);
}

Test(run, a_summary_measures_the_first_round) {
    const char *script = temp_file("a.jsonl", "{\"config\": {\"world\": {\"time_limit_s\": 1}}}\n"
                                              "{\"cmd\": \"join\"}\n{\"cmd\": \"join\"}\n"
                                              "{\"cmd\": \"give_xp\", \"ship\": 1, \"amount\": 160}\n"
                                              "{\"cmd\": \"hurt\", \"ship\": 2, \"amount\": 100}");
    const json_node *summary =
        parsed(succeeded(RUN(ORRERY, "run", "--script", script, "--seeds", "1..3", "--summary", "--json")));
    cr_assert_eq(json_member(summary, "rounds_ended")->number, 3);
    cr_assert_float_eq(json_path(summary, "round_s.max")->number, 1, 0.04);
    cr_assert_eq(json_path(summary, "best_score.mean")->number, 160);
    cr_assert_eq(json_path(summary, "mean_score.median")->number, 80);
    cr_assert_eq(json_path(summary, "best_level.min")->number, 2);
    cr_assert_eq(json_path(summary, "deaths.mean")->number, 1);
    assert_contains(succeeded(RUN(ORRERY, "run", "--script", script, "--summary", "--ticks", "5")),
                    "ended on 0 of 1 seeds");
}

Test(run, a_summarys_spread_is_that_of_its_runs) {
    const json_node *summary = parsed(
        succeeded(RUN(ORRERY, "run", "--bots", "4", "--ticks", "900", "--seeds", "1..2", "--summary", "--json")));
    const json_node *run = json_member(summary, "runs")->first;
    double a = json_member(run, "mean_score")->number, b = json_member(run->next, "mean_score")->number;
    cr_assert_neq(a, b);
    cr_assert_float_eq(json_path(summary, "mean_score.stddev")->number, fabs(a - b) / sqrt(2), 1e-9);
    cr_assert_eq(json_path(summary, "mean_score.median")->number, (a + b) / 2);
    cr_assert_eq(json_path(summary, "mean_score.min")->number, fmin(a, b));
}

Test(run, a_summary_counts_the_ships_that_a_mode_joins) {
    const char *mode = temp_file("solo.lua", "function on.round_start() cmd.join{ship = 1} "
                                             "cmd.add_score{ship = 1, amount = 7} end");
    outcome result = RUN(ORRERY, "run", "--mode", mode, "--summary", "--ticks", "5", "--json");
    cr_assert_eq(result.code, 0, "%s", result.err);
    assert_contains(result.out, "\"best_score\":{\"mean\":7");
}

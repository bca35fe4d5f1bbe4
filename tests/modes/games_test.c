/* The shipped modes, and the definitions beside them. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/support/process.h"

#define SCENARIOS (SOURCE_ROOT "/tests/modes/scenarios")

TestSuite(games, .timeout = TIMEOUT_S);

/* A refused command would be a line on stderr. */
static const char *output_of(outcome result) {
    cr_assert_eq(result.code, 0, "%s%s", result.out, result.err);
    cr_assert_str_empty(result.err);
    return result.out;
}

/* The mean is the first figure in a row of the summary. */
static double mean_of(const char *summary, const char *row) {
    assert_contains(summary, row);
    return strtod(strstr(summary, row) + strlen(row), NULL);
}

Test(games, their_scenarios_pass) {
    output_of(RUN(ORRERY, "test", SCENARIOS));
}

Test(games, they_give_the_commands_of_their_reference_logs_even_when_rebuilt_at_every_tick) {
    output_of(RUN(ORRERY, "replay", (SOURCE_ROOT "/tests/replays/survivors-mode.orrlog"), "--mode", "survivors",
                  "--paranoid"));
    output_of(RUN(ORRERY, "replay", (SOURCE_ROOT "/tests/replays/teams-mode.orrlog"), "--mode", "teams", "--paranoid"));
    output_of(RUN(ORRERY, "replay", (SOURCE_ROOT "/tests/replays/crypt-mode.orrlog"), "--mode", "crypt", "--paranoid"));
}

Test(games, royale_gives_the_commands_of_its_reference_log_even_when_rebuilt_at_every_tick) {
    output_of(
        RUN(ORRERY, "replay", (SOURCE_ROOT "/tests/replays/royale-mode.orrlog"), "--mode", "royale", "--paranoid"));
}

Test(games, football_gives_the_commands_of_its_reference_log_even_when_rebuilt_at_every_tick) {
    output_of(
        RUN(ORRERY, "replay", (SOURCE_ROOT "/tests/replays/football-mode.orrlog"), "--mode", "football", "--paranoid"));
}

Test(games, bots_play_teams_to_its_limit_and_either_side_wins) {
    const char *summary = output_of(RUN(ORRERY, "run", "--mode", "teams", "--bots", "6", "--seeds", "1..12",
                                        "--summary", "--set", "params.score_limit=40"));
    assert_contains(summary, "ended on 12 of 12 seeds");
    double share = mean_of(summary, "report.blue_won");
    cr_assert(share > 0 && share < 1, "%s", summary);
}

Test(games, the_definitions_name_every_function_that_a_mode_is_given) {
    const char *lister =
        temp_file("list.lua", "function on.round_start()\n"
                              "  for name in pairs(world) do print('function world.' .. name .. '(') end\n"
                              "  for name in pairs(cmd) do print('function cmd.' .. name .. '(') end\n"
                              "end\n");
    const char *definitions = file_contents(SOURCE_ROOT "/modes/library/orrery.lua", NULL);
    const char *names = RUN(ORRERY, "run", "--mode", lister, "--ticks", "1").err;
    assert_contains(names, "function world.ships(");
    for (const char *name = names; (name = strstr(name, "function ")); name++)
        assert_contains(definitions, text_of("%.*s", (int)strcspn(name, "\n"), name));
}

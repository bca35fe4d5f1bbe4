#include <criterion/criterion.h>

#include "server/tools/cli/program.h"
#include "sim/orrery.h"
#include "tests/support/process.h"

TestSuite(help, .timeout = TIMEOUT_S);

static void check_help(const char *path, const cli_command *command, const char *man_page) {
    outcome help = RUN("sh", "-c", text_of("\"$0\" %s --help", path), ORRERY);
    cr_assert_eq(help.code, 0, "%s", help.err);
    assert_contains(help.out, text_of("Usage: orrery%s ", path));
    assert_contains(help.out, command->summary);
    outcome version = RUN("sh", "-c", text_of("\"$0\" %s --version", path), ORRERY);
    cr_assert_str_eq(version.out, text_of("orrery %s\n", orr_version()));
    assert_contains(man_page, text_of("\n\\fBorrery%s\\fR ", path));
    for (const cli_command *const *child = command->children; child && *child; child++)
        check_help(text_of("%s %s", path, (*child)->name), *child, man_page);
}

Test(help, every_command_has_help_a_version_and_a_place_in_the_man_page) {
    check_help("", &orrery_program, RUN(ORRERY, "--help=man").out);
}

Test(help, the_man_page_keeps_flags_as_they_are_typed) {
    assert_contains(RUN(ORRERY, "--help=man").out, ".TP\n\\fB\\-\\-log\\-level\\fR \\fILEVEL\\fR\n");
}

/* The words on offer, without their meanings. */
#define OFFERED(...) process_run(WORDS("cut", "-f1"), RUN(ORRERY, "--complete", __VA_ARGS__).out).out

Test(help, completion_offers_subcommands_and_their_flags) {
    cr_assert_str_eq(OFFERED("se"), "serve\n");
    cr_assert_str_eq(OFFERED("log"), "log\n");
    cr_assert_str_eq(OFFERED("log", "sh"), "shrink\n");
    cr_assert_str_eq(OFFERED("serve", "--fresh", "--log"), "--log-level\n--log-format\n");
    cr_assert_str_eq(OFFERED("--v"), "--version\n");
    assert_contains(RUN(ORRERY_CLIENT, "--complete").out, "swarm\t");
}

Test(help, completion_offers_tunables_and_commands) {
    cr_assert_str_eq(OFFERED("run", "--set", "world.tick_r"), "world.tick_rate=\n");
    cr_assert_str_eq(OFFERED("serve", "--set=server.log_l"), "--set=server.log_level=\n");
    cr_assert_str_eq(OFFERED("ctl", "--room", "duel", "spawn_o"), "spawn_orb\n");
    cr_assert_str_eq(OFFERED("ctl", "status", "spawn_o"), "");
}

Test(help, completion_offers_paths_only_where_one_belongs) {
    cr_assert_str_eq(OFFERED("replay", "a.orrlog", ""), ":files\n");
    cr_assert_str_eq(OFFERED("diff", "a.orrlog", ""), ":files\n");
    cr_assert_str_eq(OFFERED("log", "cut", "a.orrlog", "-o", ""), ":files\n");
    cr_assert_str_eq(OFFERED("serve", "--data=/v"), ":folders\n");
    cr_assert_str_eq(OFFERED("dump", "a.orrlog", ""), "");
    cr_assert_str_eq(OFFERED("run", "--ticks", ""), "");
    cr_assert_str_eq(OFFERED("nonsense", "-", "-=", "--=x"), "");
}

#include <signal.h>
#include <unistd.h>

#include "tests/server/tools/replay/recording.h"
#include "tests/support/daemon.h"

TestSuite(edit, .timeout = TIMEOUT_S);

#define GIFT "{\"tick\":130,\"cmd\":\"give_xp\",\"ship\":2,\"amount\":7777}\n"

static void assert_unchanged(const char *path, buffer *before) {
    buffer after = bytes_of(path);
    cr_assert(after.size == before->size && memcmp(after.data, before->data, after.size) == 0, "%s changed", path);
    buffer_free(&after);
    buffer_free(before);
}

Test(edit, info_says_what_a_log_holds) {
    const char *path = record("a.orrlog", (recording){200, 10, 100, .script = GIFT});
    const char *out = EXPECT(0, ORRERY, "log", "info", path, "--json").out;
    cr_assert_str_eq(json_at(out, "first_tick"), "10");
    cr_assert_str_eq(json_at(out, "last_tick"), "210");
    cr_assert_str_eq(json_at(out, "keyframes"), "3");
    cr_assert_str_eq(json_at(out, "commands.give_xp"), "1");
    cr_assert_str_eq(json_at(out, "players.2.name"), "p3");
    cr_assert_str_eq(json_at(out, "notes.room"), "test");
    cr_assert_str_eq(json_at(out, "config.ring.count"), "12");
    cr_assert_str_eq(json_at(out, "hash"), json_at(EXPECT(0, ORRERY, "dump", path).out, "hash"));
    assert_contains(EXPECT(0, ORRERY, "log", "info", path).out, "10 to 210 (0:00:03), from a keyframe, finished");
}

Test(edit, an_export_plays_back_into_the_same_match) {
    const char *script = temp_path("a.jsonl"), *again = temp_path("again.orrlog");
    for (int64_t first_tick = 0; first_tick <= 90; first_tick += 90) {
        const char *path = record("a.orrlog", (recording){203, first_tick, .script = GIFT});
        EXPECT(0, ORRERY, "log", "export", path, "-o", script);
        EXPECT(0, ORRERY, "run", "--script", script, "--record", again);
        EXPECT(0, ORRERY, "diff", path, again);
    }
}

Test(edit, a_dash_never_names_a_file) {
    const char *path = record("a.orrlog", (recording){20});
    cr_assert_str_eq(EXPECT(0, ORRERY, "log", "export", path, "-o", "-").out,
                     EXPECT(0, ORRERY, "log", "export", path).out);
    assert_contains(EXPECT(3, ORRERY, "log", "cut", path, "-o", "-").err, "name a file");
}

Test(edit, a_cut_stands_alone_and_is_the_same_match) {
    const char *path = record("a.orrlog", (recording){300, .keyframe_interval = 100}), *cut = temp_path("cut.orrlog");
    EXPECT(0, ORRERY, "log", "cut", path, "--from", "133", "--to", "257", "-o", cut);
    assert_contains(EXPECT(0, ORRERY, "replay", "--strict", cut).out, "from tick 133 to 257");
    assert_contains(EXPECT(1, ORRERY, "diff", path, cut).out, "agree where they overlap");
}

Test(edit, every_edit_can_answer_in_json) {
    const char *path = record("a.orrlog", (recording){20}), *out = temp_path("out.orrlog");
    const char *cut = EXPECT(0, ORRERY, "log", "cut", path, "--from", "5", "--to", "9", "-o", out, "--json").out;
    cr_assert_str_eq(json_at(cut, "path"), out);
    cr_assert_str_eq(json_at(cut, "first_tick"), "5");
    cr_assert_str_eq(json_at(cut, "last_tick"), "9");
    cr_assert_str_eq(json_at(EXPECT(0, ORRERY, "log", "bless", path, "--json").out, "refused"), "0");
    const char *shrunk =
        EXPECT(0, ORRERY, "log", "shrink", path, "--json", "--runs", "1", "-o", out, "--", "false").out;
    cr_assert_str_eq(json_at(shrunk, "players"), "3");
    cr_assert_str_eq(json_at(shrunk, "runs"), "1");
    assert_contains(EXPECT(0, ORRERY, "log", "export", path, "--json").out, "\"cmd\":\"join\"");
}

Test(edit, a_cut_that_fails_changes_no_file) {
    const char *path = record("a.orrlog", (recording){300, .hidden = GIFT}),
               *out = record("out.orrlog", (recording){9});
    buffer before = bytes_of(path), out_before = bytes_of(out);
    assert_contains(EXPECT(1, ORRERY, "log", "cut", path, "-o", out).err, "diverges at tick 131");
    assert_contains(EXPECT(2, ORRERY, "log", "cut", path, "--from", "9", "--to", "8", "-o", out).err, "from 9 to 300");
    assert_contains(EXPECT(2, ORRERY, "log", "cut", path, "--to", "8", "-o", path).err, "the log being read");
    assert_contains(EXPECT(2, ORRERY, "log", "export", path, "-o", path).err, "would be lost");
    assert_contains(EXPECT(2, ORRERY, "log", "cut", path).err, "missing -o");
    assert_unchanged(out, &out_before);
    assert_unchanged(path, &before);
}

Test(edit, bless_keeps_the_commands_and_renews_the_checks) {
    const char *path = record("a.orrlog", (recording){300, .keyframe_interval = 100, .hidden = GIFT});
    EXPECT(1, ORRERY, "replay", path);
    EXPECT(0, ORRERY, "log", "bless", path);
    EXPECT(0, ORRERY, "replay", "--strict", path);
    EXPECT(0, ORRERY, "diff", path, record("b.orrlog", (recording){300}));
}

Test(edit, bless_says_what_it_had_to_leave_out) {
    const char *path = record("a.orrlog", (recording){20, .script = "{\"tick\":9,\"cmd\":\"leave\",\"ship\":9}",
                                                      .hidden = "{\"tick\":8,\"cmd\":\"join\",\"ship\":9}"});
    assert_contains(EXPECT(0, ORRERY, "log", "bless", path).err, "the first is leave at tick 9");
    EXPECT(0, ORRERY, "replay", path);
}

Test(edit, a_bless_that_is_killed_or_runs_out_of_room_leaves_the_log_as_it_was) {
    const char *path = record("a.orrlog", (recording){300, .hidden = GIFT});
    buffer before = bytes_of(path);
    const char *limited = text_of("ulimit -c 0; ulimit -f 8; exec %s log bless %s", ORRERY, path);
    EXPECT(128 + SIGXFSZ, "sh", "-c", limited);
    assert_contains(EXPECT(3, "sh", "-c", text_of("trap '' XFSZ; %s", limited)).err, "cannot write");
    assert_unchanged(path, &before);
}

Test(edit, nothing_replaces_a_log_under_the_server_that_records_it) {
    served server = SERVE("--bots", "1");
    AWAIT(RUN(ORRERY, "replay", server.data).code == 0);
    assert_contains(EXPECT(2, ORRERY, "log", "bless", server.data).err, "still recording");
    const char *copy = temp_path("copy.orrlog");
    EXPECT(0, ORRERY, "log", "bless", server.data, "-o", copy);
    serve_stop_and_verify(&server);
    EXPECT(0, ORRERY, "log", "bless", server.data);
}

/* Fails while ship 2 ends up with the gift. */
static const char *gift_test(void) {
    return text_of("! %s dump {} | grep -Eq '\"xp\":77[0-9][0-9]'", ORRERY);
}

Test(edit, shrink_keeps_only_what_the_failure_needs) {
    const char *out = temp_path("small.orrlog");
    for (int64_t first_tick = 0; first_tick <= 90; first_tick += 90) {
        const char *path = record("a.orrlog", (recording){300, first_tick, .script = GIFT});
        buffer before = bytes_of(path);
        outcome shrunk = EXPECT(0, ORRERY, "log", "shrink", path, "-o", out, "--", "sh", "-c", gift_test());
        assert_contains(shrunk.out, "ticks 130 to 131, commands 1, players 1");
        assert_contains(EXPECT(0, ORRERY, "log", "export", out).out, "\"amount\":7777");
        EXPECT(0, ORRERY, "replay", "--strict", out);
        assert_unchanged(path, &before);
    }
}

Test(edit, shrink_drops_the_players_of_a_log_with_one_step) {
    const char *path = record("a.orrlog", (recording){1, 130, .script = GIFT}), *out = temp_path("small.orrlog");
    outcome shrunk = EXPECT(0, ORRERY, "log", "shrink", path, "-o", out, "--", "sh", "-c", gift_test());
    assert_contains(shrunk.out, "commands 1, players 1");
}

Test(edit, shrink_can_keep_the_start) {
    const char *path = record("a.orrlog", (recording){300, .script = GIFT}), *out = temp_path("small.orrlog");
    outcome shrunk = EXPECT(0, ORRERY, "log", "shrink", path, "--keep-start", "-o", out, "--", "sh", "-c", gift_test());
    assert_contains(shrunk.out, "ticks 0 to 131, commands 2, players 1");
}

Test(edit, shrink_refuses_a_command_that_cannot_guide_it) {
    const char *path = record("a.orrlog", (recording){200, .hidden = GIFT}), *out = temp_path("small.orrlog");
    assert_contains(EXPECT(2, ORRERY, "log", "shrink", path, "-o", out, "--", "true").err, "does not fail");
    assert_contains(EXPECT(2, ORRERY, "log", "shrink", path, "-o", out, "--", temp_path("none")).err, "cannot run");
    assert_contains(EXPECT(2, ORRERY, "log", "shrink", path, "-o", out, "--", "sh", "-c", temp_path("none")).err,
                    "could not be run");
    assert_contains(EXPECT(2, ORRERY, "log", "shrink", path, "-o", out).err, "missing the command");
    assert_contains(EXPECT(2, ORRERY, "log", "shrink", path, "-o", out, "--", ORRERY, "replay").err,
                    "shrink with the build that passes");
    assert_contains(EXPECT(3, ORRERY, "log", "shrink", path, "-o", temp_path("no/out"), "--", "false").err,
                    "cannot write");
    cr_assert_neq(access(out, F_OK), 0);
}

Test(edit, shrink_knows_its_input_by_any_name) {
    const char *path = record("a.orrlog", (recording){300, .script = GIFT}), *out = temp_path("small.orrlog");
    const char *test = text_of("! %s dump $0 | grep -Eq '\"xp\":77[0-9][0-9]'", ORRERY);
    outcome shrunk =
        EXPECT(0, ORRERY, "log", "shrink", path, "-o", out, "--", "sh", "-c", test, temp_path("./a.orrlog"));
    assert_contains(shrunk.out, "ticks 130 to 131, commands 1, players 1");
    cr_assert_str_empty(shrunk.err);
}

Test(edit, shrink_remarks_on_a_command_that_always_fails) {
    const char *path = record("a.orrlog", (recording){20}), *out = temp_path("small.orrlog");
    assert_contains(EXPECT(0, ORRERY, "log", "shrink", path, "-o", out, "--", "false").err, "on every candidate");
}

Test(edit, an_interrupted_shrink_keeps_the_smallest_so_far) {
    const char *path = record("a.orrlog", (recording){200}), *out = temp_path("small.orrlog");
    buffer before = bytes_of(path);
    const char *fourth_run_interrupts =
        text_of("echo >>%s; [ $(wc -l <%s) -lt 4 ] || kill -INT $PPID; exit 1", temp_path("runs"), temp_path("runs"));
    outcome shrunk = EXPECT(3, ORRERY, "log", "shrink", path, "-o", out, "--", "sh", "-c", fourth_run_interrupts);
    assert_contains(shrunk.err, "interrupted");
    assert_contains(EXPECT(0, ORRERY, "replay", "--strict", out).out, "from tick 0 to 100");
    assert_unchanged(path, &before);
}

Test(edit, info_names_the_rules_revision_as_dumps_and_scripts_do) {
    const char *path = record("a.orrlog", (recording){1});
    cr_assert_str_eq(json_at(EXPECT(0, ORRERY, "log", "info", "--json", path).out, "rules_revision"),
                     json_at(EXPECT(0, ORRERY, "dump", path).out, "rules_revision"));
}

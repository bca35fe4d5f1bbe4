#include <inttypes.h>
#include <sys/stat.h>

#include "tests/server/tools/replay/recording.h"

TestSuite(verify, .timeout = TIMEOUT_S);

#define GIFT "{\"tick\":130,\"cmd\":\"give_xp\",\"ship\":2,\"amount\":7}\n"

static const char *good_log(void) {
    return record("good.orrlog", (recording){500, .keyframe_interval = 100, .script = GIFT});
}

static const char *bad_log(void) {
    return record("bad.orrlog", (recording){500, .keyframe_interval = 100,
                                            .hidden = GIFT "{\"tick\":420,\"cmd\":\"hurt\",\"ship\":1,\"amount\":1}"});
}

Test(verify, a_recorded_run_verifies_to_the_hash_that_it_printed) {
    const char *path = temp_path("run.orrlog");
    outcome ran = EXPECT(0, ORRERY, "run", "--bots", "4", "--ticks", "4000", "--record", path);
    outcome replayed = EXPECT(0, ORRERY, "replay", "--strict", "--json", path);
    assert_contains(ran.out, json_at(replayed.out, "results.0.hash"));
    cr_assert_str_eq(json_at(replayed.out, "ticks"), "4000");
}

Test(verify, every_type_of_value_survives_the_log) {
    const char *script =
        "{\"tick\":1,\"cmd\":\"join\",\"name\":\"Zo\\u00eb \\\"<b>\",\"user\":\"u\",\"bot\":true,\"ship\":257}\n"
        "{\"tick\":2,\"cmd\":\"input\",\"ship\":257,\"aim\":65535,\"move_x\":-127}\n"
        "{\"tick\":2,\"cmd\":\"add_terrain\",\"x\":0.1,\"y\":9,\"verts\":[[0,0],[50.3,0],[0,50]]}\n"
        "{\"tick\":3,\"cmd\":\"add_terrain\",\"layer\":\"wall\",\"x\":90,\"y\":90,\"hx\":5,\"hy\":50}\n"
        "{\"tick\":4,\"cmd\":\"set\",\"key\":\"ship.level_costs\",\"value\":[5,6,7]}\n"
        "{\"tick\":5,\"cmd\":\"set\",\"key\":\"ship.pvp\",\"value\":true}\n"
        "{\"tick\":6,\"cmd\":\"set_ship\",\"ship\":1,\"damage\":2}\n"
        "{\"tick\":7,\"cmd\":\"clear_terrain\"}\n";
    const char *path = record(
        "all.orrlog", (recording){30, .script = script, .config = "{\"world\":{\"seed\":\"18446744073709551615\"}}"});
    EXPECT(0, ORRERY, "replay", "--strict", path);
    const char *exported = EXPECT(0, ORRERY, "log", "export", path).out;
    const char *kept[] = {
        "18446744073709551615", "Zo\xc3\xab \\\"<b>", "\"aim\":65535", "\"x\":0.1",    "[50.3,0]", "\"wall\"",
        "\"value\":[5,6,7]",    "\"value\":true",     "\"damage\":2",  "clear_terrain"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) assert_contains(exported, kept[i]);
}

Test(verify, a_refused_command_is_not_logged) {
    const char *path = record("a.orrlog", (recording){9, .script = "{\"tick\":3,\"cmd\":\"leave\",\"ship\":99}"});
    cr_assert_null(strstr(EXPECT(0, ORRERY, "log", "export", path).out, "leave"));
}

Test(verify, the_first_bad_tick_is_named_whatever_the_number_of_threads) {
    const char *path = bad_log();
    const char *jobs[] = {"1", "2", "16"};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const char *out = EXPECT(1, ORRERY, "replay", path, "--jobs", jobs[i]).out;
        assert_contains(out, "diverges at tick 131 in ships");
        assert_contains(out, "At tick 200, the next keyframe");
        assert_contains(out, "ships[id=2].xp: ");
    }
}

Test(verify, a_recorded_command_that_is_now_refused_is_a_divergence) {
    const char *path =
        record("a.orrlog", (recording){20, .script = "{\"tick\":9,\"cmd\":\"leave\",\"ship\":9}",
                                       .hidden = "{\"tick\":8,\"cmd\":\"join\",\"ship\":9}", .keyframe_interval = 15});
    orr_error error;
    replayer *replay = replay_open(path, REPLAY_INTACT, &error);
    cr_assert_eq(replay_seek(replay, 9, &error), REPLAY_DIVERGED);
    cr_assert_eq(replay_step(replay, &error), REPLAY_DIVERGED);
    assert_contains(error.message, "a recorded leave is now refused");
    replay_close(replay);
}

Test(verify, against_shows_both_values_at_the_very_tick) {
    const char *bad = bad_log();
    /* Stands in for the build that recorded it; scripts/compatibility uses a real one. */
    const char *old = temp_file("old", text_of("#!/bin/sh\nexec %s dump %s --tick \"$3\"\n", ORRERY, good_log()));
    chmod(old, 0700);
    const char *out = EXPECT(1, ORRERY, "replay", bad, "--against", old, "--json").out;
    cr_assert_str_eq(json_at(out, "results.0.compared_at"), "131");
    cr_assert_str_eq(json_at(out, "results.0.differences.0.path"), "ships[id=2].xp");
    cr_assert_str_eq(json_at(out, "results.0.differences.0.expected"), "7");
    cr_assert_str_eq(json_at(out, "results.0.differences.0.actual"), "0");
    cr_assert_str_eq(json_at(out, "results.0.commands.11.tick"), "130");
}

Test(verify, against_a_program_that_cannot_help_says_so) {
    const char *bad = bad_log();
    const char *out = EXPECT(1, ORRERY, "replay", bad, "--against", ORRERY).out;
    assert_contains(out, "does not pass this log either");
    assert_contains(out, "the next keyframe");
    assert_contains(EXPECT(2, ORRERY, "replay", bad, "--against", temp_path("none")).err, "cannot run");
}

Test(verify, a_folder_gives_every_verdict_and_the_worst_exit_code) {
    good_log();
    bad_log();
    temp_file("notes.txt", "not a log");
    const char *folder = temp_path(""), *junit = temp_path("junit.xml");
    assert_contains(EXPECT(1, ORRERY, "replay", folder).out, "2 logs: 1 passed, 1 failed");
    temp_file("z/<&\x01\xff>.orrlog", "");
    const char *out = EXPECT(2, ORRERY, "replay", folder, "--json", "--junit", junit).out;
    cr_assert_str_eq(json_at(out, "results.0.outcome"), "failed");
    cr_assert_str_eq(json_at(out, "results.0.systems.0"), "ships");
    cr_assert_str_eq(json_at(out, "results.1.outcome"), "passed");
    cr_assert_str_eq(json_at(out, "results.2.message"), "the file is empty");
    const char *xml = file_contents(junit, NULL);
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"1\"");
    assert_contains(xml, "<failure message=\"diverges at tick 131");
    assert_contains(xml, "z/&#60;&#38;?"
                         "?&#62;.orrlog");
}

Test(verify, finding_no_log_is_an_error) {
    assert_contains(EXPECT(2, ORRERY, "replay", temp_folder()).err, "found no logs");
}

Test(verify, junit_never_replaces_a_log) {
    const char *path = good_log();
    assert_contains(EXPECT(2, ORRERY, "replay", path, "--junit", path).err, "would be lost");
    assert_contains(EXPECT(2, ORRERY, "replay", "--junit", path, bad_log()).err, "would be lost");
    const char *config = temp_file("a.json", "{}");
    EXPECT(2, ORRERY, "replay", path, "--config", config, "--junit", config);
    cr_assert_str_eq(file_contents(config, NULL), "{}");
    EXPECT(0, ORRERY, "replay", path);
}

Test(verify, paranoid_passes_a_good_log_and_still_finds_a_bad_one) {
    EXPECT(0, ORRERY, "replay", "--paranoid", good_log());
    assert_contains(EXPECT(1, ORRERY, "replay", "--paranoid", bad_log()).out, "diverges at tick 131");
}

Test(verify, seeking_equals_playing_from_the_start) {
    const char *path = good_log();
    const char *hashes = text_of("\n%s", EXPECT(0, ORRERY, "replay", "--hashes", path).out);
    orr_error error;
    replayer *replay = replay_open(path, REPLAY_INTACT, &error);
    const int64_t ticks[] = {500, 0, 99, 100, 101, 100, 345, 346, 344, 499, 1};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        cr_assert_eq(replay_seek(replay, ticks[i], &error), REPLAY_OK, "%s", error.message);
        uint64_t hash = orr_world_hash(replay_world(replay)).total;
        assert_contains(hashes, text_of("\n%" PRId64 " %016" PRIx64 "\n", ticks[i], hash));
        cr_assert_eq(replay_step(replay, &error), ticks[i] == 500 ? REPLAY_END : REPLAY_OK);
    }
    replay_close(replay);
    assert_contains(EXPECT(0, ORRERY, "log", "info", path).out, "room       test\n");
    assert_contains(hashes,
                    text_of("\n345 %s\n", json_at(EXPECT(0, ORRERY, "dump", path, "--tick", "345").out, "hash")));
    assert_contains(EXPECT(2, ORRERY, "dump", path, "--tick", "501").err, "it runs from 0 to 500");
}

Test(verify, seeking_simulates_nothing_before_the_nearest_keyframe) {
    const char *bad = bad_log();
    cr_assert_str_eq(EXPECT(0, ORRERY, "dump", bad, "--tick", "250").out,
                     EXPECT(0, ORRERY, "dump", good_log(), "--tick", "250").out);
    assert_contains(EXPECT(1, ORRERY, "dump", bad, "--tick", "150").err, "diverges at tick 131");
}

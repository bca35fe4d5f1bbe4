/* From a player's report to a test: finding the moment, and making a scenario of it. */
#include "tests/server/tools/replay/recording.h"
#include "tests/support/daemon.h"
#include "tests/support/world.h"

TestSuite(report, .timeout = TIMEOUT_S);

/* Ada is shot at about 1:05, after the first keyframe. Her id then passes to Cy. */
static const char *record_duel(void) {
    const char *script = temp_file(
        "duel.jsonl", "{\"config\": {\"terrain\": {\"pieces\": 0, \"floaters\": 0}, \"ring\": {\"count\": 0}, "
                      "\"asteroids\": {\"count\": 0}, \"ship\": {\"pvp\": true}}, \"ticks\": 4500}\n"
                      "{\"tick\": 0, \"cmd\": \"join\", \"ship\": 1, \"name\": \"Ada\"}\n"
                      "{\"tick\": 0, \"cmd\": \"join\", \"ship\": 2, \"name\": \"Bo\"}\n"
                      "{\"tick\": 3890, \"cmd\": \"place_ship\", \"ship\": 1, \"x\": 900, \"y\": 700}\n"
                      "{\"tick\": 3890, \"cmd\": \"place_ship\", \"ship\": 2, \"x\": 800, \"y\": 700}\n"
                      "{\"tick\": 3890, \"cmd\": \"set_ship\", \"ship\": 1, \"hp\": 1}\n"
                      "{\"tick\": 3900, \"cmd\": \"input\", \"ship\": 2, \"fire\": true}\n"
                      "{\"tick\": 3930, \"cmd\": \"input\", \"ship\": 2}\n"
                      "{\"tick\": 4300, \"cmd\": \"leave\", \"ship\": 1}\n"
                      "{\"tick\": 4400, \"cmd\": \"join\", \"ship\": 1, \"name\": \"Cy\"}\n");
    const char *log = temp_path("duel.orrlog");
    temp_file("events", EXPECT(0, ORRERY, "run", "--script", script, "--record", log, "--events").out);
    return log;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

#define EVENTS(...) EXPECT(0, ORRERY, "log", "events", __VA_ARGS__).out

Test(report, a_logs_events_are_those_of_its_match_and_each_filter_narrows_them) {
    const char *log = record_duel();
    cr_assert_str_eq(EVENTS(log, "--json"), file_contents(temp_path("events"), NULL));

    const char *death = EVENTS(log, "--ship", "ada", "--event", "death", "--from", "1:00", "--to", "9:00");
    assert_int(count_lines(death), 1);
    assert_contains(death, " 1:05.");
    assert_contains(death, "ship=1 (Ada) cause=bullet killer=2 (Bo)");
    cr_assert_str_eq(EVENTS(log, "--ship", "Bo", "--event", "death"), death);
    assert_contains(EVENTS(log, "--ship", "1", "--event", "hit"), "target=1 (Ada)");

    assert_int(count_lines(EVENTS(log, "--ship", "1", "--event", "join,leave")), 3);
    assert_int(count_lines(EVENTS(log, "--ship", "Ada", "--event", "join", "--event", "leave")), 2);
    assert_int(count_lines(EVENTS(log, "--from", "4300", "--to", "4300")), 1);
    cr_assert_str_empty(EVENTS(log, "--ship", "Cy", "--to", "1:10"));
}

Test(report, a_name_is_found_however_it_is_typed) {
    const char *cases[][2] = {{"\u00c9mile", "\u00e9mile"},
                              {"E\u0301ric", "\u00c9ric"},
                              {"\u0396\u0395\u03a5\u03a3", "\u03b6\u03b5\u03c5\u03c2"},
                              {" Bob ", "bob"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *script = temp_file("a.jsonl", text_of("{\"cmd\": \"join\", \"name\": \"%s\"}", cases[i][0]));
        EXPECT(0, ORRERY, "run", "--script", script, "--record", temp_path("a.orrlog"));
        assert_contains(EVENTS(temp_path("a.orrlog"), "--ship", cases[i][1]), "join");
        EXPECT(2, ORRERY, "log", "events", temp_path("a.orrlog"), "--ship", "Emile");
    }
}

Test(report, a_filter_that_could_match_nothing_is_refused) {
    const char *log = record_duel();
    const char *cases[][3] = {
        {"--ship", "Adda", "did you mean 'Ada'"}, {"--ship", "7", "no ship '7'"},   {"--event", "died", "death"},
        {"--from", "2:50", "(0:00 to 1:15.00)"},  {"--to", "soon", "such as 2:50"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(EXPECT(2, ORRERY, "log", "events", log, cases[i][0], cases[i][1]).err, cases[i][2]);
    assert_contains(EXPECT(2, ORRERY, "log", "events", log, "--from", "0:02", "--to", "0:01").err, "before --from");
}

Test(report, a_time_does_for_a_tick_everywhere_and_counts_from_the_logs_start) {
    const char *log = record_duel(), *cut = temp_path("cut.orrlog");
    assert_contains(EXPECT(0, ORRERY, "log", "cut", log, "--from", "1:00", "--to", "1:10", "-o", cut).out,
                    "ticks 3600 to 4200");
    cr_assert_str_eq(json_at(EXPECT(0, ORRERY, "dump", cut, "--tick", "0:05").out, "tick"), "3900");
    EXPECT(0, ORRERY, "diff", log, cut, "--tick", "1:05");

    served server = SERVE("--replay", cut, "--paused");
    assert_int(CTL(&server, "seek", "0:05.5").code, 0);
    assert_int(serve_tick(&server), 3930);
    assert_contains(REFUSAL(&server, "{'cmd': 'seek', 'tick': '5 s'}"), "such as 2:50");
    serve_stop(&server);
}

Test(report, a_scenario_plays_its_stretch_and_fails_until_the_game_is_mended) {
    const char *log = record_duel(), *path = temp_path("report.jsonl");
    EXPECT(0, ORRERY, "log", "scenario", log, "--from", "1:04", "--to", "1:06", "-o", path);
    cr_assert_str_eq(EXPECT(0, ORRERY, "run", "--script", path, "--dump").out,
                     EXPECT(0, ORRERY, "dump", log, "--tick", "1:06").out);

    EXPECT(0, "sed", "-i", "s|^// {|{|", path);
    assert_contains(EXPECT(1, ORRERY, "test", path).out, "events.death[ship=1].count");
    assert_contains(EXPECT(2, ORRERY, "log", "scenario", log, "-o", path).err, "would be lost");
    EXPECT(0, ORRERY, "test", path, "--set", "ship.pvp=false");
    EXPECT(0, ORRERY, "test", path, "--config", temp_file("game.json", "{\"ship\": {\"pvp\": false}}"));
    const char *rooms = temp_file("rooms.json", "{\"rooms\": {\"coop\": {\"ship\": {\"pvp\": false}}}}");
    EXPECT(0, ORRERY, "test", path, "--config", rooms, "--room", "coop");
    assert_contains(EXPECT(1, ORRERY, "test", path, "--config", rooms).err, "only with --room");
    assert_contains(EXPECT(2, ORRERY, "test", path, "--config", rooms, "--room", "cop").err, "no room 'cop'");
    cr_assert_str_eq(
        process_run(WORDS(ORRERY, "run", "--script", "-", "--dump"), EXPECT(0, ORRERY, "log", "scenario", log).out).out,
        EXPECT(0, ORRERY, "dump", log).out);
    EXPECT(2, ORRERY, "log", "scenario", log, "-o", log);
}

Test(report, a_scenario_plays_its_mode_as_that_is_today) {
    const char *log = temp_path("mode.orrlog"), *path = temp_path("game/tests/a.jsonl");
    const char *mode = temp_file("game/game.lua", "function on.tick() state.said = 'old' end");
    temp_file("game/tests/keep", "");
    EXPECT(0, ORRERY, "run", "--mode", mode, "--ticks", "10", "--record", log);
    EXPECT(0, "env", "-C", temp_path("game"), ORRERY, "log", "scenario", log, "--from", "5", "-o", "tests/a.jsonl");
    assert_contains(EXPECT(0, "cat", path).out, "\"mode\":\"../game.lua\"");
    temp_file("game/game.lua", "function on.tick() state.said = 'mended' end");
    assert_contains(EXPECT(0, ORRERY, "run", "--script", path, "--dump").out, "mended");

    EXPECT(0, ORRERY, "log", "scenario", log, "-o", path);
    assert_contains(EXPECT(2, ORRERY, "run", "--script", path).err, "game.lua");
    EXPECT(0, ORRERY, "run", "--script", path, "--mode", mode);
    EXPECT(0, ORRERY, "run", "--mode", "teams", "--ticks", "10", "--record", log);
    assert_contains(EXPECT(0, ORRERY, "log", "scenario", log).out, "\"mode\":\"teams\"");
}

Test(report, a_configs_bots_do_not_take_over_the_recorded_ships) {
    const char *log = temp_path("bots.orrlog"), *config = temp_file("game.json", "{\"bots\": 2}");
    const char *wanted = EXPECT(0, ORRERY, "run", "--bots", "4", "--ticks", "300", "--record", log).out;
    const char *scripts[] = {EXPECT(0, ORRERY, "log", "scenario", log, "--from", "100").out,
                             EXPECT(0, ORRERY, "log", "export", log).out};
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        cr_assert_str_eq(EXPECT(0, ORRERY, "run", "--config", config, "--script", temp_file("a.jsonl", scripts[i])).out,
                         wanted);
}

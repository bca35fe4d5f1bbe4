#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/server/game/mode/game.h"

TestSuite(crashes, .timeout = TIMEOUT_S);

/* Waves, timers, dice, refusals, an open question and short rounds, and nothing that depends on when it was served. */
static const char GAME[] =
    "config.actors, config.world = {crate = {hp = 5}}, {time_limit_s = 1.5, intermission_s = 0.1}\n"
    "function on.round_start(event)\n"
    "  if event.round == 1 then state.waves, state.refusals = 0, 0; cmd.join{name = 'Ada'} end\n"
    "  after(0.05, 'wave', {size = 2}) end\n"
    "function timer.wave(data) state.waves = state.waves + 1\n"
    "  for _ = 1, data.size do cmd.spawn_actor{type = 'crate', x = math.random(900), y = 50, tag = state.waves} end\n"
    "  cmd.ask{ship = 1, key = 'k' .. state.waves, text = 'Which?', choices = {'a', 'b'}, seconds = 0.3}\n"
    "  cmd.leave{ship = 9}\n"
    "  after(0.2, 'wave', data) end\n"
    "function on.refused() state.refusals = state.refusals + 1 end\n"
    "function on.choice(event) state.chosen = event.key end\n"
    "function on.round_over() report{waves = state.waves} end\n";

/* Each edit is a comment, so the match stays the one that the first version plays. */
static const char *write_version(long number) {
    return mode_file_with("game.lua", text_of("%s-- %ld\n", GAME, number));
}

static served serve_rotating(const char *data, const char *mode) {
    return SERVE("--data", data, "--mode", mode, "--set", "server.keyframe_interval_s=0.7", "--set",
                 "server.rotate_s=1.1");
}

static const char *text_of_node(const json_node *node) {
    buffer text = {0};
    json_write_node(&(json_writer){.out = &text}, NULL, node);
    const char *kept = text_of("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void check_against_an_unbroken_match(const served *server, const char *mode) {
    const json_node *live = node_at(ADMIN(server, "{'cmd': 'dump'}"), "dump");
    const char *ticks = text_of("%.0f", number_at(live, "tick"));
    const json_node *unbroken = json_from(RUN(ORRERY, "run", "--mode", mode, "--ticks", ticks, "--dump"));
    cr_assert_str_eq(text_of_node(node_at(live, "mode")), text_of_node(node_at(unbroken, "mode")));
    cr_assert_str_eq(text_at(live, "hash"), text_at(unbroken, "hash"));
}

static void check_each_round_has_one_result(const served *server, const json_node *last) {
    const char *lines = file_contents(text_of("%s/rooms/main/results.jsonl", server->data), NULL);
    int round = 0;
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        const json_node *result = json_from((outcome){0, text_of("%.*s", (int)(end - lines), lines), ""});
        cr_assert_eq(number_at(result, "round"), ++round);
    }
    bool playing = strcmp(text_at(last, "round.phase"), "playing") == 0;
    cr_assert_eq(round, (int)number_at(last, "round.number") - playing);
}

/* ORRERY_TEST_KILLS raises the count; .ci/run asks for 50. */
Test(crashes, kill_9_across_rotations_and_reloads_leaves_the_match_that_an_unbroken_run_plays) {
    const char *wanted = getenv("ORRERY_TEST_KILLS"), *mode = write_version(0);
    long kills = wanted ? strtol(wanted, NULL, 10) : 4;
    served server = serve_rotating(temp_folder(), mode);
    unsigned random = 1;
    for (long i = 1; i <= kills; i++) {
        serve_await_ticks(&server, 30 + rand_r(&random) % 60);
        if (i % 3 != 0) write_version(i);
        if (i % 3 == 1) {
            kill(server.process.pid, SIGHUP);
            usleep((unsigned)rand_r(&random) % (i % 2 ? 300000 : 5000));
        }
        cr_assert_null(strstr(process_stop(&server.process, SIGKILL).err, "does not repeat"));
        server = serve_rotating(server.data, mode);
        check_against_an_unbroken_match(&server, mode);
    }
    AWAIT(serve_tick(&server) > 200);
    ADMIN(&server, "{'cmd': 'pause'}");
    const json_node *last = node_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump");
    serve_stop_and_verify(&server);
    check_each_round_has_one_result(&server, last);
    assert_exits(RUN(ORRERY, "replay", server.data, "--mode", mode), 0);
}

Test(crashes, the_shipped_games_carry_on_after_kill_9_in_mid_round) {
    static const char *const games[] = {"crypt", "football", "royale"};
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        served server = SERVE("--mode", games[i], "--bots", "4", "--paused");
        ADMIN(&server, "{'cmd': 'step', 'ticks': 900}");
        process_await(&server.process, "recording to");
        AWAIT(number_at(json_from(RUN(ORRERY, "log", "info", "--json", serve_log(&server, "main"))), "last_tick") ==
              900);
        const json_node *before = node_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump");
        process_stop(&server.process, SIGKILL);

        server = SERVE("--data", server.data, "--mode", games[i], "--bots", "4", "--paused");
        const json_node *after = node_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump");
        cr_assert_str_eq(text_at(after, "hash"), text_at(before, "hash"), "%s", games[i]);
        cr_assert_str_eq(text_of_node(node_at(after, "mode")), text_of_node(node_at(before, "mode")));
        ADMIN(&server, "{'cmd': 'step', 'ticks': 120}");
        serve_stop_and_verify(&server);
        assert_exits(RUN(ORRERY, "replay", server.data, "--mode", games[i]), 0);
    }
}

Test(crashes, a_mode_that_does_not_repeat_resumes_with_a_warning_and_the_logged_world) {
    const char *mode =
        mode_file_with("game.lua", "function on.tick() cache.n = (cache.n or 0) + 1; state.ticks = world.tick()\n"
                                   "if cache.n == 20 then cmd.spawn_orb{x = 9, y = 9} end end");
    served server = SERVE("--mode", mode, "--paused", "--set", "server.keyframe_interval_s=0.2");
    static const int steps[] = {15, 8};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ADMIN(&server, "{'cmd': 'step', 'ticks': %d}", steps[i]);
        process_await(&server.process, "recording to");
        AWAIT(number_at(json_from(RUN(ORRERY, "log", "info", "--json", serve_log(&server, "main"))), "last_tick") ==
              (double)serve_tick(&server));
    }
    process_stop(&server.process, SIGKILL);
    server = SERVE("--data", server.data, "--mode", mode, "--paused");
    process_await(&server.process, "does not repeat its logged commands at tick 20");
    const json_node *dump = node_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump");
    cr_assert_eq(count_at(dump, "orbs"), 1);
    cr_assert_eq(number_at(dump, "mode.state.ticks"), 23);
    serve_stop(&server);
}

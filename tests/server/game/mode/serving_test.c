#include <signal.h>
#include <stdio.h>

#include "tests/server/game/mode/game.h"
#include "tests/support/logs.h"
#include "tests/support/web.h"

TestSuite(serving, .timeout = TIMEOUT_S);

static const char COUNTER[] = "params = {by = 1}\n"
                              "function on.round_start() state.n = state.n or 0; after(1, 'ring') end\n"
                              "function timer.ring() state.rang = 'old ' .. world.tick() end\n"
                              "function on.tick() state.n = state.n + params.by end\n";

static const json_node *dump_of(const served *server, const char *room) {
    return node_at(ADMIN(server, "{'cmd': 'dump', 'room': '%s'}", room), "dump");
}

static const json_node *after_steps(const served *server, const char *room, int ticks) {
    ADMIN(server, "{'cmd': 'step', 'room': '%s', 'ticks': %d}", room, ticks);
    return dump_of(server, room);
}

static const char *write_new_counter(void) {
    return mode_file_with("game.lua", replaced(replaced(COUNTER, "+ params.by", "+ 100 * params.by"), "old", "new"));
}

Test(serving, a_served_match_is_the_one_that_run_plays) {
    const char *mode = mode_file_with("game.lua", WAVES);
    served server = SERVE("--mode", mode, "--bots", "2", "--paused");
    const json_node *offline = json_from(RUN(ORRERY, "run", "--mode", mode, "--bots", "2", "--ticks", "200", "--dump"));
    const json_node *live = after_steps(&server, "main", 200);
    cr_assert_str_eq(text_at(live, "hash"), text_at(offline, "hash"));
    cr_assert_eq(number_at(live, "mode.state.wave"), 7);
    serve_stop_and_verify(&server);
    assert_exits(RUN(ORRERY, "replay", server.data, "--mode", mode), 0);
}

Test(serving, a_reload_swaps_the_code_and_keeps_state_and_timers) {
    served server = SERVE("--mode", mode_file_with("game.lua", COUNTER), "--paused");
    after_steps(&server, "main", 10);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "modes_changed"), 0);
    write_new_counter();
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "modes_changed"), 1);
    const json_node *dump = after_steps(&server, "main", 60);
    cr_assert_eq(number_at(dump, "mode.state.n"), 6010);
    cr_assert_str_eq(text_at(dump, "mode.state.rang"), "new 61");
    cr_assert_eq(number_at(dump, "round.number"), 1);
    serve_stop_and_verify(&server);
    assert_exits(RUN(ORRERY, "replay", "--paranoid", server.data), 0);
}

Test(serving, so_does_a_restart_with_an_edited_file) {
    served server = SERVE("--mode", mode_file_with("game.lua", COUNTER), "--paused");
    after_steps(&server, "main", 10);
    serve_stop(&server);
    server = SERVE("--data", server.data, "--mode", write_new_counter(), "--paused");
    const json_node *dump = after_steps(&server, "main", 60);
    cr_assert_eq(number_at(dump, "mode.state.n"), 6010);
    cr_assert_str_eq(text_at(dump, "mode.state.rang"), "new 61");
    serve_stop_and_verify(&server);
}

Test(serving, on_reload_is_called_once_for_new_code_and_not_for_a_plain_restart) {
    const char *mode = mode_file_with("game.lua", COUNTER);
    const char *counting = text_of("%sfunction on.reload() state.reloads = (state.reloads or 0) + 1 end\n", COUNTER);
    served server = SERVE("--mode", mode, "--paused");
    after_steps(&server, "main", 2);
    mode_file_with("game.lua", counting);
    ADMIN(&server, "{'cmd': 'reload'}");
    for (int edits = 1; edits <= 2; edits++) {
        serve_stop(&server);
        if (edits == 2) mode_file_with("game.lua", text_of("%s-- Edited.", counting));
        server = SERVE("--data", server.data, "--mode", mode, "--paused");
        cr_assert_eq(number_at(after_steps(&server, "main", 3), "mode.state.reloads"), edits);
    }
    serve_stop_and_verify(&server);
    assert_exits(RUN(ORRERY, "replay", "--paranoid", server.data), 0);
}

Test(serving, an_empty_file_or_a_lost_timer_is_refused_by_a_reload_and_by_a_restart) {
    temp_file("part.lua", "return 1");
    const char *body = text_of("require 'part'\n%s", COUNTER), *mode = mode_file_with("game.lua", body);
    served server = SERVE("--mode", mode, "--paused");
    after_steps(&server, "main", 10);
    temp_file("part.lua", "");
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "part.lua: the file is empty");
    temp_file("part.lua", "return 1");
    for (int empty = 0; empty <= 1; empty++) {
        const char *cause = empty ? "game.lua: the file is empty" : "waiting for the function timer.ring";
        mode_file_with("game.lua", replaced(replaced(body, "timer.ring", "timer.bell"), "+ params.by", "+ 100"));
        if (empty) temp_file("game.lua", " \n");
        assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), cause);
        serve_stop(&server);
        server = SERVE("--data", server.data, "--mode", mode, "--paused");
        process_await(&server.process, cause);
        cr_assert_eq(number_at(after_steps(&server, "main", 1), "mode.state.n"), 11 + empty);
    }
    serve_stop_and_verify(&server);
}

Test(serving, a_param_that_a_reload_renames_spoils_no_config_or_export) {
    const char *mode = mode_file_with("game.lua", COUNTER);
    served server = SERVE("--mode", mode, "--paused");
    after_steps(&server, "main", 2);
    mode_file_with("game.lua", "params = {step = 1} function timer.ring() end");
    ADMIN(&server, "{'cmd': 'reload'}");
    after_steps(&server, "main", 2);
    assert_exits(RUN(ORRERY, "config", temp_file("live.json", CTL(&server, "config").out)), 0);
    serve_stop(&server);
    outcome exported = RUN("sh", "-c", "\"$0\" log export \"$1\"/rooms/main/000002-*.orrlog", ORRERY, server.data);
    assert_contains(exported.out, "\"by\":1");
    assert_exits(RUN(ORRERY, "run", "--mode", mode, "--script", temp_file("a.jsonl", exported.out)), 0);
}

Test(serving, a_room_of_another_game_waits_for_a_config_that_lists_it) {
    const char *games = temp_file("games.json", "{\"rooms\": {\"main\": {}, \"teams\": {\"mode\": \"teams\"}}}");
    served server = SERVE("--config", games, "--paused");
    after_steps(&server, "teams", 10);
    serve_stop(&server);
    server = SERVE("--data", server.data, "--mode", mode_file_with("game.lua", COUNTER), "--paused");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms"), 1);
    serve_stop(&server);
    server = SERVE("--data", server.data, "--config", games, "--paused");
    cr_assert_geq(number_at(dump_of(&server, "teams"), "tick"), 10);
    serve_stop_and_verify(&server);
}

Test(serving, each_game_keeps_its_own_match_whatever_is_served_in_between) {
    const char *modes[] = {mode_file_with("game.lua", COUNTER), mode_file_with("renamed.lua", COUNTER), ""};
    const char *data = temp_folder(), *hashes[COUNT_OF(modes)];
    for (size_t turn = 0; turn < 3 * COUNT_OF(modes); turn++) {
        size_t game = turn % COUNT_OF(modes), visit = turn / COUNT_OF(modes);
        served server =
            *modes[game] ? SERVE("--data", data, "--mode", modes[game], "--paused") : SERVE("--data", data, "--paused");
        const json_node *dump = dump_of(&server, "main");
        cr_assert_eq(number_at(dump, "tick"), 10 * (double)visit);
        if (visit > 0) cr_assert_str_eq(text_at(dump, "hash"), hashes[game]);
        ADMIN(&server, "{'cmd': 'join', 'name': 'visit %zu'}", visit);
        dump = after_steps(&server, "main", 10);
        cr_assert_eq(count_at(dump, "ships"), visit + 1);
        if (*modes[game]) cr_assert_eq(number_at(dump, "mode.state.n"), 10 * (double)(visit + 1));
        hashes[game] = text_at(dump, "hash");
        serve_stop(&server);
    }
    cr_assert_str_eq(RUN("sh", "-c", text_of("ls %s/rooms/main | grep -c set-aside", data)).out, "2\n");
    assert_exits(RUN(ORRERY, "replay", data), 0);
}

Test(serving, a_game_with_an_id_keeps_its_match_under_any_file_name_and_from_another_of_the_same_name) {
    static const struct {
        const char *file, *id;
        double count;
    } starts[] = {{"crypt.lua", "", 10},
                  {"crypt.lua", "crypt", 20},
                  {"main.lua", "crypt", 30},
                  {"main.lua", "golf", 10},
                  {"other.lua", "crypt", 40}};
    const char *data = temp_folder();
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *mode =
            mode_file_with(starts[i].file, text_of("config.game = {id = '%s'} %s", starts[i].id, COUNTER));
        served server = SERVE("--data", data, "--mode", mode, "--paused");
        cr_assert_eq(number_at(after_steps(&server, "main", 10), "mode.state.n"), starts[i].count, "start %zu", i);
        serve_stop_and_verify(&server);
    }
}

Test(serving, a_reload_cannot_change_a_rooms_game_and_resumes_a_room_that_it_lists_again) {
    const char *counter = mode_file_with("game.lua", COUNTER);
    const char *both = text_of("{\"rooms\": {\"main\": {}, \"side\": {\"mode\": \"%s\"}}}", counter);
    const char *config = temp_file("c.json", both);
    served server = SERVE("--config", config, "--paused");
    after_steps(&server, "side", 10);
    temp_file("c.json", "{}");
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "belongs to the game 'game'");
    serve_stop(&server);
    server = SERVE("--data", server.data, "--config", config);
    temp_file("c.json", both);
    ADMIN(&server, "{'cmd': 'reload'}");
    cr_assert_eq(number_at(dump_of(&server, "side"), "mode.state.n"), 10);
    serve_stop_and_verify(&server);
}

Test(serving, code_that_does_not_load_is_refused_whole) {
    served server = SERVE("--mode", mode_file_with("game.lua", COUNTER), "--paused");
    mode_file_with("game.lua", text_of("%serror('half way')", replaced(COUNTER, "by = 1", "by = 5")));
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "game.lua:6: half way");
    kill(server.process.pid, SIGHUP);
    process_await(&server.process, "reload refused");
    cr_assert_eq(number_at(after_steps(&server, "main", 10), "mode.state.n"), 10);
    serve_stop(&server);
}

Test(serving, a_restart_with_code_that_does_not_load_goes_on_with_the_logs) {
    const char *mode = mode_file_with("game.lua", COUNTER);
    served server = SERVE("--mode", mode, "--set", "params.by=2", "--paused");
    after_steps(&server, "main", 10);
    serve_stop(&server);
    mode_file_with("game.lua", "error('half way')");
    const char *refused[][2] = {{temp_file("other.lua", "\nerror('half way')"), server.data}, {mode, temp_path("new")}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        outcome result = RUN(ORRERY, "serve", "--mode", refused[i][0], "--data", refused[i][1], "--listen",
                             "127.0.0.1:0", "--http", "off");
        assert_exits(result, 2);
        assert_contains(result.err, ".lua:2: half way");
    }
    server = SERVE("--data", server.data, "--mode", mode, "--set", "params.by=2", "--paused");
    cr_assert_eq(number_at(after_steps(&server, "main", 10), "mode.state.n"), 40);
    write_new_counter();
    ADMIN(&server, "{'cmd': 'reload'}");
    cr_assert_eq(number_at(after_steps(&server, "main", 1), "mode.state.n"), 240);
    assert_contains(serve_stop_and_verify(&server).err,
                    "game.lua:2: half way; going on with the mode that its log holds");
}

Test(serving, a_dump_of_a_replay_has_the_mode) {
    const char *log = temp_path("a.orrlog");
    assert_exits(RUN(ORRERY, "run", "--mode", mode_file_with("game.lua", COUNTER), "--ticks", "50", "--record", log),
                 0);
    served server = SERVE("--replay", log);
    ADMIN(&server, "{'cmd': 'step', 'ticks': 20}");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.mode.state.n"), 20);
    serve_stop(&server);
}

Test(serving, a_configs_mode_may_be_in_the_home_folder) {
    mode_file_with("game.lua", COUNTER);
    const char *config = temp_file("c.json", "{\"mode\": \"~/game.lua\"}");
    outcome result = RUN("env", text_of("HOME=%s", temp_path(".")), ORRERY, "config", "--config", config);
    cr_assert_eq(number_at(json_from(result), "params.by"), 1);
}

Test(serving, params_change_live_and_a_misspelt_one_is_refused) {
    served server = SERVE("--mode", mode_file_with("game.lua", COUNTER), "--paused");
    assert_exits(CTL(&server, "set", "params.by=3"), 0);
    assert_contains(CTL(&server, "set", "params.bye=3").err, "did you mean 'params.by'");
    cr_assert_eq(number_at(after_steps(&server, "main", 10), "mode.state.n"), 30);
    write_new_counter();
    ADMIN(&server, "{'cmd': 'reload'}");
    cr_assert_eq(number_at(after_steps(&server, "main", 1), "mode.state.n"), 330);
    serve_stop_and_verify(&server);
}

Test(serving, a_created_room_keeps_its_own_mode_through_reloads_and_restarts) {
    served server = SERVE("--paused");
    const char *mode = mode_file_with("game.lua", replaced(COUNTER, "function on.tick() ", "function on.join() "));
    assert_contains(CTL(&server, "create", "bad", "mode=missing.lua").err, "missing.lua");
    assert_exits(CTL(&server, "create", "side", text_of("mode=%s", mode), "params.by=2"), 0);
    ADMIN(&server, "{'cmd': 'join', 'room': 'side'}");
    double before = number_at(after_steps(&server, "side", 1), "mode.state.n");
    cr_assert_eq(before, 2);
    cr_assert_null(node_at(dump_of(&server, "main"), "mode"));
    write_new_counter();
    ADMIN(&server, "{'cmd': 'reload'}");
    cr_assert_eq(number_at(after_steps(&server, "side", 1), "mode.state.n"), 202);
    for (int i = 1; i <= 2; i++) {
        serve_stop(&server);
        if (i == 2) remove(mode);
        server = SERVE("--data", server.data, "--paused");
        cr_assert_eq(number_at(after_steps(&server, "side", 1), "mode.state.n"), 202 + 200 * i);
    }
    serve_stop_and_verify(&server);
}

static void check_it_starts_with_a_round(const char *data, const char *config) {
    const char *mode =
        mode_file_with("game.lua", "config.actors = {crate = {hp = 5}}\n"
                                   "function on.round_start() cmd.spawn_actor{type = 'crate', x = 9, y = 9} end");
    served server = SERVE("--data", data, "--mode", mode, "--paused", "--config", config);
    const json_node *dump = after_steps(&server, "main", 4);
    cr_assert_eq(count_at(dump, "actors"), 1);
    cr_assert_eq(number_at(dump, "ring.count"), 0);
    serve_stop_and_verify(&server);
}

Test(serving, a_mode_that_is_new_to_a_room_starts_with_a_round_under_its_config) {
    served server = SERVE("--mode", temp_file("other.lua", "state.old = true"), "--paused");
    after_steps(&server, "main", 5);
    serve_stop(&server);
    check_it_starts_with_a_round(server.data, temp_file("empty.json", "{}"));
}

Test(serving, also_in_a_room_that_the_last_release_left) {
    assert_exits(RUN("cp", "-r", (SOURCE_ROOT "/tests/compatibility/df41e88/data"), temp_path("data")), 0);
    check_it_starts_with_a_round(temp_path("data"),
                                 temp_file("c.json", "{\"world\": {\"width\": 2048, \"height\": 2048, \"seed\": 7}}"));
}

Test(serving, a_mistake_undoes_that_handler_and_is_logged_and_counted) {
    const char *mode = mode_file_with(
        "game.lua",
        "local function orb() cmd.spawn_orb{x = 99 * world.tick(), y = 9} state.orbs = state.orbs + 1 end\n"
        "local hoard = {}\n"
        "function on.round_start() state.orbs = 0\n"
        "  for _, name in ipairs{'fails', 'loops', 'spoils', 'hoards', 'works'} do after(0.05, name) end end\n"
        "function timer.fails() orb() error('oops') end\n"
        "function timer.loops() orb() while true do end end\n"
        "function timer.spoils() orb() state.kept = print end\n"
        "function timer.hoards() orb() hoard[1] = ('x'):rep(1000):rep(70000) hoard[2] = hoard[1] .. 'y' end\n"
        "function timer.works() orb() after(0, 'later') end\n"
        "function timer.later() state.size = #('x'):rep(1000):rep(9000) + #hoard end");
    served server = SERVE("--mode", mode, "--paused");
    const json_node *dump = after_steps(&server, "main", 6);
    cr_assert_eq(number_at(dump, "mode.state.orbs"), 1);
    cr_assert_eq(number_at(dump, "mode.state.size"), 9e6);
    cr_assert_eq(count_at(dump, "orbs"), 1);
    cr_assert_geq(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.mode_errors"), 4);
    assert_contains(RUN("curl", "-s", text_of("http://%s/metrics", server.metrics)).out,
                    "orrery_mode_errors_total{room=\"main\"} 4");
    outcome ended = serve_stop_and_verify(&server);
    assert_contains(ended.err, "game.lua:6: oops");
    assert_contains(ended.err, "game.lua:7: too many instructions");
    assert_contains(ended.err, "game.lua:8: the state cannot be saved");
    assert_contains(ended.err, "game.lua:9: out of memory");
}

Test(serving, a_paused_room_answers_as_it_will_after_the_modes_commands) {
    served server =
        SERVE("--mode", mode_file_with("game.lua", "function on.round_start() cmd.join{name = 'Bo'} end"), "--paused");
    after_steps(&server, "main", 1);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'join', 'name': 'Ada'}"), "id"), 2);
    cr_assert_str_eq(text_at(after_steps(&server, "main", 1), "ships.1.name"), "Ada");
    serve_stop_and_verify(&server);
}

Test(serving, a_player_whose_ship_the_mode_removes_is_told) {
    served server =
        SERVE("--mode", mode_file_with("game.lua", "function on.join(event) cmd.leave{ship = event.ship} end"));
    int fd = ws_open(server.http);
    ws_send_hello(fd, (wire_hello){.name = "ada"});
    cr_assert_str_eq(ws_member(ws_await(fd, WIRE_ERROR), "code"), "kicked");
    serve_stop_and_verify(&server);
}

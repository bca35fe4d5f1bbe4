#include "tests/server/game/mode/game.h"

TestSuite(choosing, .timeout = TIMEOUT_S);

static const char TUNED[] =
    "config.ship = {hp = 50}\nparams = {count = 3, hard = false, title = 'Hi', rate = 0.5}\n"
    "function on.tick() state.seen = ('%s %s %s'):format(params.count, params.hard, params.title)\n"
    "  for name, value in pairs(params) do state[name] = value end end";

Test(choosing, a_modes_tunables_rank_between_the_defaults_and_the_file) {
    mode_file_with("site/game.lua", TUNED);
    const char *file =
        temp_file("site/c.json", "{\"mode\": \"game.lua\", \"ring\": {\"count\": 20}, \"params\": {\"hard\": true}}");
    const json_node *config = json_from(RUN(ORRERY, "config", file, "--set", "params.count=4"));
    cr_assert_eq(number_at(config, "ship.hp"), 50);
    cr_assert_eq(number_at(config, "ring.count"), 20);
    cr_assert_eq(number_at(config, "params.count"), 4);
    cr_assert_str_eq(text_at(config, "params.title"), "Hi");
    cr_assert(flag_at(config, "params.hard"));
    outcome printed = RUN(ORRERY, "config", file);
    cr_assert_str_eq(RUN(ORRERY, "config", temp_file("again.json", printed.out)).out, printed.out);
}

Test(choosing, a_param_keeps_its_type_and_follows_a_set) {
    const char *mode = mode_file_with("game.lua", TUNED), *log = temp_path("a.orrlog");
    const char *script =
        temp_file("a.jsonl", "{\"tick\": 2, \"cmd\": \"set\", \"key\": \"params.hard\", \"value\": true}");
    assert_exits(RUN(ORRERY, "run", "--mode", mode, "--script", script, "--set", "params.title=Go on", "--set",
                     "params.count=5", "--record", log),
                 0);
    const json_node *dump = json_from(RUN(ORRERY, "dump", log));
    cr_assert_str_eq(text_at(dump, "mode.state.seen"), "5 true Go on");
    cr_assert_eq(number_at(dump, "mode.state.rate"), 0.5);
    cr_assert_str_eq(text_at(json_from(RUN(ORRERY, "dump", log, "--tick", "2")), "mode.state.seen"), "5 false Go on");
}

Test(choosing, a_param_that_the_mode_lacks_is_refused) {
    const char *mode = mode_file_with("game.lua", TUNED);
    assert_contains(RUN(ORRERY, "run", "--mode", mode, "--set", "params.cuont=1").err, "did you mean 'params.count'");
    assert_contains(RUN(ORRERY, "config", "--mode", mode, "--set", "params.count=many").err, "must be a number");
    assert_contains(RUN(ORRERY, "run", "--set", "params.count=1").err, "there is none");
    const char *script = temp_file("a.jsonl", "{\"cmd\": \"set\", \"key\": \"params.cuont\", \"value\": 1}");
    assert_exits(RUN(ORRERY, "run", "--mode", mode, "--script", script), 2);
}

Test(choosing, a_mode_may_set_its_own_param_only_to_its_type) {
    const char *mode =
        mode_file_with("game.lua", "params = {n = 1}\nfunction on.round_start()\n"
                                   "cmd.set{key = 'params.n', value = 2}\n"
                                   "state.ok, state.why = pcall(cmd.set, {key = 'params.n', value = 'a'}) end");
    const json_node *dump = json_from(RUN(ORRERY, "run", "--mode", mode, "--ticks", "3", "--dump"));
    assert_contains(text_at(dump, "mode.state.why"), "params.n must be a number");
    cr_assert_eq(number_at(dump, "config.params.n"), 2);
}

Test(choosing, a_state_that_lacks_its_mode_gets_a_note) {
    const char *mode = mode_file_with("game.lua", TUNED);
    outcome dump = RUN(ORRERY, "run", "--mode", mode, "--ticks", "3", "--dump");
    const char *script =
        temp_file("a.jsonl", text_of("{\"ticks\": 1, \"state\": %.*s}", (int)strlen(dump.out) - 1, dump.out));
    assert_contains(RUN(ORRERY, "run", "--script", script).err, "give --mode");
    cr_assert_str_empty(RUN(ORRERY, "run", "--script", script, "--mode", mode).err);
}

Test(choosing, each_room_may_have_its_own_mode_or_none) {
    mode_file_with("a.lua", "params = {a = 1}\nstate.name = 'a'");
    mode_file_with("b.lua", "params = {b = 1}\nstate.name = 'b'");
    const char *file =
        temp_file("c.json", "{\"mode\": \"a.lua\", \"params\": {\"a\": 2, \"b\": 3}, "
                            "\"rooms\": {\"x\": {}, \"y\": {\"mode\": \"b.lua\"}, \"z\": {\"mode\": \"\"}}}");
#define DUMP(room) json_from(RUN(ORRERY, "run", "--config", file, "--room", room, "--ticks", "0", "--dump"))
    cr_assert_str_eq(text_at(DUMP("x"), "mode.state.name"), "a");
    cr_assert_eq(number_at(DUMP("y"), "config.params.b"), 3);
    cr_assert_null(node_at(DUMP("y"), "config.params.a"));
    cr_assert_null(node_at(DUMP("z"), "mode"));
}

Test(choosing, a_name_is_looked_for_beside_the_program) {
    temp_file("usr/share/orrery/modes/duel.lua", "params = {rounds = 3}");
    const char *program = temp_file("usr/bin/orrery", "");
    assert_exits(RUN("install", ORRERY, program), 0);
    cr_assert_eq(number_at(json_from(RUN(program, "config", "--mode", "duel")), "params.rounds"), 3);
    assert_contains(RUN(program, "config", "--mode", "dual").err, "(there are: duel)");
}

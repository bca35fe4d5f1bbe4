/* The mode's side of saved data. The server's is in tests/server/daemon/saves. */
#include "tests/server/game/mode/played.h"

TestSuite(saved, .timeout = TIMEOUT_S);

Test(saved, a_table_comes_back_exactly_and_in_order) {
    const char *state = state_despite_restarts(
        "local function sample() return {2, 2.0, -0.0, 0.1, math.mininteger, math.huge, 0x1.fffffffffffffp1023,\n"
        "  {{}, {true, false}},\n"
        "  [-1] = 'é\\n', ['1'] = 'a\\0b', ['\\xff'] = '\\xfe', [\"'bytes\"] = {[\"'bytes\"] = 'ff'}, [''] = ''} end\n"
        "local function spell(value)\n"
        "  if type(value) ~= 'table' then return ('%q'):format(value) end\n"
        "  local text = '{' for k, v in pairs(value) do text = text .. spell(k) .. spell(v) end return text .. '}'\n"
        "end\n"
        "function on.round_start() cmd.join{} end\n"
        "function on.join(event) state.new = spell(event.saved); cmd.leave{ship = 1} end\n"
        "function on.leave(event) cmd.save{ship = event.ship, data = sample()} end\n"
        "function on.save(event) state.same = spell(event.data) == spell(sample()) end",
        6);
    cr_assert_str_eq(state, "{\"new\":\"{}\",\"same\":true}");
}

Test(saved, what_cannot_be_saved_is_said_with_its_line) {
    static const char *const cases[][2] = {
        {"data = {('x'):rep(16381)}", "game.lua:3: data has 16385 bytes; the limit is 16384"},
        {"data = {('x'):rep(99999)}", "game.lua:3: save is too large; the limit is 16384 bytes"},
        {"data = {bag = {print}}", "game.lua:3: save.data.bag[1] is a function"},
        {"data = 5", "game.lua:3: data must be"},
        {"", "game.lua:3: save needs \"data\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        played game;
        played_open(&game, text_of("function on.round_start() cmd.join{} end\n"
                                   "function on.join() cmd.save{ship = 1, %s} end",
                                   cases[i][0]));
        played_step(&game, 2);
        cr_assert(strstr(game.last_mistake.message, cases[i][1]), "%s", game.last_mistake.message);
        played_close(&game);
    }
}

Test(saved, a_save_that_the_server_could_not_foresee_is_an_error) {
    played game;
    played_open(&game, "function on.round_start() cmd['sa' .. 've']{ship = 1, data = {}} end");
    played_step(&game, 2);
    cr_assert(strstr(game.last_mistake.message, "game.lua:2: write cmd.save in full"), "%s", game.last_mistake.message);
    played_close(&game);
}

Test(saved, a_scenario_gives_it_and_expects_what_is_saved) {
    const char *mode =
        mode_file_with("game.lua", "function on.join(event)\n"
                                   "  cmd.save{ship = event.ship, data = {gold = event.saved.gold + 1}}\n"
                                   "  cmd.save{ship = 9, data = {}} end");
    const char *scenario =
        temp_file("gold.jsonl", "{\"tick\": 0, \"cmd\": \"join\", \"saved\": {\"gold\": 41}}\n"
                                "{\"tick\": 3, \"expect\": \"events.save[ship=1].data.gold\", \"equals\": 42}\n");
    assert_exits(RUN(ORRERY, "test", scenario, "--mode", mode), 0);
    outcome result = RUN(ORRERY, "run", "--script", scenario, "--mode", mode, "--ticks", "3");
    cr_assert(strstr(result.err, "game.lua:4: there is no ship 9, so nothing is saved"), "%s", result.err);
}

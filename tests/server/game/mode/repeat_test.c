#include "tests/server/game/mode/game.h"

TestSuite(repeat, .timeout = TIMEOUT_S);

static void check_lua(const char *body) {
    const char *mode = mode_file_with("game.lua", text_of("function on.tick() %s end", body));
    assert_exits(RUN(ORRERY, "run", "--ticks", "1", "--mode", mode), 0);
}

Test(repeat, the_same_seed_gives_the_same_match_and_another_seed_other_dice) {
    const char *mode =
        mode_file_with("game.lua", text_of("%sfunction on.tick() state.roll = math.random(1e9) end", WAVES));
#define PLAY(seed) RUN(ORRERY, "run", "--mode", mode, "--bots", "2", "--ticks", "200", "--dump", "--seed", seed)
    cr_assert_str_eq(PLAY("1").out, PLAY("1").out);
    cr_assert_neq(number_at(json_from(PLAY("1")), "mode.state.roll"),
                  number_at(json_from(PLAY("2")), "mode.state.roll"));
}

Test(repeat, a_tie_between_two_hints_goes_to_the_first_in_order) {
    const char *mode = mode_file_with(
        "game.lua", "params = {}\n"
                    "for c in ('abcdefghijklmnopqrstuvwxyz'):gmatch('.') do params['speed_' .. c] = 1 end\n"
                    "function on.tick() return params.speed_ end");
    for (int run = 0; run < 3; run++)
        assert_contains(RUN(ORRERY, "run", "--ticks", "1", "--mode", mode).err, "did you mean 'speed_a'");
}

Test(repeat, of_several_faults_in_an_argument_the_first_in_order_is_named) {
    check_lua("local t = {}\n"
              "for c in ('bcdefghijklmnopqrstuvwxyz'):gmatch('.') do t[c] = {[c] = print, a = print, [1] = 1} end\n"
              "local _, said = pcall(report, t)\n"
              "assert(said:find('report.b.a is a function', 1, true), said)");
}

Test(repeat, keys_come_in_order) {
    check_lua("local t, a, b = {z = 1, [10] = 1, b = 1, [2] = 1, ab = 1, [-1.5] = 1, gone = 1}, '', ''\n"
              "for k in pairs(t) do t.gone = nil; a = a .. k .. ' ' end\n"
              "for k in next, t do b = b .. k .. ' ' end\n"
              "assert(a == '-1.5 2 10 ab b z ' and a == b, a); assert(next({}) == nil)");
}

Test(repeat, sorting_is_stable) {
    check_lua("local t = {} for i = 1, 500 do t[i] = {i * 7 % 5, i} end\n"
              "table.sort(t, function(a, b) return a[1] < b[1] end)\n"
              "for i = 2, 500 do assert(t[i - 1][1] * 1000 + t[i - 1][2] < t[i][1] * 1000 + t[i][2]) end\n"
              "t = {3, 1, 2} table.sort(t) assert(table.concat(t) == '123')");
}

Test(repeat, text_holds_no_address_and_ordinary_calls_still_work) {
    check_lua("assert(tostring({}) == 'table' and ('%s %d'):format(print, 3) == 'function 3')\n"
              "assert(select(3, pcall(function(a) return a, 2 end, 1)) == 2)\n"
              "assert(select(2, xpcall(error, function(e) return e + 1 end, 4)) == 5)\n"
              "assert(select(2, ('key=12, more'):match('(%w+)=(%d+)')) == '12')");
}

Test(repeat, the_replaced_maths_is_right) {
    check_lua(
        "local function near(a, b) assert(math.abs(a - b) < 1e-13, a .. ' ' .. b) end\n"
        "for a = -3.1, 3.1, 0.1 do near(math.atan(math.sin(a), math.cos(a)), a) near(math.log(math.exp(a)), a) end\n"
        "near(math.sin(1), 0.8414709848078965) near(math.asin(0.5), math.pi / 6) near(math.acos(-1), math.pi)\n"
        "near(math.pow(2, 0.5), math.sqrt(2)) assert(math.pow(3, 4) == 81 and math.log(1000, 10) == 3)");
}

Test(repeat, paranoia_passes_a_sound_mode_and_finds_what_the_cache_remembers) {
    assert_exits(
        RUN(ORRERY, "run", "--mode", mode_file_with("a.lua", WAVES), "--bots", "2", "--ticks", "100", "--paranoid"), 0);
    const char *mode = mode_file_with(
        "b.lua", "\nfunction on.tick() cache.n = (cache.n or 0) + 1\nif cache.n == 9 then cmd.clear_orbs() end end");
    outcome result = RUN(ORRERY, "run", "--mode", mode, "--ticks", "20", "--paranoid");
    assert_exits(result, 1);
    assert_contains(result.err, "b.lua:4: the mode depends on something that is not saved");

    const char *log = temp_path("b.orrlog");
    assert_exits(RUN(ORRERY, "run", "--mode", mode, "--ticks", "20", "--record", log), 0);
    assert_exits(RUN(ORRERY, "replay", log), 0);
    result = RUN(ORRERY, "replay", "--paranoid", log);
    assert_exits(result, 1);
    assert_contains(result.out, "b.lua:4");
}

Test(repeat, paranoia_names_the_handler_when_only_the_state_differs) {
    const char *mode = mode_file_with(
        "game.lua", "\nfunction on.round_start() state.a = 1; after(0, 'count') end\n"
                    "function timer.count() cache.n = (cache.n or 0) + 1; state.n = cache.n; after(0, 'count') end\n"
                    "function on.tick() state.a = state.a + 1 end");
    outcome result = RUN(ORRERY, "run", "--mode", mode, "--ticks", "20", "--paranoid");
    assert_exits(result, 1);
    assert_contains(result.err, "game.lua:4: the mode depends on something that is not saved");
}

Test(repeat, a_dump_restores_the_mode_exactly) {
    const char *mode = mode_file_with(
        "game.lua",
        text_of("%sstate.odd = {[7] = 1.0, ['7'] = 2, [\"'\"] = math.huge, list = {}, big = math.maxinteger}", WAVES));
    const char *ships = "{\"cmd\": \"join\", \"name\": \"Ada\"}";
    const char *half =
        RUN(ORRERY, "run", "--mode", mode, "--script", temp_file("a.jsonl", ships), "--ticks", "37", "--dump").out;
    outcome whole = RUN(ORRERY, "run", "--mode", mode, "--script", temp_path("a.jsonl"), "--ticks", "100", "--dump");
    assert_contains(half, "\"cmd\":\"spawn_orb\"");
    assert_contains(whole.out, "\"7\":1.0,");
    const char *rest = temp_file("b.jsonl", text_of("{\"state\": %s}", half));
    cr_assert_str_eq(RUN(ORRERY, "run", "--mode", mode, "--script", rest, "--ticks", "63", "--dump").out, whole.out);
}

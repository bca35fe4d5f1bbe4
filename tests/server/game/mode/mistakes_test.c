#include "tests/server/game/mode/game.h"

TestSuite(mistakes, .timeout = TIMEOUT_S);

static void check_refused(const char *body, const char *place, const char *cause) {
    outcome result = RUN(ORRERY, "run", "--ticks", "100", "--mode", mode_file_with("game.lua", body));
    cr_assert_eq(result.code, 2, "%s\n%s", body, result.err);
    assert_contains(result.err, text_of("%s: ", temp_path(place)));
    assert_contains(result.err, cause);
}

static void check_handlers(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++)
        check_refused(
            text_of("function timer.t() end\nfunction on.tick()\nstate.a = {}\n%s\nstate.b = 1\nend", cases[i][0]),
            "game.lua:5", cases[i][1]);
}

Test(mistakes, an_error_names_its_line) {
    static const char *const cases[][2] = {
        {"local x = nil + 1", "arithmetic"},
        {"error({})", "a table"},
        {"error('bare', 0)", "bare"},
        {"cmd.spawn_orb{x = 1, y = 1, amuont = 1}", "did you mean 'amount'"},
        {"cmd.spawn_orb{x = 'a', y = 1}", "x "},
        {"cmd.spawn_orb{x = 0/0, y = 1}", "NaN"},
        {"cmd.show{key = 'a', text = 'b\\0c'}", "show.text holds a zero byte"},
        {"report{name = 'b\\0c'}", "report.name holds a zero byte"},
        {"cmd.set{key = 'params.typo', value = 1}", "has no 'params.typo'"},
        {"cmd.spawn_obr{}", "did you mean 'spawn_orb'"},
        {"cmd.leave(1)", "table of fields"},
        {"after(1, 'u')", "timer.u"},
        {"after(1, 't', {print})", "is a function"},
        {"counter = 1", "the global 'counter'"},
        {"math = 1", "the global 'math'"},
        {"math.pi = 3", "math cannot change"},
        {"string.count = 1", "string cannot change"},
        {"world.wave = 1", "world cannot change"},
        {"cmd.leave = print", "cmd cannot change"},
        {"on.join = print", "on cannot change"},
        {"local x = params.nothing", "params has no 'nothing'"},
        {"world.statsu()", "did you mean 'status'"},
        {"require 'game'", "only while the mode loads"},
        {"local function f() return 1 + f() end f()", ""},
    };
    check_handlers(cases, COUNT_OF(cases));
}

Test(mistakes, nothing_runs_for_ever) {
    static const char *const cases[][2] = {
        {"while true do end", "instructions"},
        {"while true do pcall(function() while true do end end) end", "instructions"},
        {"xpcall(function() while true do end end, function() while true do end end)", "instructions"},
        {"xpcall(error, function() while true do end end)", "instructions"},
        {"local x <close> = setmetatable({}, {__close = function() while true do end end}) while true do end",
         "instructions"},
        {"('a'):rep(5000):find('.-.-.-.-b')", "instructions"},
        {"(''):rep(1e15)", "instructions"},
        {"local s = ('x'):rep(1000):rep(900) while s <= s do end", "instructions"},
        {"('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40))", "instructions"},
        {"for _ in ('a'):rep(5000):gmatch('(a*)%1[^]]*%f[b]') do end", "instructions"},
        {"('('):rep(100):rep(100):gsub('%b()', '')", "instructions"},
        {"local function f(...) return f(1, ...) end f()", "instructions"},
        {"table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1e15)", "instructions"},
        {"table.move({}, 1, 1e15, 2)", "instructions"},
        {"local s = '' while true do s = s .. 'x' end", "instructions"},
        {"table.sort(setmetatable({}, {__len = function() return 1e15 end}))", "instructions"},
    };
    check_handlers(cases, COUNT_OF(cases));
}

Test(mistakes, a_long_text_counts_in_later_ticks_for_as_long_as_it_is_kept) {
    const char *body =
        "local text\nfunction on.round_start() text = ('x'):rep(1000):rep(4000) %s end\n"
        "function on.tick() for _ = 1, world.tick() == 3 and 5000 or 0 do local _ = text and text <= text end end";
    check_refused(replaced(body, "%s", ""), "game.lua:4", "instructions");
    const char *dropped = mode_file_with("game.lua", replaced(body, "%s", "text = nil"));
    assert_exits(RUN(ORRERY, "run", "--ticks", "4", "--mode", dropped), 0);
}

Test(mistakes, ordinary_patterns_cost_little_and_malformed_ones_are_errors) {
    const char *mode = mode_file_with(
        "game.lua", "function on.tick()\n"
                    "assert(('2024-01-02 10:11:12 and a little more'):match('(%d+)-(%d+)-(%d+) (%d+):(%d+):(%d+)'))\n"
                    "local level, rows = ('#....#....\\n'):rep(600), 0\n"
                    "for _ in level:gmatch('[^\\n]+') do rows = rows + 1 end\n"
                    "for _ in level:gmatch('(.-)\\n') do rows = rows + 1 end\n"
                    "assert(rows == 1200 and select(2, level:gsub('%f[#]#%p*', '')) == 600)\n"
                    "for _, bad in ipairs{'%', '[', '[^', '[a%', '%b', '%bx', '%f', '%f[', '(', ')', '%1', '%0'} do\n"
                    "  assert(not pcall(string.match, 'x', bad), bad) end\n"
                    "end");
    assert_exits(RUN(ORRERY, "run", "--ticks", "1", "--mode", mode), 0);
}

Test(mistakes, memory_commands_and_timers_are_limited) {
    static const char *const cases[][2] = {
        {"local s = 'x' while true do s = s .. s end", "out of memory"},
        {"pcall(string.rep, 'x', 1e10)", "out of memory"},
        {"local t = {} while true do t[#t + 1] = ('x'):rep(100):rep(1000) end", "out of memory"},
        {"for i = 1, 1e9 do cmd.spawn_orb{x = 1, y = 1} end", "too many commands"},
        {"for i = 1, 17 do cmd.new_round() end", "too many new_round"},
        {"for i = 1, 100 do after(1000, 't') end", "too many timers"},
    };
    check_handlers(cases, COUNT_OF(cases));
}

Test(mistakes, a_state_that_cannot_be_saved_names_the_line_and_the_entry) {
    static const char *const cases[][2] = {
        {"state.a.f = print", "state.a.f is a function"},
        {"local a = state.a; a[1] = 0/0", "state.a[1] is not a number"},
        {"state.a.f = timer.t() or print", "state.a.f is a function"},
        {"state.a.up = state", "state.a.up is a table that is also elsewhere"},
        {"state.a[1.5] = 1", "state.a has a key"},
        {"setmetatable(state.a, {})", "state.a has a metatable"},
        {"local t = state.a; for _ = 1, 20 do t.t = {}; t = t.t end", "nested too deeply"},
        {"state.a.s = ('x'):rep(100):rep(20000)", "too large"},
    };
    check_handlers(cases, COUNT_OF(cases));
}

Test(mistakes, code_that_does_not_load_is_refused) {
    check_refused("\nfunction on.tick( end", "game.lua:3", "expected");
    check_refused("\nfunction on.levelup() end", "game.lua:3", "did you mean 'level_up'");
    check_refused("\non.tick = 5", "game.lua:3", "on.tick must be a function");
    check_refused("\non.dath = print", "game.lua:3", "did you mean 'death'");
    check_refused("\ntimer = {wave = 5}", "game.lua:3", "timer.wave must be a function");
    check_refused("state.a = 1\nstate.f = print\nstate.b = 2", "game.lua:3", "state.f is a function");
    check_refused("\nwhile true do end", "game.lua:3", "while loading");
    check_refused("\ncmd.new_round()", "game.lua:3", "for handlers");
    check_refused("\nlocal x = math.random()", "game.lua:3", "for handlers");
    check_refused("\nrequire '../other'", "game.lua:3", "in the mode's folder");
    check_refused("\nrequire 'missing'", "game.lua:3", "missing.lua");
    check_refused("\nconfig = {ring = {cuont = 1}}", "game.lua:3", "ring.count");
    check_refused("\nparams = {sizes = {1, 2}}", "game.lua:3", "params.sizes");
    temp_file("part.lua", "\nerror('no')");
    check_refused("require 'part'", "part.lua:2", "no");
}

Test(mistakes, a_mode_has_no_files_network_or_clock) {
    const char *mode =
        mode_file_with("game.lua", "for _, name in ipairs{'io', 'os', 'package', 'debug', 'load', 'loadfile',"
                                   "'dofile', 'collectgarbage', 'coroutine'} do assert(not _G[name], name) end");
    assert_exits(RUN(ORRERY, "config", "--mode", mode), 0);
    check_refused("setmetatable({}, {__gc = print})", "game.lua:2", "__gc");
    check_refused("string.format('%p', {})", "game.lua:2", "%p");
}

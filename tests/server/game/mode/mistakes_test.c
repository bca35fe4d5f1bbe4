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
        {"rawset(math, 'pi', 3)", "math cannot change"},
        {"rawset(_G, 'counter', 1)", "the global 'counter'"},
        {"cancel('u')", "timer.u"},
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
        {"(''):rep(1e15)", "instructions"},
        {"while true do coroutine.resume(coroutine.create(function() while true do end end)) end", "instructions"},
        {"load('while true do end')()", "instructions"},
        {"local n = 0 table.insert(setmetatable({}, {__len = function() n = n + 1 return n * 1e15 end}), 1, 0)",
         "instructions"},
        {"table.remove(setmetatable({}, {__len = function() return 1e15 end}), 1)", "instructions"},
        {"local t = {} for i = 1, 1e5 do t[-i] = i end for i = 1, 1e5 do t[-i] = nil end while not next(t) do end",
         "instructions"},
        {"while true do world.clearance(0, 0, 9000, 9000) end", "instructions"},
        {"while true do world.raycast(0, 0, 9000, 9000) end", "instructions"},
        {"while true do world.path(50, 50, 4000, 4000) end", "instructions"},
        {"table.move({}, 1, 1e15, 2)", "instructions"},
        {"local s = '' while true do s = s .. 'x' end", "instructions"},
        {"table.sort(setmetatable({}, {__len = function() return 1e15 end}))", "instructions"},
    };
    check_handlers(cases, COUNT_OF(cases));
}

Test(mistakes, a_search_counts_for_what_it_looks_at_and_not_for_what_it_finds) {
    static const char *const searches[] = {"assert(#world.in_circle(-1e6, -1e6, 1.3e6, 'orb') == 0)",
                                           "world.clearance(0, 0, 4000, 4000)"};
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        const char *body =
            text_of("function on.round_start() for i = 1, 0 do\n"
                    "  cmd.spawn_orb{x = 3 * i, y = 900} cmd.add_terrain{x = 3 * i, y = 99, radius = 1} end end\n"
                    "function on.tick() for _ = 1, world.tick() == 2 and 2000 or 0 do %s end end",
                    searches[i]);
        assert_exits(RUN(ORRERY, "run", "--ticks", "2", "--mode", mode_file_with("game.lua", body)), 0);
        check_refused(replaced(body, "1, 0 do", "1, 900 do"), "game.lua:4", "instructions");
    }
}

Test(mistakes, honest_work_is_not_refused) {
    const char *mode = mode_file_with(
        "game.lua", "local map = ('#....#.\\n'):rep(50000)\n"
                    "function on.tick()\n"
                    "  local walls, keys, t = 0, 0, {}\n"
                    "  for i = 1, 20000 do walls = walls + (map:byte(i) == 35 and 1 or 0); t['k' .. i] = i end\n"
                    "  for _ in next, t do keys = keys + 1 end\n"
                    "  assert(walls == 5000 and keys == 20000 and select(2, map:gsub('%f[#]#%p*', '')) == 50000)\n"
                    "end");
    assert_exits(RUN(ORRERY, "run", "--ticks", "1", "--mode", mode), 0);
}

Test(mistakes, a_metamethod_that_is_called_with_no_table_is_refused) {
    check_refused("getmetatable(world).__index(1, 'x')", "game.lua:2", "table expected");
    check_refused("getmetatable(on).__newindex(1, 'tick', print)", "game.lua:2", "table expected");
    check_refused("getmetatable(bot).__newindex(1, 'think', print)", "game.lua:2", "table expected");
}

Test(mistakes, an_error_has_a_traceback) {
    temp_file("shop.lua", "local M = {}\nfunction M.pay(n)\n  local left = n - 1\nend\nreturn M");
    check_refused(
        "local shop = require 'shop'\nlocal function buy()\n  shop.pay()\nend\nfunction on.tick()\n  buy()\nend",
        "shop.lua:3", "; traceback: shop.lua:3 in pay < game.lua:4 in buy < game.lua:7 in on.tick");
}

Test(mistakes, a_variable_that_cannot_be_saved_is_named) {
    check_refused("local jobs = {list = {}}\nfunction on.tick() jobs.list[1] = {run = function() end} end",
                  "game.lua:3", "the variable jobs.list[1] cannot be saved, because it holds a function");
    check_refused("local later\nfunction on.tick() later = coroutine.wrap(print) end", "game.lua:3",
                  "the variable later ");
    check_refused("hoard = {}\nfunction on.tick() hoard[#hoard + 1] = ('x'):rep(1e5) end", "game.lua:3",
                  "the variable hoard[42] cannot be saved, because it holds too much");
    check_refused("local plot = coroutine.wrap(print)\nfunction on.tick() plot() end", "game.lua",
                  "plot is a coroutine");
    temp_file("ids.lua", "local ids = coroutine.wrap(print)\nreturn function() return ids() end");
    check_refused("require 'ids'", "game.lua", "ids of ids.lua is a coroutine");
    temp_file("shop.lua", "local buyers = {}\n"
                          "return function(id) buyers[id] = {gold = 5, pay = function() cmd.heal{ship = id} end} end");
    check_refused("local enter = require 'shop'\nfunction on.tick() enter(7) end", "game.lua:3",
                  "the variable buyers[7] of shop.lua cannot be saved, because it holds a function");
    temp_file("bank.lua", "return {}");
    check_refused("local bank = require 'bank'\nfunction on.tick() bank.notes = ('x'):rep(5e6) end", "game.lua:3",
                  "the variable notes of bank.lua cannot be saved, because it holds too much");
}

Test(mistakes, memory_commands_and_timers_are_limited) {
    static const char *const cases[][2] = {
        {"local s = 'x' while true do s = s .. s end", "out of memory"},
        {"pcall(string.rep, 'x', 1e9) local after = 1", "out of memory"},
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
    const char *mode = mode_file_with("game.lua", "for _, name in ipairs{'io', 'os', 'package', 'debug', 'loadfile',"
                                                  "'dofile', 'collectgarbage'} do assert(not _G[name], name) end");
    assert_exits(RUN(ORRERY, "config", "--mode", mode), 0);
    check_refused("assert(load('\\27Lua', 'x', 'b'))", "game.lua:2", "binary chunk");
    check_refused("setmetatable({}, {__gc = print})", "game.lua:2", "__gc");
    check_refused("string.format('%p', {})", "game.lua:2", "%p");
}

/* The habits of the pure-Lua libraries that game makers use. */
#include "tests/server/game/mode/played.h"

TestSuite(libraries, .timeout = TIMEOUT_S);

static void check(const char *library, const char *body, const char *state) {
    temp_file("lib.lua", library);
    const char *got = state_despite_restarts(text_of("local lib = require 'lib'\n%s", body), 3);
    cr_assert_str_eq(got, state, "%s", got);
}

Test(libraries, a_package_finds_its_parts_by_its_own_name) {
    temp_file("paths/init.lua", "return {name = ..., part = require(... .. '.core.part')}");
    temp_file("paths/core/part.lua", "return table.concat({...}, ' ')");
    check("assert(not pcall(require, 'optional'))\nreturn require 'paths'",
          "function on.tick() state.a, state.b = lib.name, require('paths').part end",
          "{\"a\":\"paths\",\"b\":\"paths.core.part paths/core/part.lua\"}");
}

Test(libraries, classes_with_weak_tables_and_metamethods_work) {
    check("return function(parent)\n"
          "  local methods = setmetatable({}, {__index = parent and parent.methods}); methods.__index = methods\n"
          "  local class = {methods = methods, made = setmetatable({}, {__mode = 'k'})}\n"
          "  return setmetatable(class, {__newindex = methods, __index = function(self, key) return self.methods[key] "
          "end,\n"
          "    __call = function(self, n) local it = setmetatable({n = n}, methods); self.made[it] = true; return it "
          "end})\n"
          "end",
          "local Base = lib(); local Coin = lib(Base)\n"
          "function Base:double() return self.n * 2 end\n"
          "function Coin.__add(a, b) return Coin(a.n + b.n) end\n"
          "local sum = Coin(0)\n"
          "function on.tick() sum = sum + Coin(world.tick()); state.sum = Coin.double(sum) + sum:double()\n"
          "  assert(getmetatable(sum) == Coin.methods and rawget(sum, 'double') == nil)\n"
          "  state.made = '' for it in pairs(Coin.made) do state.made = state.made .. it.n end end",
          "{\"made\":\"0112336\",\"sum\":24}");
}

Test(libraries, signals_fill_tables_on_demand_and_key_them_by_function) {
    check("return setmetatable({}, {__index = function(self, name) rawset(self, name, {}) return self[name] end})",
          "state.log = ''\n"
          "local function a() state.log = state.log .. 'a' end local function b() state.log = state.log .. 'b' end\n"
          "function on.round_start() lib.hit[b] = true; lib.hit[a] = true end\n"
          "function on.tick() for listener in pairs(lib.hit) do listener() end end",
          "{\"log\":\"ababab\"}");
}

Test(libraries, their_scratch_may_hold_what_cannot_be_saved) {
    check("local compiled, visited = {}, {}\n"
          "return function(text, node) visited[node] = true\n"
          "  compiled[text] = compiled[text] or load('return function(x) return math.abs(' .. text .. ') end')()\n"
          "  return coroutine.wrap(function() pcall(coroutine.yield, compiled[text](node.x)) end)() end",
          "function on.tick() cache.node = cache.node or {x = -2}; state.n = lib('x * 3', cache.node) end",
          "{\"n\":6}");
}

Test(libraries, one_that_keeps_a_handlers_function_loses_only_that_entry_and_says_so_once) {
    temp_file("lib.lua", "local M, n, bank = {gold = 0, jobs = {}}, 0, {coins = {}}\n"
                         "function M.add(job) n = n + 1; M.gold = M.gold + 5; bank.coins[n] = {n}; bank.last = job\n"
                         "  M.jobs[#M.jobs + 1] = n == 2 and {job} or 'plain'; M.jobs.seen = (M.jobs.seen or 0) + 1\n"
                         "  return {n, M.gold, #bank.coins, #M.jobs, M.jobs.seen} end\n"
                         "return M");
    played game;
    played_open(&game, "local lib = require 'lib'\nfunction on.tick() state = lib.add(function() end) end");
    played_step(&game, 3);
    played_restart(&game, NULL);
    const char *rest = "of lib.lua is not saved, because it holds a function or a coroutine that a handler made; a "
                       "restart or a reload resets it\n";
    cr_assert_str_eq(buffer_text(&game.printed), text_of("game.lua:3: bank.last %sgame.lua:3: jobs %s", rest, rest));
    played_step(&game, 1);
    cr_assert_str_eq(played_saved(&game, "state"), "[4,20,4,1,4]");
    played_close(&game);
}

Test(libraries, a_table_of_the_games_is_saved_whatever_else_the_one_that_it_was_given_to_keeps) {
    check("local items, world = {}, {} -- Its own world; no cmd.\n"
          "return function(item) items[#items + 1], world.state = item, 1 end",
          "local hero = {gold = 0} lib(hero)\n"
          "function on.tick() hero.gold = hero.gold + 1; state.gold = hero.gold; lib(function() end) end",
          "{\"gold\":3}");
}

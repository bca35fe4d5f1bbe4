#include "tests/server/game/mode/played.h"

TestSuite(undo, .timeout = TIMEOUT_S);

Test(undo, a_failed_handler_leaves_nothing_behind) {
    static const char *const failures[] = {"error('no')", "while true do end", "state.bad = print",
                                           "kept.bad = function() end"};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        played game;
        played_open(&game, text_of("state = {gold = 100, bag = {{1}, {2}, {3}}}\n"
                                   "local bag, sales, kept = state.bag, 0, {}\n"
                                   "function timer.t() end\n"
                                   "function on.round_start() after(9, 't'); report{a = 1} end\n"
                                   "function on.tick() if world.tick() == 1 then return end\n"
                                   "  state.gold = state.gold - 100; sales = sales + 1; kept[1] = {}\n"
                                   "  table.remove(bag, 1); table.sort(bag, function(a, b) return a[1] > b[1] end)\n"
                                   "  rawset(bag[1], 'x', 1); setmetatable(kept, {}); state = {old = state}\n"
                                   "  cmd.clear_orbs(); cancel('t'); every(1, 't'); math.random(); report{a = 2}\n"
                                   "  %s end",
                                   failures[i]));
        played_step(&game, 1);
        const char *before = played_saved(&game, NULL);
        played_step(&game, 2);
        cr_assert_eq(game.mistakes, 2);
        cr_assert_str_eq(played_saved(&game, NULL), before, "%s", failures[i]);
        played_close(&game);
    }
}

Test(undo, it_empties_the_cache_or_loads_it_again) {
    static const char *const cases[][2] = {{"", "{\"n\":1}"}, {"cache.n = 10", "{\"n\":11}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        played game;
        played_open(&game, text_of("%s\nfunction on.tick() cache.n = (cache.n or 0) + 1; state.n = cache.n\n"
                                   "assert(world.tick() ~= 3) end",
                                   cases[i][0]));
        played_step(&game, 4);
        cr_assert_str_eq(played_saved(&game, "state"), cases[i][1]);
        played_close(&game);
    }
}

Test(undo, a_failed_timer_is_set_again_and_mended_code_carries_on) {
    const char *body = "state = {long = 0, short = 0, again = 0}\n"
                       "function on.round_start() after(2, 'count', 'long'); after(0.5, 'count', 'short')\n"
                       "  every(1, 'count', 'again') end\n"
                       "function timer.count(key) error('no') state[key] = state[key] + 1 end";
    played game;
    played_open(&game, body);
    played_step(&game, 130);
    cr_assert_eq(game.mistakes, 1 + 4 + 2);
    played_restart(&game, replaced(body, "error('no')", ""));
    played_step(&game, 120);
    cr_assert_str_eq(played_saved(&game, "state"), "{\"again\":2,\"long\":1,\"short\":1}");
    played_close(&game);
}

/* Random edits, moves and mistakes. The mode keeps its own copy in the cache's stead, as text, to compare with. */
static const char CHURN[] =
    "local function walk(t, depth, all, seen)\n"
    "  if seen[t] or depth > 12 then return false end\n"
    "  seen[t], all[#all + 1] = true, t\n"
    "  local parts = {}\n"
    "  for k, v in pairs(t) do\n"
    "    if type(v) == 'table' then v = walk(v, depth + 1, all, seen) end\n"
    "    if not v then return false end\n"
    "    parts[#parts + 1] = k .. '=' .. v end\n"
    "  return '{' .. table.concat(parts, ',') .. '}' end\n"
    "local expected = '{}'\n"
    "function on.tick()\n"
    "  math.randomseed(world.tick())\n"
    "  local all = {}\n"
    "  assert(walk(state, 1, all, {}) == expected, 'WRONG')\n"
    "  for _ = 1, math.random(4) do\n"
    "    local a, b, j, k = all[math.random(#all)], all[math.random(#all)], math.random(4), math.random(4)\n"
    "    local how = math.random(12)\n"
    "    if how <= 5 then a[j] = {{}, how} elseif how == 6 then a[j] = nil elseif how == 7 then a[j] = b\n"
    "    elseif how == 8 then a[j] = {a[j]} else a[j], b[k] = b[k], a[j] end end\n"
    "  expected = walk(state, 1, {}, {})\n"
    "  print(expected and 'sound' or 'spoilt')\n"
    "end";

Test(undo, the_check_of_changes_agrees_with_a_check_of_the_whole) {
    played game;
    played_open(&game, CHURN);
    for (int tick = 0; tick < 1500; tick++) {
        size_t before = game.mistakes;
        game.printed.size = 0;
        played_step(&game, 1);
        cr_assert_eq(game.mistakes == before, strstr(buffer_text(&game.printed), "sound") != NULL, "%s",
                     game.last_mistake.message);
        cr_assert_null(strstr(game.last_mistake.message, "WRONG"));
    }
    cr_assert(game.mistakes > 100 && game.mistakes < 1000, "%zu", game.mistakes);
    played_close(&game);
}

Test(undo, the_size_of_state_is_exact_after_any_changes) {
    played game;
    played_open(&game, "function on.tick() local t = world.tick()\n"
                       "  if t < 50 then state.a, state.b = {state.b, ('x'):rep(t), 0.5 * t}, {-t * 999, t / 3}\n"
                       "  else state.a, state.b, state.c = nil, nil, ('x'):rep((1 << 20) - 13 + t - 50) end end");
    played_step(&game, 50);
    cr_assert_eq(game.mistakes, 0, "%s", game.last_mistake.message);
    played_step(&game, 1);
    assert_contains(game.last_mistake.message, "too large");
    played_close(&game);
}

#include "tests/server/game/mode/played.h"

TestSuite(variables, .timeout = TIMEOUT_S);

static void check(const char *body, const char *state) {
    const char *got = state_despite_restarts(body, 4);
    cr_assert_str_eq(got, state, "%s", got);
}

Test(variables, locals_and_the_tables_of_globals_survive_a_restart) {
    temp_file("counter.lua", "local n = 0\nreturn function() n = n + 1 return n end");
    check("local count, n, list, gone, odd = require 'counter', 0, {1}, true, 1\n"
          "totals = {by = {}}\n"
          "do local n = 10 function bump() n = n + 1 return n end end\n"
          "function on.tick() n = n + 1; list[#list + 1] = n; totals.by.a = (totals.by.a or 0) + 2\n"
          "  state.all = table.concat({count(), n, bump(), totals.by.a, tostring(gone), math.type(odd),\n"
          "    table.unpack(list)}, ' ')\n"
          "  gone, odd = nil, n == 1 and 0 / 0 or 1.0 end",
          "{\"all\":\"4 4 14 8 nil float 1 1 2 3 4\"}");
}

Test(variables, a_local_that_refers_into_state_goes_on_doing_so) {
    check("state = {t = {n = 0}}\nlocal t, all = state.t, state\n"
          "function on.tick() t.n = t.n + 1; all.n = t.n end",
          "{\"n\":4,\"t\":{\"n\":4}}");
    check("state.a = {n = 0}\nlocal t = state.a\n"
          "function on.tick() t.n = t.n + 1; state.a, state.b = state.b or {}, state.a end",
          "{\"a\":{\"n\":4},\"b\":[]}");
    check("state.t = {n = 0}\nold = state.t\n"
          "function on.tick() old.n = old.n + 1; state.t = {}; state.n = old.n end",
          "{\"n\":4,\"t\":[]}");
    check("local t\nfunction on.round_start() state = {t = {n = 0}}; t = state.t end\n"
          "function on.tick() t.n = t.n + 1 end",
          "{\"t\":{\"n\":4}}");
    check("local deck = {cards = {}}\nfunction on.round_start() state = {deck = deck} end\n"
          "function on.tick() table.insert(deck.cards, #state.deck.cards) end",
          "{\"deck\":{\"cards\":[0,1,2,3]}}");
}

Test(variables, objects_cycles_and_choices_of_function_survive) {
    check("local Node = {} Node.__index = Node\n"
          "function Node:size() return self.next == self.first and 1 or 1 + self.next:size() end\n"
          "local function odd() return 'odd' end local function even() return 'even' end\n"
          "local ring, phase = nil, even\n"
          "function on.tick() local node = setmetatable({}, Node)\n"
          "  ring = ring or node; node.first, node.next, ring.next = ring, ring.next or ring, node\n"
          "  phase = phase == odd and even or odd; state.now = phase() .. ring:size() end",
          "{\"now\":\"even4\"}");
}

Test(variables, keys_that_are_tables_keep_the_order_of_their_creation) {
    check("state.list = {}\nlocal first, others = {name = '<'}, {}\n"
          "function on.tick() local t = world.tick()\n"
          "  table.insert(state.list, 1, {name = t}); others[-t] = {name = ','}\n"
          "  local set = {[first] = true}\n"
          "  for _, list in ipairs{others, state.list} do for _, item in pairs(list) do set[item] = true end end\n"
          "  state.order = '' for item in pairs(set) do state.order = state.order .. item.name end\n"
          "  for item in next, set do state.order = state.order .. item.name end end",
          "{\"list\":[{\"name\":4},{\"name\":3},{\"name\":2},{\"name\":1}],\"order\":\"<1,2,3,4,<1,2,3,4,\"}");
}

Test(variables, the_length_of_a_list_with_holes_does_not_change_at_a_restart) {
    state_despite_restarts("state.t = {1, 2, 3, 4, 5, 6, 7, 8, 9}\n"
                           "function on.tick() state.t[world.tick() * 2] = nil; state.n = #state.t end",
                           4);
}

Test(variables, an_edit_changes_what_handlers_have_not_and_keeps_what_they_have) {
    const char *body = "local SPEED, n, rules, START = 1, 0, {hp = 1, uses = 0}, {gold = 1}\n"
                       "function on.round_start() state.purse = START end\n"
                       "function on.tick() n = n + 1; rules.uses = rules.uses + 1\n"
                       "  state.all = table.concat({SPEED, n, rules.hp, rules.uses, START.gold}, ' ') end";
    played game;
    played_open(&game, body);
    played_step(&game, 2);
    played_restart(&game,
                   replaced(body, "1, 0, {hp = 1, uses = 0}, {gold = 1}", "7, 50, {hp = 8, uses = 0}, {gold = 9}"));
    played_step(&game, 1);
    cr_assert_str_eq(played_saved(&game, "state"), "{\"all\":\"7 3 8 3 9\",\"purse\":{\"gold\":1}}");
    played_restart(&game, "function on.tick() state.all = nil end");
    played_step(&game, 1);
    cr_assert_str_eq(played_saved(&game, "state"), "{\"purse\":{\"gold\":1}}");
    played_close(&game);
}

Test(variables, an_edit_to_one_gives_no_table_of_another_the_wrong_changes) {
    const char *body = "local a, b = {['x!'] = {}}, {['p!'] = {n = 0}, ['q!'] = {n = 0}}\n"
                       "function on.tick() assert(a); b['q!'].n = b['q!'].n + 1; state = {b['p!'].n, b['q!'].n} end";
    played game;
    played_open(&game, body);
    played_step(&game, 2);
    played_restart(&game, replaced(body, "['x!'] = {}", "['x!'] = {}, ['y!'] = {}"));
    played_step(&game, 1);
    cr_assert_str_eq(played_saved(&game, "state"), "[0,3]");
    played_close(&game);
}

Test(variables, the_cache_may_hold_anything_and_is_not_saved) {
    played game;
    played_open(&game, "local c = cache\nfunction on.tick() state.had = c.f ~= nil; cache = {f = function() end} end");
    played_step(&game, 2);
    cr_assert_str_eq(played_saved(&game, "state"), "{\"had\":true}");
    played_restart(&game, NULL);
    played_step(&game, 1);
    cr_assert_str_eq(played_saved(&game, "state"), "{\"had\":false}");
    cr_assert_eq(game.mistakes, 0);
    played_close(&game);
}

/* Each tick describes all that the variables lead to, and then writes at random, which often spoils `state`. */
Test(variables, any_graph_is_as_it_was_after_a_failure_and_after_a_restart) {
    temp_file("part.lua", "return {list = {{}, {}}}");
    const char *body =
        "state.s = {x = {}, y = {z = {}}}\n"
        "local part, a, b, META, KEYS = require 'part', {k = {}}, state.s.x, {}, {'a', 'b!', 1, 2, 3}\n"
        "G = {[{}] = 1, y = state.s.y}\n"
        "local function walk() local all, ids, text = {}, {}, {}\n"
        "  local function add(v)\n"
        "    if type(v) == 'table' and not ids[v] then all[#all + 1] = v; ids[v] = '@' .. #all end\n"
        "    text[#text + 1] = ids[v] or tostring(v) end\n"
        "  add(state.s) add(part) add(a) add(b) add(G)\n"
        "  for _, t in ipairs(all) do add(getmetatable(t) == META) for k, v in pairs(t) do add(k) add(v) end end\n"
        "  return all, table.concat(text, ' ') end\n"
        "function on.round_start() every(0, 'write') state.text = select(2, walk()) end\n"
        "function timer.write() local all = walk(); math.randomseed(world.tick())\n"
        "  local function any(list) return list[math.random(#list)] end\n"
        "  for _ = 1, 3 do local v, roll = ({{}, {}, any(all), 1.0})[math.random(5)], math.random(12)\n"
        "    if roll == 1 then b = v elseif roll == 2 then setmetatable(any(all), v and META)\n"
        "    else any(all)[any(roll == 3 and all or KEYS)] = v end end\n"
        "  state.text = select(2, walk()); assert(math.random(5) > 1) end\n"
        "function on.tick() if select(2, walk()) ~= state.text then print('changed') end end";
    played game;
    played_open(&game, body);
    for (int tick = 0; tick < 300; tick++) {
        played_step(&game, 1);
        if (tick % 3 == 0) played_restart(&game, NULL);
    }
    cr_assert_str_eq(buffer_text(&game.printed), "");
    cr_assert(game.mistakes > 50 && game.mistakes < 250, "%zu", game.mistakes);
    played_close(&game);
}

#include "tests/server/game/mode/game.h"

TestSuite(api, .timeout = TIMEOUT_S);

static const json_node *dump_after(const char *body, const char *ticks) {
    return json_from(
        RUN(ORRERY, "run", "--mode", mode_file_with("game.lua", body), "--bots", "2", "--ticks", ticks, "--dump"));
}

Test(api, a_command_is_applied_by_the_step_after_its_event) {
    const char *body = "function on.join(event) cmd.give_xp{ship = event.ship, amount = 3} end";
    cr_assert_eq(number_at(dump_after(body, "1"), "ships.0.xp"), 0);
    cr_assert_eq(number_at(dump_after(body, "2"), "ships.0.xp"), 3);
}

Test(api, handlers_run_as_refusals_then_events_then_timers_then_tick) {
    const json_node *dump = dump_after("state.order = ''\n"
                                       "local function note(word) state.order = state.order .. word .. ' ' end\n"
                                       "function on.round_start() after(0, 'a', 'x'); after(0, 'a', 'y')\n"
                                       "  cmd.hurt{ship = 99, amount = 1}; cmd.join{name = 'Ada'} end\n"
                                       "function on.refused(e) note(e.cmd .. e.fields.ship .. '@' .. e.at) end\n"
                                       "function on.join(e) if e.name == 'Ada' then note(e.name) end end\n"
                                       "function timer.a(data) note(data) end\n"
                                       "function on.tick() note(world.tick()) end",
                                       "2");
    cr_assert_str_eq(text_at(dump, "mode.state.order"), "1 hurt99@game.lua:5 Ada x y 2 ");
}

Test(api, a_new_round_cancels_timers_and_keeps_state) {
    const json_node *dump =
        dump_after("state = {rounds = 0, fired = 0}\n"
                   "function on.round_start() state.rounds = state.rounds + 1; after(0.5, 't') end\n"
                   "function timer.t() state.fired = state.fired + 1; state.at = world.tick() end\n"
                   "function on.tick() if world.tick() == 10 then cmd.new_round() end end",
                   "60");
    cr_assert_eq(number_at(dump, "mode.state.rounds"), 2);
    cr_assert_eq(number_at(dump, "mode.state.fired"), 1);
    cr_assert_eq(number_at(dump, "mode.state.at"), 41);
}

Test(api, a_refusal_without_a_handler_is_said_with_its_line) {
    outcome result =
        RUN(ORRERY, "run", "--ticks", "3", "--mode",
            mode_file_with("game.lua", "function on.round_start() print('a', 1, {})\ncmd.leave{ship = 7} end"));
    assert_exits(result, 0);
    assert_contains(result.err, "game.lua:2: a 1 {}\n");
    assert_contains(result.err, "game.lua:3: leave was refused");
}

Test(api, a_ships_input_body_abilities_ammunition_and_effects_can_be_read) {
    const json_node *dump = dump_after(
        "config = {bodies = {knight = {weapon = 'bow', ability3 = 'bow'}}, effects = {haste = {seconds = 2}},\n"
        "  abilities = {bow = {shots = 1, cooldown_s = 1, magazine = 5, ammo = 'arrows', self_effect = 'haste'}}}\n"
        "function on.round_start() cmd.join{ship = 9, body = 'knight'} cmd.give_ammo{ship = 9, ammo = 'arrows', amount "
        "= 3}\n"
        "  cmd.input{ship = 9, action3 = true} end\n"
        "function on.use(e) local ship = world.ship(e.ship)\n"
        "  state.seen = {used = e.ability, body = ship.body, weapon = ship.weapon, held = world.input(9).action3 and "
        "1,\n"
        "    bow = world.abilities(9).ability3, arrows = world.ammo(9, 'arrows'), haste = world.effects(9).haste,\n"
        "    typo = select(2, pcall(world.ammo, 9, 'arows'))}\n"
        "  assert(not (world.input(8) or world.abilities(8) or world.ammo(8, 'arrows') or world.effects(9, 'actor'))) "
        "end",
        "3");
    cr_assert_str_eq(text_at(dump, "mode.state.seen.used"), "bow");
    cr_assert_str_eq(text_at(dump, "mode.state.seen.body"), "knight");
    cr_assert_str_eq(text_at(dump, "mode.state.seen.weapon"), "bow");
    cr_assert_eq(number_at(dump, "mode.state.seen.held"), 1);
    cr_assert_eq(number_at(dump, "mode.state.seen.bow.cooldown_s"), 1);
    cr_assert_eq(number_at(dump, "mode.state.seen.bow.loaded"), 2);
    cr_assert_eq(number_at(dump, "mode.state.seen.arrows"), 2);
    cr_assert_float_eq(number_at(dump, "mode.state.seen.haste"), 119 / 60.0, 1e-9);
    assert_contains(text_at(dump, "mode.state.seen.typo"), "did you mean 'arrows'?");
}

Test(api, the_world_can_be_read) {
    const json_node *dump = dump_after(
        "config.actors = {crate = {hp = 7}}\n"
        "function on.round_start() after(0.05, 'look')\n"
        "  cmd.add_zone{name = 'hill', x = 300, y = 300, radius = 50}\n"
        "  for i = 1, 3 do cmd.spawn_actor{type = 'crate', x = 200 * i + 100, y = 300, tag = i} end end\n"
        "function timer.look()\n"
        "  local ship = world.ship(2)\n"
        "  state = {ships = #world.ships(), bot = ship.bot, actors = world.count('actor'), crates = "
        "world.count('actor', 'crate'),\n"
        "    near = #world.in_circle(400, 300, 150, 'actor'), held = world.in_zone('hill', 'actor')[1].tag,\n"
        "    type = world.actor(world.actors()[3].id).type, phase = world.status().phase,\n"
        "    hp = world.tunable('actors.crate.hp'), nobody = world.ship(9) == nil} end",
        "5");
    const json_node *state = node_at(dump, "mode.state");
    cr_assert(flag_at(state, "bot") && flag_at(state, "nobody"));
    cr_assert_eq(number_at(state, "ships"), 2);
    cr_assert_eq(number_at(state, "actors"), 3);
    cr_assert_eq(number_at(state, "crates"), 3);
    cr_assert_eq(number_at(state, "near"), 2);
    cr_assert_eq(number_at(state, "held"), 1);
    cr_assert_eq(number_at(state, "hp"), 7);
    cr_assert_str_eq(text_at(state, "type"), "crate");
    cr_assert_str_eq(text_at(state, "phase"), "playing");
}

Test(api, require_reads_each_file_in_the_folder_once) {
    temp_file("lib/sizes.lua", "state.loads = (state.loads or 0) + 1\nreturn {big = 9}");
    const json_node *dump = dump_after("require 'lib.sizes'\nstate.big = require('lib.sizes').big", "1");
    cr_assert_eq(number_at(dump, "mode.state.big"), 9);
    cr_assert_eq(number_at(dump, "mode.state.loads"), 1);
}

Test(api, a_file_saved_another_way_reads_the_same) {
    const char *path = temp_file("a.lua", "\xEF\xBB\xBF#!/bin/lua\r\nfunction on.tick()\r\n error('x') end\r\n");
    assert_contains(RUN(ORRERY, "run", "--mode", path).err, "a.lua:3: x");
    const char wide[] = "\xFF\xFEs\0t\0a\0t\0e\0.\0n\0=\0\x37\0\n";
    path = temp_file_bytes("b.lua", wide, sizeof wide);
    cr_assert_eq(number_at(json_from(RUN(ORRERY, "run", "--mode", path, "--ticks", "0", "--dump")), "mode.state.n"), 7);
}

Test(api, expectations_can_read_the_state) {
    mode_file_with("rules/game.lua", WAVES);
    const char *script = "{\"mode\": \"game.lua\", \"config\": {\"params\": {\"wave_s\": 0.1}}}\n"
                         "{\"tick\": 20, \"expect\": \"mode.state.wave\", \"equals\": 3}";
    assert_exits(RUN(ORRERY, "test", temp_file("rules/a.jsonl", script)), 0);
    assert_exits(RUN(ORRERY, "test", temp_path("rules/a.jsonl"), "--set", "params.wave_s=1"), 1);
    assert_exits(RUN(ORRERY, "test", temp_path("rules/a.jsonl"), "--mode",
                     mode_file_with("b.lua", replaced(WAVES, "size = 1", "size = 2"))),
                 1);
}

Test(api, an_entry_that_the_state_lacks_fails_an_expectation) {
    const char *script = temp_file("a.jsonl", "{\"tick\": 1, \"expect\": \"mode.state.boss\", \"equals\": true}");
    outcome result = RUN(ORRERY, "test", script, "--mode", mode_file_with("game.lua", ""));
    assert_exits(result, 1);
    assert_contains(result.out, "mode.state has no 'boss'");
}

Test(api, a_summary_spreads_the_numbers_of_the_reports) {
    const char *mode = mode_file_with("game.lua", WAVES);
#define SUMMARY \
    ORRERY, "run", "--mode", mode, "--bots", "2", "--seeds", "1..4", "--summary", "--set", "world.time_limit_s=2"
    outcome one = RUN(SUMMARY, "--json", "--jobs", "1");
    const json_node *summary = json_from(one);
    cr_assert_eq(number_at(summary, "report.waves.mean"), 4);
    cr_assert_eq(number_at(summary, "report.won.mean"), 1);
    cr_assert_gt(number_at(summary, "runs.3.report.by.orbs"), 0);
    cr_assert_str_eq(RUN(SUMMARY, "--json", "--jobs", "4").out, one.out);
    assert_contains(RUN(SUMMARY).out, "\nreport.by.orbs ");
}

Test(api, every_repeats_until_it_is_cancelled_or_the_round_ends) {
    const json_node *dump =
        dump_after("state = {a = '', b = 0}\n"
                   "function on.round_start(e) if e.round == 1 then every(0.1, 'a', '@'); every(0, 'b') end end\n"
                   "function timer.a(mark) state.a = state.a .. mark .. world.tick() end\n"
                   "function timer.b() state.b = state.b + 1; if state.b == 3 then cancel('b') end end\n"
                   "function on.tick() if world.tick() == 20 then cmd.new_round() end end",
                   "60");
    cr_assert_str_eq(text_at(dump, "mode.state.a"), "@7@13@19");
    cr_assert_eq(number_at(dump, "mode.state.b"), 3);
    dump = dump_after(
        "state.calls = ''\n"
        "function on.round_start() every(0.1, 'a', 'e'); after(0.5, 'a', 'a') end\n"
        "function timer.a(mark) state.calls = state.calls .. mark; if mark == 'e' then cmd.end_round{} end end",
        "60");
    cr_assert_str_eq(text_at(dump, "mode.state.calls"), "ea");
}

Test(api, a_ship_is_in_no_list_until_its_join_is_handled) {
    const char *body = "state.seen = ''\n"
                       "local function note(word) state.seen = state.seen .. word .. #world.ships() .. world.count()\n"
                       "  .. #world.in_circle(0, 0, 1e6) .. ' ' end\n"
                       "function on.round_start() note('start') end\n";
    cr_assert_str_eq(text_at(dump_after(body, "1"), "mode.state.seen"), "start222 ");
    cr_assert_str_eq(
        text_at(dump_after(text_of("%sfunction on.join() note('join') end", body), "1"), "mode.state.seen"),
        "start000 join111 join222 ");
}

Test(api, print_shows_tables_and_lines) {
    const char *mode = mode_file_with(
        "game.lua",
        "function on.tick() state.t = {1, 'x', [9] = {}, ['a b'] = true, c = {d = 1.5}}\n"
        "local loop = {} loop.self = loop\n"
        "print(state.t, loop, setmetatable({}, {__tostring = function() return 'own' end}), 'one\\ntwo') end");
    assert_contains(RUN(ORRERY, "run", "--ticks", "1", "--mode", mode).err,
                    "game.lua:4: {1, \"x\", [9] = {}, [\"a b\"] = true, c = {d = 1.5}} {self = {...}} own one\n"
                    "game.lua:4: two\n");
}

Test(api, text_for_the_screen_is_trimmed) {
    const json_node *dump = dump_after("function on.round_start() local cut = ('é'):rep(3):sub(1, 5)\n"
                                       "  cmd.show{key = 'a', text = cut .. '!'}\n"
                                       "  cmd.show{key = 'b', text = 'x' .. ('é'):rep(999)}\n"
                                       "  cmd.announce{text = cut:sub(5)}\n"
                                       "  cmd.ask{ship = 1, key = 'c', text = cut, choices = {cut, ('y'):rep(999)}}\n"
                                       "  cmd.join{name = ('z'):rep(99)} end\n"
                                       "function on.refused(event) error(event.reason) end",
                                       "2");
    cr_assert_str_eq(text_at(dump, "labels.0.text"), "éé!");
    const char *longest = text_at(dump, "labels.1.text");
    cr_assert(strlen(longest) > 40 && strcmp(longest + strlen(longest) - strlen("é"), "é") == 0);
    cr_assert_eq(count_at(dump, "ships"), 3);
}

Test(api, a_ray_gives_the_first_cover_or_nil) {
    const json_node *dump = dump_after("function on.round_start() cmd.clear_terrain{}\n"
                                       "  cmd.add_terrain{id = 4, layer = 'wall', x = 200, y = 300, hx = 10, hy = 50}\n"
                                       "  cmd.add_terrain{id = 5, layer = 'wall', x = 400, y = 300, hx = 10, hy = 50,\n"
                                       "                  stops_bullets = true} end\n"
                                       "function on.tick() state.hit = world.raycast(100, 300, 900, 300)\n"
                                       "  state.clear = world.raycast(100, 300, 380, 300) == nil and 1 or 0 end",
                                       "3");
    cr_assert_eq(number_at(dump, "mode.state.hit.id"), 5);
    cr_assert_float_eq(number_at(dump, "mode.state.hit.x"), 390, 1e-3);
    cr_assert_eq(number_at(dump, "mode.state.hit.nx"), -1);
    cr_assert_eq(number_at(dump, "mode.state.clear"), 1);
}

Test(api, a_path_goes_round_a_wall_and_is_nil_where_there_is_no_way) {
    const json_node *dump =
        dump_after("function on.round_start() cmd.clear_terrain{}\n"
                   "  cmd.add_terrain{layer = 'wall', x = 400, y = 1e4 + 30, hx = 10, hy = 1e4} end\n"
                   "function on.tick() state.way = world.path(100, 300, 900, 300, 15)\n"
                   "  state.none = world.path(100, 300, 900, 300, 16) == nil and 1 or 0 end",
                   "3");
    cr_assert_eq(count_at(dump, "mode.state.way"), 3);
    cr_assert_float_eq(number_at(dump, "mode.state.way.0.y"), 15, 0.01);
    cr_assert_eq(number_at(dump, "mode.state.way.2.x"), 900);
    cr_assert_eq(number_at(dump, "mode.state.none"), 1);
}

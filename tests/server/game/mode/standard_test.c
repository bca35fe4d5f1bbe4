/* Each function that a mode has in place of Lua's own must answer as that does. One script runs under both. */
#include <lauxlib.h>
#include <lualib.h>

#include "tests/server/game/mode/played.h"

TestSuite(standard, .timeout = TIMEOUT_S);

static const char *line_of(const char *text) {
    return text_of("%.*s", (int)strcspn(text, "\n"), text);
}

/* The script's `note` adds a line to the answer. Its tables are plain, and then watched. */
static void compare(const char *script) {
    static const char frame[] = "function run(keep) local lines = {}\n"
                                "local function note(...) local all = table.pack(...)\n"
                                "  for i = 1, all.n do all[i] = all[i] ~= all[i] and 'nan' or tostring(all[i]) end\n"
                                "  lines[#lines + 1] = table.concat(all, ' ') end\n"
                                "local function try(f, ...) local all = table.pack(pcall(f, ...))\n"
                                "  return table.unpack(all, 1, all[1] and all.n or 1) end\n"
                                "%s\nreturn table.concat(lines, '\\n') end\n";
    const char *source = text_of(frame, script);
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    const char *plain =
        text_of("math.pow = function(a, b) return a ^ b end\n%sreturn run(function(t) return t end)", source);
    cr_assert_eq(luaL_dostring(lua, plain), LUA_OK, "%s", lua_tostring(lua, -1));

    static const char *const keepers[] = {"", "kept = t; held[1] = t; held[1] = nil; kept = nil"};
    for (size_t i = 0; i < COUNT_OF(keepers); i++) {
        played game;
        played_open(&game, text_of("%slocal held, kept = {}\nfunction on.tick()\n"
                                   "for line in run(function(t) %s return t end):gmatch('[^\\n]+') do\n"
                                   "state[#state + 1] = line end end",
                                   source, keepers[i]));
        played_step(&game, 1);
        cr_assert_eq(game.mistakes, 0, "%s", game.last_mistake.message);
        arena memory = {0};
        problems none = {0};
        const char *saved = played_saved(&game, "state"), *wanted = lua_tostring(lua, -1);
        for (const json_node *line = json_parse(saved, strlen(saved), "state", &memory, &none)->first; line;
             line = line->next) {
            cr_expect_str_eq(line->text, line_of(wanted), "'%s', but Lua gives '%s'", line->text, line_of(wanted));
            wanted += strlen(line_of(wanted)) + (strchr(wanted, '\n') != NULL);
        }
        cr_assert_str_empty(wanted);
        arena_free(&memory);
        played_close(&game);
    }
    lua_close(lua);
}

#define NUMBERS                                                                                                  \
    "local numbers = {0, -0.0, 1, -1, 2, -3, 0.5, -0.5, 1 / 3, 10, 64, 1000, 1025, -1074, 709.5, -720, 1e-310, " \
    "1e15,\n"                                                                                                    \
    "  1e308, math.pi, math.huge, -math.huge, 0 / 0}\n"                                                          \
    "local function short(n) return n ~= n and n or ('%.11g'):format(n) end\n"

Test(standard, mathematics_of_one_number) {
    compare(NUMBERS "for _, name in ipairs{'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'exp', 'log'} do\n"
                    "  for _, x in ipairs(numbers) do\n"
                    "    if x ~= 1e308 or not name:find('^[sct]') then note(name, x, short(math[name](x))) end end\n"
                    "  note(try(math[name]), try(math[name], 'x'), short(math[name]('1'))) end");
}

Test(standard, mathematics_of_two_numbers) {
    compare(NUMBERS "for _, name in ipairs{'pow', 'atan', 'log'} do for _, x in ipairs(numbers) do\n"
                    "  for _, y in ipairs(numbers) do note(name, x, y, short(math[name](x, y))) end end end");
}

Test(standard, roots_and_logarithms_that_are_whole_are_exact) {
    compare("for base = 2, 40 do for n = 2, 6 do local power = base ^ n\n"
            "  note(base, n, ('%a %a'):format(math.pow(power, 1 / n), math.pow(base * base, n - 2.5)))\n"
            "end end\n"
            "for n = -20, 20 do note(('%a %a'):format(math.log(2 ^ n, 2), math.log(10 ^ n, 10))) end");
}

Test(standard, random_numbers_have_the_same_kinds_and_ranges) {
    compare("for _, range in ipairs{{}, {0}, {1}, {3, 3}, {-2, -2}, {2, 1}, {-1}, {1.5}, {1, 2, 3}, {1.0},\n"
            "    {math.mininteger, math.maxinteger}} do\n"
            "  local ok, n = try(math.random, table.unpack(range)); note(ok, ok and math.type(n)) end\n"
            "note((try(math.randomseed)), (try(math.randomseed, 7)), (try(math.randomseed, 'x')))");
}

Test(standard, lists) {
    compare(
        "local function show(t) return #t .. ':' .. table.concat(t, ',') .. ':' .. tostring(t[0]) end\n"
        "for size = 0, 4 do for at = -1, 6 do\n"
        "  local function list() return keep{table.unpack({4, 1, 3, 2}, 1, size)} end\n"
        "  local a, b, c = list(), list(), list()\n"
        "  note(try(table.insert, a, at, 9), show(a)); note(show(b), try(table.remove, b, at)); note(show(b))\n"
        "  table.insert(c, 7); table.sort(c); note(show(c), table.remove(c), table.remove(list()), rawlen(c))\n"
        "  note(show(table.move(c, 1, #c, 1, keep{})), select('#', table.unpack(c)))\n"
        "end end\n"
        "note(try(table.insert, keep{}), try(table.insert, keep{}, 1, 2, 3), try(table.remove), try(table.sort, 1))\n"
        "local mixed = keep{3, 'x', 1, 2}\n"
        "note(try(table.sort, mixed), #mixed, try(table.sort, keep{2, 1}, 5), try(table.sort, keep{1}, 5))\n"
        "local hidden = {5, 4}\n"
        "local proxy = keep(setmetatable({}, {__index = hidden, __newindex = hidden,\n"
        "  __len = function() note('len') return #hidden end}))\n"
        "table.insert(proxy, 1, 6); table.sort(proxy); note(table.remove(proxy, 1), show(hidden))");
}

Test(standard, traversals) {
    compare("for _, size in ipairs{0, 1, 5, 100} do\n"
            "  local t, a, b = keep{}, 0, 0\n"
            "  for i = 1, size do t['k' .. i], t[i], t[i + 0.5], t[{}] = i, i, i, i end\n"
            "  t[true], t[false], t[print] = 1, 2, 3\n"
            "  for _, v in pairs(t) do for _ in next, t do a = a + v end end\n"
            "  local step, over, key = pairs(t)\n"
            "  note(a, over == t, key, step(t, nil) == step(t, nil))\n"
            "  for k, v in next, t do b = b + v; t[k] = nil end\n"
            "  note(b, next(t)); t.z = 1; note(next(t)); note(next(t, 'z'))\n"
            "end\n"
            "note(try(next), try(next, 1), try(pairs))\n"
            "for k, v in pairs(keep(setmetatable({}, {__pairs = function() return ipairs{7} end}))) do note(k, v) end");
}

Test(standard, raw_access_and_metatables) {
    compare(
        "local meta = keep{__index = function(t, k) return rawget(t, 'a') .. k end,\n"
        "  __newindex = function(t, k, v) rawset(t, k, v * 2) end, __len = function() return 9 end,\n"
        "  __eq = function() return true end, __call = function(t, x) return t.a + x end,\n"
        "  __concat = function() return 'joined' end, __tostring = function() return 'own' end}\n"
        "local t = keep(setmetatable({a = 1, 5}, meta))\n"
        "t.a, t.b = 2, 3\n"
        "note(t.a, t.b, t.c, rawget(t, 'c'), #t, rawlen(t), t == {}, rawequal(t, {}), t(1), t .. 1, t, "
        "('%s'):format(t))\n"
        "note(getmetatable(t) == meta, getmetatable(keep{}), getmetatable('').__index == string, getmetatable(1))\n"
        "note(rawset(t, 1.0, 6) == t, t[1], try(rawset, t, nil, 1), try(rawset, t, 0 / 0, 1), try(rawlen, 1), "
        "rawlen('ab'))\n"
        "note(setmetatable(t, nil) == t, t.c, #t, try(setmetatable, t), try(setmetatable, 1, {}), try(rawget, t))\n"
        "setmetatable(t, {__metatable = 'locked', __index = keep{c = 4}})\n"
        "note(getmetatable(t), try(setmetatable, t, {}), t.c, (try(function() t[nil] = 1 end)))\n"
        "local late = keep{}; local object = keep(setmetatable({}, late))\n"
        "late.__index = {x = 1}; note(object.x); late.__index = function(o) return o == object end; note(object.x)\n"
        "late.__add = function() return 3 end; note(try(function() return object + 1 end))");
}

Test(standard, text_errors_and_loading) {
    compare(
        "note(tostring(1.0), tostring(-0.0), tostring(nil), try(tostring), ('%5s|%-3d|%%|%q'):format('a', 1, 'b'))\n"
        "note(try(string.format, '%d', {}), try(string.format), ('ab'):rep(2, '-'), (''):rep(3), (''):rep(2, 1))\n"
        "note(xpcall(function(a, b) return a, b end, print, 1, 2)); note(xpcall(error, function(e) return e + 1 end, "
        "4))\n"
        "note(try(xpcall, print), load('return 1 + ...')(2), (load('+')), load('return x', 'n', 't', {x = 5})())\n"
        "local resume = coroutine.wrap(function() return xpcall(coroutine.yield, print, 1) end)\n"
        "note(resume(), resume(2)); note(string.unpack('<i2', string.pack('<i2', -7)))");
}

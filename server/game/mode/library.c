#include "server/game/mode/library.h"

#include <lualib.h>

#include "server/game/mode/pattern_cost.h"

/* ---- Text ---- */

const char *library_to_text(lua_State *lua, int index, size_t *size) {
    if (lua_istable(lua, index) || lua_isfunction(lua, index)) {
        if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
            lua_pushstring(lua, luaL_typename(lua, index));
            return lua_tolstring(lua, -1, size);
        }
        lua_pop(lua, 1);
    }
    return luaL_tolstring(lua, index, size);
}

static int to_text(lua_State *lua) {
    luaL_checkany(lua, 1);
    library_to_text(lua, 1, NULL);
    return 1;
}

/* ---- Errors: a limit is not for the mode to catch ---- */

static int finish_protected(lua_State *lua, int status, int first) {
    if (status == LUA_ERRMEM) vm_check_size(lua, DBL_MAX);
    vm_check_stopped(lua);
    lua_pushboolean(lua, status == LUA_OK);
    lua_insert(lua, first);
    return lua_gettop(lua) - first + 1;
}

static int protected_call(lua_State *lua) {
    luaL_checkany(lua, 1);
    return finish_protected(lua, lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0), 1);
}

/* An error that the hook raises is handled with hooks off, where the mode's own handler could loop for ever. */
static int handle_unless_stopped(lua_State *lua) {
    if (vm_of(lua)->stopped) return 1;
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 1);
    return 1;
}

static int handled_call(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_stopped, 1);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    return finish_protected(lua, lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1), 2);
}

/* ---- Guards, which see the arguments before the library's own function does ---- */

enum { BYTES_PER_INSTRUCTION = 8, MATCH_STEPS_PER_INSTRUCTION = 4 };

static double length_of(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TSTRING ? (double)lua_rawlen(lua, index) : 0;
}

static void guard_metatable(lua_State *lua) {
    static const char *const collector_keys[] = {"__gc", "__mode"};
    for (size_t i = 0; lua_istable(lua, 2) && i < COUNT_OF(collector_keys); i++) {
        lua_pushstring(lua, collector_keys[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL)
            vm_fail(lua, "a mode cannot use %s, because the collector runs at no set time", collector_keys[i]);
        lua_pop(lua, 1);
    }
}

static void guard_scan(lua_State *lua) {
    vm_charge(lua, length_of(lua, 1) / BYTES_PER_INSTRUCTION);
}

static void guard_repeat(lua_State *lua) {
    double count = lua_tonumber(lua, 2);
    vm_check_size(lua, count * (length_of(lua, 1) + length_of(lua, 3)));
    vm_charge(lua, count / BYTES_PER_INSTRUCTION);
}

static void guard_format(lua_State *lua) {
    for (const char *mark = luaL_checkstring(lua, 1); (mark = strchr(mark, '%')); mark += *mark != '\0') {
        mark += 1 + strspn(mark + 1, "-+ #.0123456789");
        if (*mark == 'p') vm_fail(lua, "a mode cannot use %%p, because addresses differ from run to run");
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (!lua_istable(lua, i) && !lua_isfunction(lua, i)) continue;
        library_to_text(lua, i, NULL);
        lua_replace(lua, i);
    }
    vm_charge(lua, 10 * lua_gettop(lua));
}

static void charge_search(lua_State *lua, lua_Integer start, bool anchors, lua_Integer matches_max) {
    pattern_search search = {.anchors = anchors, .matches_max = matches_max};
    search.text = luaL_checklstring(lua, 1, &search.text_size);
    search.pattern = luaL_checklstring(lua, 2, &search.pattern_size);
    if (start < 0) start += (lua_Integer)search.text_size + 1;
    search.start = start > 0 ? (size_t)start - 1 : 0;
    int64_t affordable = (vm_of(lua)->instructions_left + 1) * MATCH_STEPS_PER_INSTRUCTION;
    vm_charge(lua, (double)pattern_cost(&search, affordable) / MATCH_STEPS_PER_INSTRUCTION);
}

static void guard_match(lua_State *lua) {
    charge_search(lua, luaL_optinteger(lua, 3, 1), true, 1);
}

static void guard_every_match(lua_State *lua) {
    charge_search(lua, luaL_optinteger(lua, 3, 1), false, LUA_MAXINTEGER);
}

static void guard_replace(lua_State *lua) {
    charge_search(lua, 1, true, luaL_optinteger(lua, 4, LUA_MAXINTEGER));
}

static void guard_find(lua_State *lua) {
    if (lua_toboolean(lua, 4))
        vm_charge(lua, length_of(lua, 1) * length_of(lua, 2) / (BYTES_PER_INSTRUCTION * BYTES_PER_INSTRUCTION));
    else
        guard_match(lua);
}

static double items_of(lua_State *lua) {
    return lua_istable(lua, 1) ? (double)luaL_len(lua, 1) : 0;
}

static void guard_join(lua_State *lua) {
    vm_charge(lua, (lua_isnumber(lua, 4) ? lua_tonumber(lua, 4) : items_of(lua)) - lua_tonumber(lua, 3));
}

static void guard_insert(lua_State *lua) {
    if (lua_gettop(lua) > 2) vm_charge(lua, items_of(lua) - lua_tonumber(lua, 2));
}

static void guard_remove(lua_State *lua) {
    if (lua_gettop(lua) > 1) vm_charge(lua, items_of(lua) - lua_tonumber(lua, 2));
}

static void guard_range(lua_State *lua) {
    vm_charge(lua, (lua_isnumber(lua, 3) ? lua_tonumber(lua, 3) : items_of(lua)) - lua_tonumber(lua, 2));
}

typedef struct guard {
    const char *library, *name;
    void (*check)(lua_State *lua);
} guard;

static const guard guards[] = {
    {"_G", "setmetatable", guard_metatable},
    {"_G", "tonumber", guard_scan},
    {"string", "byte", guard_scan},
    {"string", "find", guard_find},
    {"string", "format", guard_format},
    {"string", "gmatch", guard_every_match},
    {"string", "gsub", guard_replace},
    {"string", "lower", guard_scan},
    {"string", "match", guard_match},
    {"string", "rep", guard_repeat},
    {"string", "reverse", guard_scan},
    {"string", "upper", guard_scan},
    {"table", "concat", guard_join},
    {"table", "insert", guard_insert},
    {"table", "move", guard_range},
    {"table", "remove", guard_remove},
    {"table", "unpack", guard_range},
    {"utf8", "codepoint", guard_scan},
    {"utf8", "len", guard_scan},
    {"utf8", "offset", guard_scan},
};

static int call_guarded(lua_State *lua) {
    guards[lua_tointeger(lua, lua_upvalueindex(2))].check(lua);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* ---- The whole ---- */

void library_open(lua_State *lua) {
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},
                                         {"string", luaopen_string},
                                         {"table", luaopen_table},
                                         {"math", luaopen_math},
                                         {"utf8", luaopen_utf8}};
    static const char *const left_out[][2] = {
        {"_G", "collectgarbage"}, {"_G", "dofile"},   {"_G", "load"},     {"_G", "loadfile"},   {"_G", "rawset"},
        {"_G", "warn"},           {"string", "dump"}, {"string", "pack"}, {"string", "unpack"}, {"string", "packsize"},
    };
    int top = lua_gettop(lua);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    lua_settop(lua, top);
    for (size_t i = 0; i < COUNT_OF(left_out); i++, lua_settop(lua, top)) {
        lua_getglobal(lua, left_out[i][0]);
        lua_pushnil(lua);
        lua_setfield(lua, -2, left_out[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(guards); i++, lua_settop(lua, top)) {
        lua_getglobal(lua, guards[i].library);
        lua_getfield(lua, -1, guards[i].name);
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, call_guarded, 2);
        lua_setfield(lua, -2, guards[i].name);
    }
    lua_register(lua, "tostring", to_text);
    lua_register(lua, "pcall", protected_call);
    lua_register(lua, "xpcall", handled_call);
    library_replace_order(lua);
    library_replace_maths(lua);
}

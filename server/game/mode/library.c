#include "server/game/mode/library.h"

#include <lualib.h>

#include "server/game/mode/order.h"
#include "server/game/mode/watch.h"

/* ---- Text ---- */

const char *library_to_text(lua_State *lua, int index, size_t *size) {
    if (lua_type(lua, index) >= LUA_TTABLE) {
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

/* ---- Lists. Lua's own ask for the length and then loop in C, where no instruction is counted. ---- */

enum { ITEMS_MOVED_PER_INSTRUCTION = 32, COROUTINE_INSTRUCTIONS = 50 };

/* Moves `count` items one place, beginning with the one at `from`. */
static void shift(lua_State *lua, lua_Integer from, lua_Integer count, int towards) {
    vm_charge(lua, (double)count / ITEMS_MOVED_PER_INSTRUCTION);
    for (; count > 0; count--, from -= towards) {
        lua_geti(lua, 1, from);
        lua_seti(lua, 1, from + towards);
    }
}

static lua_Integer list_argument(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "its length is out of range");
    return length;
}

static int insert(lua_State *lua) {
    lua_Integer length = list_argument(lua);
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) luaL_error(lua, "wrong number of arguments to 'insert'");
    lua_Integer position = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : length + 1;
    luaL_argcheck(lua, position >= 1 && position <= length + 1, 2, "position out of bounds");
    shift(lua, length, length + 1 - position, 1);
    lua_seti(lua, 1, position);
    return 0;
}

static int remove_item(lua_State *lua) {
    lua_Integer length = list_argument(lua), position = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, position == length || (position >= 1 && position <= length + 1), 2, "position out of bounds");
    lua_geti(lua, 1, position);
    if (position < length) shift(lua, position + 1, length - position, -1);
    lua_pushnil(lua);
    lua_seti(lua, 1, position < length ? length : position);
    return 1;
}

/* ---- Guards, which see the arguments before the library's own function does ---- */

/* An error that the hook raises is handled with hooks off, where the mode's own handler could loop for ever. */
static int handle_unless_stopped(lua_State *lua) {
    if (vm_of(lua)->stopped) return 1;
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 1);
    return 1;
}

static void guard_handler(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_stopped, 1);
    lua_replace(lua, 2);
}

/* Only source, and by default with the mode's globals. */
static void guard_load(lua_State *lua) {
    bool has_environment = lua_gettop(lua) >= 4;
    lua_settop(lua, has_environment ? 4 : 3);
    if (!has_environment) vm_push(lua, VM_ENVIRONMENT);
    lua_pushliteral(lua, "t");
    lua_replace(lua, 3);
}

static void guard_format(lua_State *lua) {
    for (const char *mark = luaL_checkstring(lua, 1); (mark = strchr(mark, '%')); mark += *mark != '\0') {
        mark += 1 + strspn(mark + 1, "-+ #.0123456789");
        if (*mark == 'p') vm_fail(lua, "a mode cannot use %%p, because addresses differ from run to run");
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) < LUA_TTABLE) continue;
        library_to_text(lua, i, NULL);
        lua_replace(lua, i);
    }
}

/* Memory bounds any other repetition. */
static void guard_repeat(lua_State *lua) {
    if (!*luaL_checkstring(lua, 1) && lua_rawlen(lua, 1) + lua_rawlen(lua, 3) == 0 && !lua_isnumber(lua, 3))
        vm_charge(lua, lua_tonumber(lua, 2) / ITEMS_MOVED_PER_INSTRUCTION);
}

static void guard_move(lua_State *lua) {
    vm_charge(lua, (lua_tonumber(lua, 3) - lua_tonumber(lua, 2)) / ITEMS_MOVED_PER_INSTRUCTION);
}

/* Each has a count of its own, and what is left of that when it ends is never charged. */
static void guard_coroutine(lua_State *lua) {
    vm_charge(lua, COROUTINE_INSTRUCTIONS);
}

typedef struct guard {
    const char *library, *name;
    void (*check)(lua_State *lua);
} guard;

static const guard guards[] = {
    {"_G", "xpcall", guard_handler},        {"_G", "load", guard_load},    {"string", "format", guard_format},
    {"string", "rep", guard_repeat},        {"table", "move", guard_move}, {"coroutine", "create", guard_coroutine},
    {"coroutine", "wrap", guard_coroutine},
};

static int call_guarded(lua_State *lua) {
    guards[lua_tointeger(lua, lua_upvalueindex(2))].check(lua);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* ---- The whole ---- */

void library_open(lua_State *lua) {
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},     {"string", luaopen_string},
                                         {"table", luaopen_table}, {"math", luaopen_math},
                                         {"utf8", luaopen_utf8},   {"coroutine", luaopen_coroutine}};
    static const char *const left_out[][2] = {
        {"_G", "collectgarbage"}, {"_G", "dofile"}, {"_G", "loadfile"}, {"_G", "warn"},    {"string", "dump"},
        {"math", "sinh"},         {"math", "cosh"}, {"math", "tanh"},   {"math", "log10"},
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
    vm_register(lua, "table", (const luaL_Reg[]){{"insert", insert}, {"remove", remove_item}, {0}});
    vm_register(lua, "math", library_maths);
    watch_open(lua);
    order_open(lua);
}

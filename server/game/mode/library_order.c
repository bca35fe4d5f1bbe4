/* pairs, next and table.sort with one order everywhere. Lua's own follow hash seeds, a table's history and the clock.
 * Keys come as bools, then numbers, then text, each rising. The sort is stable. */
#include <stdlib.h>

#include "server/game/mode/library.h"

typedef struct key {
    int type; /* Lua numbers its types in the order wanted. */
    bool whole;
    lua_Integer integer;
    double number;
    const char *text;
    size_t size;
} key;

static key key_at(lua_State *lua, int index) {
    key found = {lua_type(lua, index), lua_isinteger(lua, index)};
    if (found.type == LUA_TSTRING) {
        found.text = lua_tolstring(lua, index, &found.size);
    } else if (found.type == LUA_TNUMBER) {
        found.integer = lua_tointeger(lua, index);
        found.number = lua_tonumber(lua, index);
    } else if (found.type == LUA_TBOOLEAN) {
        found.number = lua_toboolean(lua, index);
    } else {
        vm_fail(lua, "a table with a %s for a key has no order; key it by text or numbers", luaL_typename(lua, index));
    }
    return found;
}

static int compare_keys(const void *first, const void *second) {
    const key *a = first, *b = second;
    if (a->type != b->type) return a->type - b->type;
    if (a->whole && b->whole) return (a->integer > b->integer) - (a->integer < b->integer);
    if (!a->text || !b->text) return (a->number > b->number) - (a->number < b->number);
    int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

static void push_key(lua_State *lua, const key *found) {
    if (found->text)
        lua_pushlstring(lua, found->text, found->size);
    else if (found->whole)
        lua_pushinteger(lua, found->integer);
    else if (found->type == LUA_TNUMBER)
        lua_pushnumber(lua, found->number);
    else
        lua_pushboolean(lua, found->number != 0);
}

static int next_in_order(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    key previous = lua_isnil(lua, 2) ? (key){LUA_TNIL} : key_at(lua, 2), best = {LUA_TNIL};
    double count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1), count++) {
        key found = key_at(lua, -2);
        if (compare_keys(&found, &previous) > 0 && (best.type == LUA_TNIL || compare_keys(&found, &best) < 0))
            best = found;
    }
    vm_charge(lua, 10 + 2 * count);
    if (best.type == LUA_TNIL) {
        lua_pushnil(lua);
        return 1;
    }
    push_key(lua, &best);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

/* Its upvalues are the table, its keys as they were, and how many have been given. */
static int next_listed(lua_State *lua) {
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
    for (; lua_rawgeti(lua, lua_upvalueindex(2), ++given) != LUA_TNIL; lua_pop(lua, 2)) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) continue;
        lua_pushinteger(lua, given);
        lua_replace(lua, lua_upvalueindex(3));
        return 2;
    }
    return 1;
}

static int pairs_in_order(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    buffer *scratch = &vm_of(lua)->scratch;
    scratch->size = 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        key found = key_at(lua, -2);
        buffer_append(scratch, &found, sizeof found);
    }
    size_t count = scratch->size / sizeof(key);
    key *keys = (void *)scratch->data;
    vm_charge(lua, 10 + 10 * (double)count);
    if (count > 1) qsort(keys, count, sizeof *keys, compare_keys);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_key(lua, &keys[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_listed, 3);
    return 1;
}

/* ---- A merge sort ---- */

enum { LIST = 1, LESS, COPY };

static bool is_less(lua_State *lua, int a, int b) {
    vm_charge(lua, 4);
    if (lua_isnil(lua, LESS)) return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, LESS);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

static void sort_range(lua_State *lua, lua_Integer first, lua_Integer end) {
    if (end - first < 2) return;
    lua_Integer middle = first + (end - first) / 2;
    sort_range(lua, first, middle);
    sort_range(lua, middle, end);
    for (lua_Integer i = first; i < middle; i++) {
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, COPY, i);
    }
    for (lua_Integer left = first, right = middle, out = first; left < middle; out++, lua_settop(lua, COPY)) {
        lua_rawgeti(lua, COPY, left);
        if (right < end) lua_geti(lua, LIST, right);
        bool takes_right = right < end && is_less(lua, COPY + 2, COPY + 1);
        lua_settop(lua, COPY + 1 + takes_right);
        lua_seti(lua, LIST, out);
        right += takes_right;
        left += !takes_right;
    }
}

static int sort(lua_State *lua) {
    luaL_checktype(lua, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(lua, LESS)) luaL_checktype(lua, LESS, LUA_TFUNCTION);
    lua_Integer count = luaL_len(lua, LIST);
    vm_charge(lua, (double)count);
    lua_settop(lua, LESS);
    lua_newtable(lua);
    if (count > 1) sort_range(lua, 1, count + 1);
    return 0;
}

void library_replace_order(lua_State *lua) {
    lua_register(lua, "next", next_in_order);
    lua_register(lua, "pairs", pairs_in_order);
    lua_getglobal(lua, "table");
    lua_pushcfunction(lua, sort);
    lua_setfield(lua, -2, "sort");
    lua_pop(lua, 1);
}

#include "server/game/mode/order.h"

#include <stdlib.h>

#include "server/game/mode/watch.h"

enum {
    SCANNED_KEYS_MAX = 32, /* Up to here `next` looks at every key. Beyond, it sorts them once for a traversal. */
    KEYS_SCANNED_PER_INSTRUCTION = 16
};

typedef struct key {
    int type; /* Lua numbers its types in the order wanted. */
    bool whole;
    lua_Integer integer;
    double number;
    const char *text;
    size_t size;
    lua_Integer position; /* In the list that holds the key itself. */
} key;

static key key_at(lua_State *lua, int index) {
    key found = {lua_type(lua, index), .whole = true};
    if (found.type == LUA_TSTRING) {
        found.text = lua_tolstring(lua, index, &found.size);
    } else if (found.type == LUA_TNUMBER) {
        found.whole = lua_isinteger(lua, index);
        found.integer = lua_tointeger(lua, index);
        found.number = lua_tonumber(lua, index);
    } else if (found.type <= LUA_TBOOLEAN) {
        found.integer = lua_toboolean(lua, index);
    } else {
        const vm_object *object = vm_object_at(lua, index);
        found.integer = object ? (lua_Integer)object->serial : -(lua_Integer)(uintptr_t)lua_topointer(lua, index);
    }
    return found;
}

static int compare_keys(const void *first, const void *second) {
    const key *a = first, *b = second;
    if (a->type != b->type) return a->type - b->type;
    if (a->text && b->text) {
        int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
        return order ? order : (a->size > b->size) - (a->size < b->size);
    }
    if (a->whole && b->whole) return (a->integer > b->integer) - (a->integer < b->integer);
    return a->number == b->number ? b->whole - a->whole : a->number > b->number ? 1 : -1;
}

lua_Integer order_push_keys(lua_State *lua, int table, bool of_tables) {
    luaL_checkstack(lua, 6, NULL);
    buffer *scratch = &vm_of(lua)->scratch;
    scratch->size = 0;
    int listed = vm_new_table(lua), entries = watch_push_entries(lua, table);
    lua_Integer count = 0;
    bool sorted = true;
    for (lua_pushnil(lua); lua_next(lua, entries); lua_settop(lua, entries + 1)) {
        if (of_tables && !lua_istable(lua, -1)) continue;
        key found = key_at(lua, entries + 1);
        found.position = ++count;
        sorted = sorted && (count == 1 || compare_keys((key *)(void *)scratch->data + count - 2, &found) < 0);
        buffer_append(scratch, &found, sizeof found);
        lua_pushvalue(lua, entries + 1);
        lua_rawseti(lua, listed, count);
    }
    lua_settop(lua, listed);
    vm_charge(lua, (double)count);
    if (sorted) return count;
    key *keys = (void *)scratch->data;
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, listed, keys[i].position);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_replace(lua, listed);
    return count;
}

nearest order_nearest_key(lua_State *lua, int table, const char *wanted) {
    nearest search = {.wanted = wanted};
    for (lua_Integer i = 1, count = order_push_keys(lua, table, false); i <= count; i++, lua_pop(lua, 1))
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING) nearest_offer(&search, lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return search;
}

/* Pushes the first entry after `*position` whose key is still in the table, and moves on to it. Or pushes nil. */
static int give_listed(lua_State *lua, int table, int keys, lua_Integer *position) {
    for (; lua_rawgeti(lua, keys, ++*position) != LUA_TNIL; lua_pop(lua, 2))
        if (!lua_isnil(lua, watch_get(lua, table, lua_gettop(lua)))) return 2;
    return 1;
}

/* ---- next ---- */

static lua_Integer count_keys_up_to(lua_State *lua, int keys, const key *last) {
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(lua, keys);
    while (low < high) {
        lua_Integer middle = high - (high - low) / 2;
        lua_rawgeti(lua, keys, middle);
        key found = key_at(lua, lua_gettop(lua));
        if (compare_keys(&found, last) <= 0)
            low = middle;
        else
            high = middle - 1;
        lua_pop(lua, 1);
    }
    return low;
}

static int next_in_order(lua_State *lua) {
    enum { TABLE = 1, PREVIOUS, CURSORS, CURSOR, BEST, ENTRIES };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, PREVIOUS);
    key previous = key_at(lua, PREVIOUS), best = {LUA_TNIL};
    vm_push(lua, VM_CURSORS);
    lua_pushvalue(lua, TABLE);
    if (lua_rawget(lua, CURSORS) != LUA_TNIL && previous.type != LUA_TNIL) {
        lua_Integer position = count_keys_up_to(lua, CURSOR, &previous);
        return give_listed(lua, TABLE, CURSOR, &position);
    }

    if (previous.type == LUA_TNIL) watch_before_scan(lua, TABLE);
    lua_pushnil(lua);
    watch_push_entries(lua, TABLE);
    double count = 0;
    for (lua_pushnil(lua); lua_next(lua, ENTRIES); lua_pop(lua, 1), count++) {
        key found = key_at(lua, ENTRIES + 1);
        if (compare_keys(&found, &previous) <= 0 || (best.type != LUA_TNIL && compare_keys(&found, &best) > 0))
            continue;
        best = found;
        lua_copy(lua, ENTRIES + 1, BEST);
    }
    vm_charge(lua, count / KEYS_SCANNED_PER_INSTRUCTION);

    /* A traversal may not add keys, but they may have been added before one begins. */
    lua_pushvalue(lua, TABLE);
    if (previous.type != LUA_TNIL && count > SCANNED_KEYS_MAX) {
        order_push_keys(lua, TABLE, false);
        vm_of(lua)->has_cursors = true;
    } else {
        lua_pushnil(lua);
    }
    lua_rawset(lua, CURSORS);
    lua_settop(lua, BEST);
    if (best.type == LUA_TNIL) return 1;
    watch_get(lua, TABLE, BEST);
    return 2;
}

void order_forget_cursors(lua_State *lua) {
    if (!vm_of(lua)->has_cursors) return;
    vm_of(lua)->has_cursors = false;
    lua_newtable(lua);
    vm_replace(lua, VM_CURSORS);
}

/* ---- pairs ---- */

/* Its upvalues are the table, its keys as they were, and how many have been given. Like `next`, it starts again if it
 * is given nil for a key. */
static int next_listed(lua_State *lua) {
    lua_Integer given = lua_isnil(lua, 2) && lua_istable(lua, 1) ? 0 : lua_tointeger(lua, lua_upvalueindex(3));
    int results = give_listed(lua, lua_upvalueindex(1), lua_upvalueindex(2), &given);
    lua_pushinteger(lua, given);
    lua_replace(lua, lua_upvalueindex(3));
    return results;
}

static int pairs_in_order(lua_State *lua) {
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    watch_before_scan(lua, 1);
    lua_pushvalue(lua, 1);
    order_push_keys(lua, 1, false);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_listed, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

/* ---- A merge sort. It works on a copy, so that a comparison that fails loses no item. ---- */

enum { LIST = 1, LESS, ITEMS, SPARE };

static bool is_less(lua_State *lua, int a, int b) {
    if (lua_isnil(lua, LESS)) return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, LESS);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

static void copy_items(lua_State *lua, int from, int to, lua_Integer first, lua_Integer end) {
    for (lua_Integer i = first; i < end; i++) {
        lua_geti(lua, from, i);
        lua_seti(lua, to, i);
    }
}

static void sort_range(lua_State *lua, lua_Integer first, lua_Integer end) {
    if (end - first < 2) return;
    lua_Integer middle = first + (end - first) / 2;
    sort_range(lua, first, middle);
    sort_range(lua, middle, end);
    copy_items(lua, ITEMS, SPARE, first, middle);
    for (lua_Integer left = first, right = middle, out = first; left < middle; out++, lua_settop(lua, SPARE)) {
        lua_rawgeti(lua, SPARE, left);
        if (right < end) lua_rawgeti(lua, ITEMS, right);
        bool takes_right = right < end && is_less(lua, SPARE + 2, SPARE + 1);
        lua_settop(lua, SPARE + 1 + takes_right);
        lua_rawseti(lua, ITEMS, out);
        right += takes_right;
        left += !takes_right;
    }
}

static int sort(lua_State *lua) {
    luaL_checktype(lua, LIST, LUA_TTABLE);
    lua_Integer count = luaL_len(lua, LIST);
    if (count < 2) return 0;
    if (!lua_isnoneornil(lua, LESS)) luaL_checktype(lua, LESS, LUA_TFUNCTION);
    vm_charge(lua, 4 * (double)count);
    lua_settop(lua, LESS);
    lua_createtable(lua, (int)count, 0);
    lua_createtable(lua, (int)count, 0);
    copy_items(lua, LIST, ITEMS, 1, count + 1);
    sort_range(lua, 1, count + 1);
    copy_items(lua, ITEMS, LIST, 1, count + 1);
    return 0;
}

void order_open(lua_State *lua) {
    lua_register(lua, "next", next_in_order);
    lua_register(lua, "pairs", pairs_in_order);
    vm_register(lua, "table", (const luaL_Reg[]){{"sort", sort}, {0}});
}

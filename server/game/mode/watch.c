/* Lua reports a write only when the key is absent, so a watched table is kept hollow. Its entries move to a second
 * table, and its metatable becomes a guard that sends reads there and writes here. It keeps its identity, so every
 * local that refers to it still does. The guard repeats the metamethods of the table's own metatable.
 *
 * Lua reads a metatable raw, so a hollow table cannot be one. A table that a mode uses as one is watched, and Lua is
 * given its shadow, which is a copy of its metamethods that every write keeps up to date.
 *
 * The first write to each key in a handler notes the old value in the table's journal. Undoing writes those back. */
#include "server/game/mode/watch.h"

#include <assert.h>
#include <math.h>

enum { ENTRIES = 1, OWN_METATABLE, JOURNAL, SHADOW, LOCK }; /* In a guard. A shadow has only OWN_METATABLE. */
enum { SCANS_BETWEEN_COMPACTIONS = 64, LONG_TEXT_BYTES = 1024, ENTRY_BYTES_BOUND = 256 };

char WATCH_NIL[1], WATCH_METATABLE[1];

static bool is_watched(lua_State *lua, int table) {
    return vm_object_at(lua, table)->watched;
}

static int push_slot(lua_State *lua, int table, int slot) {
    lua_getmetatable(lua, table);
    lua_rawgeti(lua, -1, slot);
    lua_replace(lua, -2);
    return lua_gettop(lua);
}

static void pop_slot(lua_State *lua, int table, int slot) {
    lua_getmetatable(lua, table);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, slot);
    lua_pop(lua, 1);
}

int watch_push_entries(lua_State *lua, int table) {
    if (is_watched(lua, table)) return push_slot(lua, table, ENTRIES);
    lua_pushvalue(lua, table);
    return lua_gettop(lua);
}

int watch_push_metatable(lua_State *lua, int table) {
    if (!lua_getmetatable(lua, table)) {
        lua_pushnil(lua);
    } else {
        lua_rawgeti(lua, -1, OWN_METATABLE);
        lua_replace(lua, -2);
    }
    return lua_gettop(lua);
}

int watch_push_journal(lua_State *lua, int table) {
    if (is_watched(lua, table)) return push_slot(lua, table, JOURNAL);
    lua_pushnil(lua);
    return lua_gettop(lua);
}

int watch_get(lua_State *lua, int table, int key) {
    if (lua_touserdata(lua, key) == WATCH_METATABLE) return watch_push_metatable(lua, table);
    int entries = watch_push_entries(lua, table);
    lua_pushvalue(lua, key);
    lua_rawget(lua, entries);
    lua_replace(lua, entries);
    return entries;
}

static void set_raw(lua_State *lua, int table, int key, int value) {
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, table);
}

static int get_raw(lua_State *lua, int table, const char *key) {
    lua_pushstring(lua, key);
    return lua_rawget(lua, table);
}

/* The collector runs at no set time, so nothing may depend on it: a weak table is strong. */
static bool names_metamethod(lua_State *lua, int key) {
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "";
    return name[0] == '_' && name[1] == '_' && strcmp(name, "__mode") != 0 && strcmp(name, "__gc") != 0;
}

static void copy_metamethods(lua_State *lua, int from, int to) {
    for (lua_pushnil(lua); lua_next(lua, from); lua_pop(lua, 1))
        if (names_metamethod(lua, -2)) set_raw(lua, to, lua_gettop(lua) - 1, lua_gettop(lua));
}

/* Of a watched table; or nil for nil. */
static int push_shadow(lua_State *lua, int table) {
    if (lua_isnil(lua, table)) {
        lua_pushnil(lua);
    } else if (lua_isnil(lua, push_slot(lua, table, SHADOW))) {
        lua_pop(lua, 1);
        lua_createtable(lua, OWN_METATABLE, 1);
        int shadow = lua_gettop(lua);
        copy_metamethods(lua, watch_push_entries(lua, table), shadow);
        lua_pushvalue(lua, table);
        lua_rawseti(lua, shadow, OWN_METATABLE);
        lua_copy(lua, shadow, shadow + 1);
        pop_slot(lua, table, SHADOW);
    }
    return lua_gettop(lua);
}

/* ---- The guard ---- */

static void write_unless_locked(lua_State *lua) {
    if (!is_watched(lua, 1) || lua_isnil(lua, push_slot(lua, 1, LOCK))) {
        watch_set(lua, 1, 2, 3);
        return;
    }
    for (int i = 1; i <= 3; i++) lua_pushvalue(lua, i);
    lua_call(lua, 3, 0);
}

static int guard_write(lua_State *lua) {
    int own = push_slot(lua, 1, OWN_METATABLE);
    if (lua_isnil(lua, own) || !lua_isnil(lua, watch_get(lua, 1, 2)) ||
        get_raw(lua, push_shadow(lua, own), "__newindex") == LUA_TNIL) {
        write_unless_locked(lua);
        return 0;
    }
    bool calls = lua_isfunction(lua, -1);
    for (int i = calls ? 1 : 2; i <= 3; i++) lua_pushvalue(lua, i);
    if (calls)
        lua_call(lua, 3, 0);
    else
        lua_settable(lua, -3);
    return 0;
}

/* Only where the table's own __index is a function, which must be given the table and not its entries. */
static int guard_read(lua_State *lua) {
    if (!lua_isnil(lua, watch_get(lua, 1, 2))) return 1;
    get_raw(lua, push_shadow(lua, push_slot(lua, 1, OWN_METATABLE)), "__index");
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 1);
    return 1;
}

static bool has_item(lua_State *lua, int entries, lua_Integer index) {
    bool has = lua_rawgeti(lua, entries, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

/* Where a list has holes, Lua's answer follows the table's history, which a restart loses. This follows its keys. */
static int guard_length(lua_State *lua) {
    int entries = watch_push_entries(lua, 1);
    lua_Integer present = 0, absent = 1;
    for (; absent <= LUA_MAXINTEGER / 2 && has_item(lua, entries, absent); absent *= 2) present = absent;
    while (absent - present > 1) {
        lua_Integer middle = present + (absent - present) / 2;
        *(has_item(lua, entries, middle) ? &present : &absent) = middle;
    }
    lua_pushinteger(lua, present);
    return 1;
}

static void set_guard(lua_State *lua, int table, int entries, int own) {
    luaL_checkstack(lua, 10, NULL);
    lua_createtable(lua, JOURNAL, 3);
    int guard = lua_gettop(lua);
    for (int slot = JOURNAL; slot <= LOCK && is_watched(lua, table); slot++) {
        push_slot(lua, table, slot);
        lua_rawseti(lua, guard, slot);
    }
    lua_pushvalue(lua, entries);
    lua_rawseti(lua, guard, ENTRIES);
    lua_pushvalue(lua, own);
    lua_rawseti(lua, guard, OWN_METATABLE);
    lua_pushcfunction(lua, guard_length);
    lua_setfield(lua, guard, "__len");
    int shadow = push_shadow(lua, own);
    if (lua_istable(lua, own)) {
        copy_metamethods(lua, shadow, guard);
        set_raw(lua, vm_push(lua, VM_OBJECTS), table, table);
        lua_pop(lua, 1);
    }
    lua_pushcfunction(lua, guard_write);
    lua_setfield(lua, guard, "__newindex");

    bool calls = lua_getfield(lua, guard, "__index") == LUA_TFUNCTION;
    lua_pushcfunction(lua, guard_read);
    if (!calls) lua_copy(lua, entries, -1);
    lua_setfield(lua, guard, "__index");
    lua_pushnil(lua);
    if (!calls) lua_copy(lua, shadow, -1);
    lua_setmetatable(lua, entries);
    lua_settop(lua, guard);
    lua_setmetatable(lua, table);
    vm_object_at(lua, table)->watched = true;
}

/* ---- Beginning to watch ---- */

/* Keeps the count that tells variables_saved.c when to look again. Returns whether it is a table to be watched. */
static bool take_in(lua_State *lua, int index) {
    vm *self = vm_of(lua);
    self->variables_bytes_bound += lua_type(lua, index) == LUA_TSTRING ? lua_rawlen(lua, index) + 8 : 16;
    const vm_object *object = vm_object_at(lua, index);
    if (!lua_istable(lua, index)) {
        self->holds_closures |= lua_type(lua, index) >= LUA_TFUNCTION && !(object && object->from_loading);
        return false;
    }
    if (object->from_loading) self->variables_bytes_bound += ENTRY_BYTES_BOUND; /* It is saved as its name. */
    return !object->watched && !object->is_cache;
}

/* Adds the tables in it to a list, which is nil until it has one. A recursion could overflow on a linked list. */
static void hollow(lua_State *lua, int table, int waiting, lua_Integer *count) {
    int own = watch_push_metatable(lua, table);
    lua_createtable(lua, (int)lua_rawlen(lua, table), 0);
    vm_copy_entries(lua, table, own + 1);
    set_guard(lua, table, own + 1, own);
    vm_clear_entries(lua, table);
    for (lua_pushnil(lua); lua_next(lua, own + 1); lua_pop(lua, 1)) {
        for (int i = own + 2; i <= own + 3; i++) {
            if (!take_in(lua, i)) continue;
            if (lua_isnil(lua, waiting)) {
                lua_newtable(lua);
                lua_replace(lua, waiting);
            }
            lua_pushvalue(lua, i);
            lua_rawseti(lua, waiting, ++*count);
        }
    }
}

void watch(lua_State *lua, int index) {
    if (!take_in(lua, index)) return;
    luaL_checkstack(lua, 12, NULL);
    lua_pushnil(lua);
    int waiting = lua_gettop(lua);
    lua_Integer count = 0;
    hollow(lua, index, waiting, &count);
    while (count > 0) {
        lua_settop(lua, waiting);
        lua_rawgeti(lua, waiting, count--);
        if (!is_watched(lua, waiting + 1)) hollow(lua, waiting + 1, waiting, &count);
    }
    lua_settop(lua, waiting - 1);
}

void watch_as(lua_State *lua, int table) {
    int entries = lua_gettop(lua);
    set_guard(lua, table, entries, watch_push_metatable(lua, table));
    lua_pop(lua, 2);
}

void watch_lock(lua_State *lua, int table) {
    watch(lua, table);
    pop_slot(lua, table, LOCK);
}

/* Lua never shrinks a table that is only emptied, and passes every dead slot on its way to the first key. No count
 * shows that work, so a table that is scanned again and again is given new entries, which watching does too. */
void watch_before_scan(lua_State *lua, int table) {
    if (++vm_object_at(lua, table)->scans % SCANS_BETWEEN_COMPACTIONS != 0) return;
    int top = lua_gettop(lua);
    if (!is_watched(lua, table)) {
        watch(lua, table);
    } else if (lua_isnil(lua, push_slot(lua, table, LOCK))) {
        lua_newtable(lua);
        vm_copy_entries(lua, watch_push_entries(lua, table), top + 2);
        set_guard(lua, table, top + 2, watch_push_metatable(lua, table));
    }
    lua_settop(lua, top);
}

/* ---- Writing ---- */

/* In the table's shadow, and in the guards that repeat that. */
static void change_metamethod(lua_State *lua, int metatable, int key, int value) {
    if (lua_isnil(lua, push_slot(lua, metatable, SHADOW))) return;
    set_raw(lua, lua_gettop(lua), key, value);
    int objects = vm_push(lua, VM_OBJECTS), object = objects + 1;
    for (lua_pushnil(lua); lua_next(lua, objects); lua_settop(lua, object))
        if (lua_rawequal(lua, watch_push_metatable(lua, object), metatable))
            set_guard(lua, object, watch_push_entries(lua, object), metatable);
}

static void store(lua_State *lua, int table, int key, int value) {
    int entries = watch_push_entries(lua, table);
    lua_pushnil(lua);
    if (lua_touserdata(lua, value) == WATCH_NIL) value = entries + 1;
    if (lua_touserdata(lua, key) != WATCH_METATABLE) {
        set_raw(lua, entries, key, value);
        if (is_watched(lua, table) && names_metamethod(lua, key)) change_metamethod(lua, table, key, value);
    } else if (is_watched(lua, table)) {
        set_guard(lua, table, entries, value);
    } else {
        push_shadow(lua, value);
        lua_setmetatable(lua, table);
    }
    lua_settop(lua, entries - 1);
}

static void note_old_value(lua_State *lua, int table, int key) {
    vm *self = vm_of(lua);
    int journal = push_slot(lua, table, JOURNAL);
    if (lua_isnil(lua, journal)) {
        int changed = vm_push(lua, VM_CHANGED);
        lua_createtable(lua, 0, 1);
        lua_copy(lua, -1, journal);
        lua_pushvalue(lua, table);
        lua_rawseti(lua, changed, self->changed_count + 1);
        self->changed_count++;
        pop_slot(lua, table, JOURNAL);
    }
    lua_pushvalue(lua, key);
    if (lua_rawget(lua, journal) == LUA_TNIL) {
        if (lua_isnil(lua, watch_get(lua, table, key))) lua_pushlightuserdata(lua, WATCH_NIL);
        set_raw(lua, journal, key, lua_gettop(lua));
        if (vm_object_at(lua, table)->from_loading) self->variables_bytes_bound += ENTRY_BYTES_BOUND;
    }
    lua_settop(lua, journal - 1);
}

/* Finding the line is slow, so it is done only where `state` could not hold the entry, or might grow much by it. */
static void note_if_suspect(lua_State *lua, int table, int key, int value) {
    int type = lua_type(lua, value);
    bool plain = type == LUA_TNUMBER   ? !isnan(lua_tonumber(lua, value))
                 : type == LUA_TSTRING ? lua_rawlen(lua, value) < LONG_TEXT_BYTES
                                       : type < LUA_TTABLE;
    if (plain && (lua_type(lua, key) == LUA_TSTRING || lua_isinteger(lua, key))) return;
    vm *self = vm_of(lua);
    vm_suspect *suspect = &self->suspects[self->suspect_count++ % COUNT_OF(self->suspects)];
    *suspect = (vm_suspect){lua_topointer(lua, table), lua_topointer(lua, value)};
    suspect->line = vm_line(lua, &suspect->file);
}

void watch_set(lua_State *lua, int table, int key, int value) {
    luaL_checkstack(lua, 12, NULL);
    if (vm_of(lua)->bot && lua_touserdata(lua, key) == WATCH_METATABLE && vm_object_at(lua, table)->is_cache)
        vm_fail(lua, "bot.think only reads, so it cannot change the metatable of cache");
    if (lua_touserdata(lua, key) == WATCH_METATABLE && lua_istable(lua, value)) {
        if (vm_object_at(lua, value)->is_cache) vm_fail(lua, "the cache cannot be a metatable");
        watch(lua, value);
    }
    if (is_watched(lua, table)) {
        /* `state.t = state.t or {}` must not cost as much as moving the table. */
        bool stays = lua_istable(lua, value) && lua_rawequal(lua, value, watch_get(lua, table, key));
        lua_pop(lua, lua_istable(lua, value));
        if (stays) return;
        if (vm_of(lua)->bot && !vm_object_at(lua, table)->of_bots)
            vm_fail(lua, "bot.think only reads, so it cannot change '%.80s'; keep a bot's plans in cache",
                    lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "an entry of a table");
        note_old_value(lua, table, key);
        note_if_suspect(lua, table, key, value);
        watch(lua, key);
        watch(lua, value);
    }
    store(lua, table, key, value);
}

void watch_set_metamethods(lua_State *lua, int table, const luaL_Reg *functions) {
    lua_pushlightuserdata(lua, WATCH_METATABLE);
    int metatable = vm_new_table(lua);
    lua_pushvalue(lua, metatable - 2);
    luaL_setfuncs(lua, functions, 1);
    watch_set(lua, table, metatable - 1, metatable);
    lua_pop(lua, 3);
}

static void close_journals(lua_State *lua, bool undoes) {
    vm *self = vm_of(lua);
    assert(self->unlimited);
    int changed = vm_push(lua, VM_CHANGED), table = changed + 1, journal = changed + 2;
    for (; self->changed_count > 0; self->changed_count--, lua_settop(lua, changed)) {
        lua_rawgeti(lua, changed, self->changed_count);
        push_slot(lua, table, JOURNAL);
        for (lua_pushnil(lua); undoes && lua_next(lua, journal); lua_pop(lua, 1))
            store(lua, table, journal + 1, journal + 2);
        lua_pushnil(lua);
        pop_slot(lua, table, JOURNAL);
        lua_pushnil(lua);
        lua_rawseti(lua, changed, self->changed_count);
    }
    lua_pop(lua, 1);
}

void watch_keep(lua_State *lua) {
    close_journals(lua, false);
}

void watch_undo(lua_State *lua) {
    close_journals(lua, true);
}

/* ---- Lua's raw functions ---- */

static int raw_get(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 2);
    watch_get(lua, 1, 2);
    return 1;
}

static int raw_set(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 2);
    luaL_checkany(lua, 3);
    write_unless_locked(lua);
    lua_settop(lua, 1);
    return 1;
}

static int raw_length(lua_State *lua) {
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1, "table or string");
    if (lua_istable(lua, 1) && is_watched(lua, 1)) return guard_length(lua);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

static int get_metatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) return 1;
    if (lua_istable(lua, 1))
        watch_push_metatable(lua, 1);
    else if (!lua_getmetatable(lua, 1))
        lua_pushnil(lua);
    return 1;
}

static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_istable(lua, 2) || lua_isnil(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) luaL_error(lua, "cannot change a protected metatable");
    lua_settop(lua, 2);
    lua_pushlightuserdata(lua, WATCH_METATABLE);
    if (lua_istable(lua, 2) && get_raw(lua, watch_push_entries(lua, 2), "__gc") != LUA_TNIL)
        vm_fail(lua, "a mode cannot use __gc, because the collector runs at no set time");
    watch_set(lua, 1, 3, 2);
    lua_settop(lua, 1);
    return 1;
}

void watch_open(lua_State *lua) {
    vm_push(lua, VM_OBJECTS);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "kv");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
    lua_register(lua, "rawget", raw_get);
    lua_register(lua, "rawset", raw_set);
    lua_register(lua, "rawlen", raw_length);
    lua_register(lua, "getmetatable", get_metatable);
    lua_register(lua, "setmetatable", set_metatable);
}

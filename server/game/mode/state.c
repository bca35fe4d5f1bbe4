/* Each table of `state` is marked with its depth, and the size of the whole is kept as a sum. After a handler, the old
 * value of each entry that it wrote is released, which unmarks the tables in it, and then the new values are claimed.
 * Claiming a marked table means that it is in `state` twice. So a handler costs what it wrote, and what it moved.
 *
 * A fault leaves the marks half done. A new census then voids them all and claims the whole, which also finds the
 * path to the fault. The globals hold `state`, and count as its root. */
#include "server/game/mode/state.h"

#include <math.h>
#include <stdio.h>

#include "server/game/mode/order.h"
#include "server/game/mode/values.h"
#include "server/game/mode/watch.h"

enum { PATH_BYTES_MAX = 160 };

bool state_holds(lua_State *lua, int index) {
    return lua_istable(lua, index) && vm_object_at(lua, index)->census == vm_of(lua)->census;
}

/* As msgpack; for a table, only its header. */
static size_t size_of(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TSTRING: {
        size_t size = lua_rawlen(lua, index);
        return size + (size <= UINT8_MAX ? 2 : size <= UINT16_MAX ? 3 : 5);
    }
    case LUA_TNUMBER: {
        double real = lua_tonumber(lua, index);
        if (!lua_isinteger(lua, index)) return fabs(real) <= FLT_MAX && (double)(float)real == real ? 5 : 9;
        lua_Integer n = lua_tointeger(lua, index);
        return n >= -32 && n <= INT8_MAX           ? 1
               : n >= INT8_MIN && n <= UINT8_MAX   ? 2
               : n >= INT16_MIN && n <= UINT16_MAX ? 3
               : n >= INT32_MIN && n <= UINT32_MAX ? 5
                                                   : 9;
    }
    case LUA_TTABLE:
        return 5;
    default:
        return 1;
    }
}

static bool is_absent(lua_State *lua, int value) {
    return lua_isnil(lua, value) || lua_touserdata(lua, value) == WATCH_NIL;
}

/* ---- Releasing ---- */

static void release_table(lua_State *lua, int table);

/* The key and the value are on top of the stack. */
static void release_entry(lua_State *lua) {
    int value = lua_gettop(lua);
    if (is_absent(lua, value)) return;
    vm_of(lua)->state_bytes -= size_of(lua, value - 1) + size_of(lua, value);
    if (state_holds(lua, value)) release_table(lua, value);
}

/* Its entries as they were before the handler. Those that it wrote are released from the journal. */
static void release_table(lua_State *lua, int table) {
    luaL_checkstack(lua, 6, NULL);
    vm_object_at(lua, table)->census = 0;
    int journal = watch_push_journal(lua, table), entries = watch_push_entries(lua, table);
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        bool written = !lua_isnil(lua, journal) && lua_rawget(lua, journal) != LUA_TNIL;
        lua_pop(lua, 1);
        if (!written) release_entry(lua);
    }
    lua_settop(lua, journal - 1);
}

/* ---- Claiming ---- */

typedef struct claim {
    lua_State *lua;
    const char *fault;
    char path[200];            /* To the fault. It is built on the way out, so success pays nothing for it. */
    const vm_suspect *culprit; /* The latest write on that path, nearest to the fault. */
} claim;

static bool refuse(claim *self, const char *fault, int table, int value) {
    const vm *machine = vm_of(self->lua);
    if (fault) self->fault = fault;
    for (size_t age = 1; !self->culprit && age <= machine->suspect_count && age <= COUNT_OF(machine->suspects); age++) {
        const vm_suspect *write = &machine->suspects[(machine->suspect_count - age) % COUNT_OF(machine->suspects)];
        if (write->table == lua_topointer(self->lua, table) && write->value == lua_topointer(self->lua, value))
            self->culprit = write;
    }
    return false;
}

static bool claim_entry(claim *self, int table, int key, int value);

static bool claim_table(claim *self, int table, int depth) {
    lua_State *lua = self->lua;
    vm_object *object = vm_object_at(lua, table);
    self->fault = state_holds(lua, table)  ? "is a table that is also elsewhere in it; keep a copy, or a key"
                  : object->is_cache       ? "is the cache"
                  : depth > MODE_DEPTH_MAX ? "is nested too deeply"
                                           : NULL;
    if (self->fault) return false;
    object->census = vm_of(lua)->census;
    object->depth = (uint8_t)depth;
    luaL_checkstack(lua, 6, NULL);
    int metatable = watch_push_metatable(lua, table), entries = watch_push_entries(lua, table);
    if (!lua_isnil(lua, metatable)) return refuse(self, "has a metatable", table, metatable);
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1))
        if (!claim_entry(self, table, entries + 1, entries + 2)) return false;
    lua_pop(lua, 2);
    return true;
}

static bool claim_entry(claim *self, int table, int key, int value) {
    lua_State *lua = self->lua;
    if (lua_isnil(lua, value)) return true;
    if (lua_type(lua, key) != LUA_TSTRING && !lua_isinteger(lua, key))
        return refuse(self, "has a key that is neither text nor an integer", table, value);
    vm_of(lua)->state_bytes += size_of(lua, key) + size_of(lua, value);
    const char *fault = lua_istable(lua, value) ? NULL : values_fault(lua, value);
    if (!fault && (!lua_istable(lua, value) || claim_table(self, value, vm_object_at(lua, table)->depth + 1)))
        return true;
    values_prefix_key(lua, key, self->path, sizeof self->path);
    return refuse(self, fault, table, value);
}

static bool fits(const vm *self) {
    return self->state_bytes <= MODE_STATE_BYTES_MAX + strlen("..state");
}

void state_check_all(lua_State *lua) {
    vm *machine = vm_of(lua);
    claim self = {lua};
    int root = vm_push(lua, VM_ENVIRONMENT);
    machine->state_bytes = 0;
    vm_object_at(lua, root)->census = ++machine->census;
    lua_pushliteral(lua, "state");
    watch(lua, watch_get(lua, root, root + 1));
    bool sound = claim_entry(&self, root, root + 1, root + 2);
    lua_settop(lua, root - 1);
    if (sound && fits(machine)) return;
    if (sound && machine->suspect_count > 0)
        self.culprit = &machine->suspects[(machine->suspect_count - 1) % COUNT_OF(machine->suspects)];
    const char *at = self.culprit && self.culprit->file
                         ? lua_pushfstring(lua, "%s:%d", self.culprit->file->name, self.culprit->line)
                         : machine->within;
    if (sound)
        luaL_error(lua, "%s: the state cannot be saved: state is too large; the limit is %d bytes", at,
                   (int)MODE_STATE_BYTES_MAX);
    luaL_error(lua, "%s: the state cannot be saved: %s %s", at, self.path + 1, self.fault);
}

/* Pushes a list of the tables that were written to and are marked. */
static lua_Integer push_changed(lua_State *lua) {
    lua_Integer count = 0;
    lua_createtable(lua, 4, 0);
    int changed = vm_push(lua, VM_CHANGED);
    for (lua_Integer i = 1; i <= vm_of(lua)->changed_count; i++, lua_settop(lua, changed)) {
        lua_rawgeti(lua, changed, i);
        if (state_holds(lua, changed + 1)) lua_rawseti(lua, changed - 1, ++count);
    }
    lua_pop(lua, 1);
    return count;
}

/* Both lists are made first, because releasing and claiming change the marks. */
void state_check_changes(lua_State *lua) {
    if (vm_of(lua)->changed_count == 0) return;
    int top = lua_gettop(lua), list = top + 1, table = top + 2, journal = top + 3, key = top + 4;
    for (lua_Integer i = push_changed(lua); i > 0; i--, lua_settop(lua, list)) {
        lua_rawgeti(lua, list, i);
        watch_push_journal(lua, table);
        for (lua_pushnil(lua); lua_next(lua, journal); lua_pop(lua, 1)) release_entry(lua);
    }
    lua_settop(lua, top);
    claim self = {lua};
    bool sound = true;
    for (lua_Integer i = push_changed(lua); sound && i > 0; i--, lua_settop(lua, list)) {
        lua_rawgeti(lua, list, i);
        watch_push_journal(lua, table);
        for (lua_pushnil(lua); sound && lua_next(lua, journal); lua_settop(lua, key))
            sound = claim_entry(&self, table, key, watch_get(lua, table, key));
    }
    lua_settop(lua, top);
    if (!sound || !fits(vm_of(lua))) state_check_all(lua);
}

/* ---- Saving and restoring ---- */

static void merge(lua_State *lua, int into, int from) {
    luaL_checkstack(lua, 6, NULL);
    int entries = watch_push_entries(lua, into), key = entries + 1;
    for (lua_pushnil(lua); lua_next(lua, entries); lua_settop(lua, key))
        if (lua_isnil(lua, watch_get(lua, from, key))) watch_set(lua, into, key, key + 2);
    for (lua_pushnil(lua); lua_next(lua, from); lua_settop(lua, key)) {
        if (lua_istable(lua, key + 1) && lua_istable(lua, watch_get(lua, into, key)))
            merge(lua, key + 2, key + 1);
        else
            watch_set(lua, into, key, key + 1);
    }
    lua_pop(lua, 1);
}

void state_restore(lua_State *lua, const buffer *packed) {
    lua_getglobal(lua, "state");
    values_push_packed(lua, packed);
    if (!lua_istable(lua, -1)) vm_fail(lua, "its state is not a table");
    merge(lua, lua_gettop(lua) - 1, lua_gettop(lua));
    lua_pop(lua, 2);
    state_check_all(lua);
}

void state_save(lua_State *lua, buffer *out) {
    orr_error error;
    lua_getglobal(lua, "state");
    if (!values_pack(lua, -1, &(value_rules){"state", SIZE_MAX, .read_back = true}, out, &error))
        vm_fail(lua, "%s", error.message);
    lua_pop(lua, 1);
}

/* ---- Its tables ---- */

const char *state_push_path(lua_State *lua, const char *of_table, int key) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-, ";
    size_t size = 0;
    const char *text = lua_type(lua, key) == LUA_TSTRING ? lua_tolstring(lua, key, &size) : NULL;
    bool is_short = strlen(of_table) + size <= PATH_BYTES_MAX;
    if (is_short && lua_isinteger(lua, key)) return lua_pushfstring(lua, "%s[%I]", of_table, lua_tointeger(lua, key));
    if (is_short && text && strspn(text, plain) == size) return lua_pushfstring(lua, "%s.%s", of_table, text);
    lua_pushnil(lua);
    return NULL;
}

static void list_tables(lua_State *lua, int table, const char *path, int list, int paths, lua_Integer *count) {
    luaL_checkstack(lua, 8, NULL);
    lua_pushvalue(lua, table);
    lua_rawseti(lua, list, ++*count);
    if (paths) {
        lua_pushvalue(lua, table);
        path = path ? lua_pushstring(lua, path) : lua_pushfstring(lua, "state#%I", *count);
        lua_rawset(lua, paths);
    }
    lua_Integer inner = order_push_keys(lua, table, true);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= inner; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        watch_get(lua, table, keys + 1);
        list_tables(lua, keys + 2, paths ? state_push_path(lua, path, keys + 1) : NULL, list, paths, count);
    }
    lua_pop(lua, 1);
}

lua_Integer state_push_tables(lua_State *lua, int paths) {
    lua_Integer count = 0;
    int list = vm_new_table(lua);
    lua_getglobal(lua, "state");
    list_tables(lua, list + 1, "state", list, paths, &count);
    lua_pop(lua, 1);
    return count;
}

/* The saved form of a mode's variables is plain data, with four members, each of which may be absent:
 *
 *   changes  For each table from loading that has changed, by name: its changed entries as key, value, key, value…
 *   tables   The same kind of list for each table that handlers made and that those lead to.
 *   shared   For each table from loading that a handler has put in `state`: its name, by its path there.
 *   order    The tables of `state` and then `tables` are numbered from 1. These are their numbers, oldest first.
 *
 * A key or a value is a number, a text, a bool, or else a list of one item: the position of a table in `tables`, or a
 * name. A name is one from loading, a path in `state`, "nil", "nan" or "metatable".
 *
 * A function that a handler made has no name, and its code cannot be saved. In the game's variables that is an error.
 * A library may keep such things as scratch, so there the entry that leads to one is left out, with a message. If its
 * key is not text, so are the table's other such entries, lest a list get holes. */
#include <math.h>

#include "server/game/mode/order.h"
#include "server/game/mode/state.h"
#include "server/game/mode/values.h"
#include "server/game/mode/variables.h"
#include "server/game/mode/watch.h"

/* ---- Saving ---- */

static const char CLOSURE[] = "a function or a coroutine that a handler made";

typedef struct saving {
    lua_State *lua;
    int names, homes, first_values;
    int paths;           /* Of the tables of `state`; 0 when only checking, which need not walk it. */
    int changes, tables; /* The members. */
    int made;            /* Each table that handlers made to its position in `tables`, and back. */
    lua_Integer made_count, listed_count;
    size_t bytes;
    bool met_closure;
} saving;

static void push_reference(saving *self, int value) {
    lua_State *lua = self->lua;
    if (lua_isnil(lua, value)) {
        lua_pushliteral(lua, "nil");
    } else if (lua_type(lua, value) < LUA_TTABLE) {
        lua_pushstring(lua, lua_islightuserdata(lua, value) ? "metatable" : "nan");
    } else if (state_holds(lua, value) && !vm_object_at(lua, value)->from_loading) {
        lua_pushliteral(lua, "state.somewhere");
        if (self->paths) watch_get(lua, self->paths, value);
    } else if (lua_isnil(lua, watch_get(lua, self->names, value)) &&
               lua_isnil(lua, watch_get(lua, self->made, value))) {
        self->met_closure |= !lua_istable(lua, value);
        lua_pushinteger(lua, ++self->made_count);
        watch_set(lua, self->made, value, lua_gettop(lua));
        watch_set(lua, self->made, lua_gettop(lua), value);
    }
}

static void append(saving *self, int list, int value) {
    lua_State *lua = self->lua;
    int top = lua_gettop(lua);
    bool is_plain = lua_type(lua, value) == LUA_TSTRING || lua_isboolean(lua, value) ||
                    (lua_type(lua, value) == LUA_TNUMBER && !isnan(lua_tonumber(lua, value)));
    if (is_plain) {
        lua_pushvalue(lua, value);
    } else {
        lua_createtable(lua, 1, 0);
        push_reference(self, value);
    }
    self->bytes += lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) + 6 : 9;
    if (!is_plain) lua_rawseti(lua, top + 1, 1);
    lua_settop(lua, top + 1);
    lua_rawseti(lua, list, (lua_Integer)lua_rawlen(lua, list) + 1);
}

static void append_entry(saving *self, int list, int table, int key) {
    append(self, list, key);
    append(self, list, watch_get(self->lua, table, key));
    lua_pop(self->lua, 1);
}

/* Only a check refuses anything, since saving must not. */
static bool is_too_large(const saving *self) {
    return !self->paths && self->bytes > MODE_VARIABLES_BYTES_MAX;
}

static void list_made_tables(saving *self) {
    lua_State *lua = self->lua;
    for (int top = lua_gettop(lua); self->listed_count < self->made_count; lua_settop(lua, top)) {
        if (self->met_closure || is_too_large(self)) return;
        lua_rawgeti(lua, self->made, ++self->listed_count);
        int table = top + 1, list = vm_new_table(lua), keys = list + 1;
        for (lua_Integer i = 1, count = order_push_keys(lua, table, false); i <= count; i++, lua_settop(lua, keys)) {
            lua_rawgeti(lua, keys, i);
            append_entry(self, list, table, keys + 1);
        }
        lua_pushlightuserdata(lua, WATCH_METATABLE);
        if (!lua_isnil(lua, watch_push_metatable(lua, table))) append_entry(self, list, table, keys + 1);
        lua_pushvalue(lua, list);
        lua_rawseti(lua, self->tables, self->listed_count);
    }
}

/* Whether a fresh load and a restored `state` would put another table in its place. */
static bool has_moved(saving *self, int value) {
    lua_State *lua = self->lua;
    if (!lua_istable(lua, value)) return false;
    int home = watch_get(lua, self->homes, value);
    bool moved =
        !lua_isnil(lua, home) &&
        (!state_holds(lua, value) || (self->paths && !lua_rawequal(lua, home, watch_get(lua, self->paths, value))));
    lua_settop(lua, home - 1);
    return moved;
}

static bool has_changed(saving *self, int table, int first_values, int key) {
    lua_State *lua = self->lua;
    lua_pushvalue(lua, key);
    lua_rawget(lua, first_values);
    int first = lua_gettop(lua), now = watch_get(lua, table, key);
    bool same = lua_touserdata(lua, first) == WATCH_NIL ? lua_isnil(lua, now) : variables_same(lua, first, now);
    bool changed = !same || has_moved(self, key) || has_moved(self, now);
    lua_pop(lua, 2);
    return changed;
}

static bool is_state_itself(lua_State *lua, const char *name, int key) {
    return strcmp(name, "_G") == 0 && lua_type(lua, key) == LUA_TSTRING && strcmp(lua_tostring(lua, key), "state") == 0;
}

/* A library is a required file that uses none of Orrery's globals. The compiler can tell: where those are locals around
 * the file's text, any use of one makes it an upvalue. */
static bool is_of_library(lua_State *lua, const char *name) {
    if (name[0] != '@') return false;
    int top = lua_gettop(lua), known = vm_push(lua, VM_LIBRARIES);
    const char *file_name = lua_pushlstring(lua, name + 1, strcspn(name + 1, ":"));
    const mode_file *file = mode_code_file(vm_of(lua)->code, file_name);
    bool is = lua_getfield(lua, known, file_name) == LUA_TNIL || lua_toboolean(lua, -1);
    if (file && lua_isnil(lua, -1)) {
        lua_pushliteral(lua, "local state, cache, config, params, on, timer, cmd, world, after, every, cancel, report\n"
                             "return function(...) ");
        lua_pushlstring(lua, (const char *)file->text.data, file->text.size);
        lua_pushliteral(lua, "\nend");
        lua_concat(lua, 3);
        if (luaL_loadbufferx(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1), file_name, "t") == LUA_OK)
            lua_call(lua, 0, 1);
        const char *used;
        for (int i = 1; is && (used = lua_getupvalue(lua, -1, i)); i++, lua_pop(lua, 1)) is = strcmp(used, "_ENV") == 0;
        lua_pushboolean(lua, is);
        lua_setfield(lua, known, file_name);
    }
    lua_settop(lua, top);
    return is;
}

static void say_once(lua_State *lua, const char *path) {
    const vm *machine = vm_of(lua);
    int said = vm_push(lua, VM_SAID);
    if (!machine->listener || lua_getfield(lua, said, path) != LUA_TNIL) return;
    lua_pushboolean(lua, true);
    lua_setfield(lua, said, path);
    const char *line = lua_pushfstring(lua, "%s: %s is not saved, because it holds %s; a restart or a reload resets it",
                                       machine->within, variables_push_label(lua, path), CLOSURE);
    vm_tell(machine, MODE_PRINTED, line);
}

/* Takes back what has been listed since `before`, when `list` had `length` items. */
static void forget_since(saving *self, const saving *before, int list, lua_Integer length) {
    lua_State *lua = self->lua;
    lua_pushnil(lua);
    for (int nil = lua_gettop(lua); self->made_count > before->made_count; self->made_count--, lua_settop(lua, nil)) {
        lua_pushinteger(lua, self->made_count);
        watch_set(lua, self->made, watch_get(lua, self->made, nil + 1), nil);
        watch_set(lua, self->tables, nil + 1, nil);
    }
    for (lua_Integer i = (lua_Integer)lua_rawlen(lua, list); i > length; i--) {
        lua_pushnil(lua);
        lua_rawseti(lua, list, i);
    }
    *self = *before;
}

/* Appends the changed entries of a table from loading whose keys are text, or else the others. */
static void list_entries(saving *self, const char *name, int table, int list, bool of_text) {
    lua_State *lua = self->lua;
    int first = watch_get(lua, self->first_values, table), keys = first + 1, key = first + 2;
    saving before = *self;
    lua_Integer length = (lua_Integer)lua_rawlen(lua, list);
    for (lua_Integer i = 1, count = order_push_keys(lua, first, false); i <= count; i++, lua_settop(lua, keys)) {
        if ((lua_rawgeti(lua, keys, i) == LUA_TSTRING) != of_text) continue;
        if (is_state_itself(lua, name, key) || !has_changed(self, table, first, key)) continue;
        if (of_text) before = *self, length = (lua_Integer)lua_rawlen(lua, list);
        if (lua_rawlen(lua, list) == 0) self->bytes += strlen(name);
        append_entry(self, list, table, key);
        list_made_tables(self);
        if (!self->met_closure && !is_too_large(self)) continue;

        bool refuses = !self->paths && (!self->met_closure || !is_of_library(lua, name));
        const char *path = of_text || refuses ? state_push_path(lua, name, key) : NULL;
        if (refuses)
            vm_fail(lua, "the variable %s cannot be saved, because it holds %s; keep that in cache",
                    variables_push_label(lua, path ? path : name), self->met_closure ? CLOSURE : "too much");
        say_once(lua, path ? path : name);
        forget_since(self, &before, list, length);
        if (!of_text) break;
    }
    lua_settop(lua, first - 1);
}

static saving list_all(lua_State *lua, int paths) {
    luaL_checkstack(lua, 50, NULL);
    saving self = {lua, .paths = paths};
    self.names = vm_push(lua, VM_NAMES);
    self.homes = vm_push(lua, VM_HOMES);
    self.first_values = vm_push(lua, VM_FIRST_VALUES);
    self.changes = vm_new_table(lua);
    self.tables = vm_new_table(lua);
    self.made = vm_new_table(lua);
    int changed = vm_new_table(lua);
    for (lua_pushnil(lua); lua_next(lua, self.first_values); lua_settop(lua, changed + 1))
        watch_set(lua, changed, watch_get(lua, self.names, changed + 1), changed + 1);
    /* From the end, where the first file's are, so that an error names one of those if it can. */
    int names = changed + 1, name = changed + 2;
    for (lua_Integer i = order_push_keys(lua, changed, false); i > 0; i--, lua_settop(lua, names)) {
        lua_rawgeti(lua, names, i);
        int table = watch_get(lua, changed, name), list = vm_new_table(lua);
        list_entries(&self, lua_tostring(lua, name), table, list, true);
        list_entries(&self, lua_tostring(lua, name), table, list, false);
        if (lua_rawlen(lua, list) > 0) watch_set(lua, self.changes, name, list);
    }
    return self;
}

/* Whether the handler wrote outside `state`; with `objects`, whether it wrote a table or a function there. */
static bool wrote_variables(lua_State *lua, bool objects) {
    bool wrote = false;
    int globals = vm_push(lua, VM_ENVIRONMENT), changed = vm_push(lua, VM_CHANGED), table = changed + 1;
    for (lua_Integer i = 1; !wrote && i <= vm_of(lua)->changed_count; i++, lua_settop(lua, changed)) {
        lua_rawgeti(lua, changed, i);
        if (state_holds(lua, table)) continue;
        int journal = watch_push_journal(lua, table), key = journal + 1;
        for (lua_pushnil(lua); !wrote && lua_next(lua, journal); lua_settop(lua, key))
            wrote =
                !objects || lua_type(lua, key) >= LUA_TTABLE || lua_type(lua, watch_get(lua, table, key)) >= LUA_TTABLE;
    }
    lua_settop(lua, globals - 1);
    return wrote;
}

/* Looking costs as much as saving, so it is done only when the handler may have crossed a line. */
void variables_check(lua_State *lua) {
    vm *self = vm_of(lua);
    bool may_be_large = self->variables_bytes_bound > MODE_VARIABLES_BYTES_MAX;
    if ((!may_be_large && !self->holds_closures) || !wrote_variables(lua, !may_be_large)) return;
    int top = lua_gettop(lua);
    self->variables_bytes_bound = list_all(lua, 0).bytes + self->state_bytes;
    lua_settop(lua, top);
}

/* Pushes a list of the numbers of those in `tables`, oldest first, or an empty one if they are in order. */
static int push_order(lua_State *lua, int tables, lua_Integer count) {
    int numbers = vm_new_table(lua), order = numbers + 1;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, tables, i);
        lua_pushinteger(lua, i);
        lua_rawset(lua, numbers);
    }
    order_push_keys(lua, numbers, false);
    bool in_order = true;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, order, i);
        lua_rawget(lua, numbers);
        in_order &= lua_tointeger(lua, -1) == i;
        lua_rawseti(lua, order, i);
    }
    return in_order ? vm_new_table(lua) : order;
}

static bool set_unless_empty(lua_State *lua, int whole, const char *key, int member) {
    lua_pushnil(lua);
    if (!lua_next(lua, member)) return false;
    lua_pushvalue(lua, member);
    lua_setfield(lua, whole, key);
    return true;
}

void variables_save(lua_State *lua, buffer *out) {
    int whole = vm_new_table(lua), paths = vm_new_table(lua), tables = paths + 1;
    lua_Integer count = state_push_tables(lua, paths);
    saving self = list_all(lua, paths);
    int shared = vm_new_table(lua);
    for (lua_pushnil(lua); lua_next(lua, paths); lua_settop(lua, shared + 1))
        watch_set(lua, shared, shared + 2, watch_get(lua, self.names, shared + 1));
    for (lua_Integer i = 1; i <= self.made_count; i++) {
        lua_rawgeti(lua, self.made, i);
        lua_rawseti(lua, tables, ++count);
    }
    bool any = set_unless_empty(lua, whole, "order", push_order(lua, tables, count));
    any |= set_unless_empty(lua, whole, "changes", self.changes);
    any |= set_unless_empty(lua, whole, "shared", shared);
    any |= set_unless_empty(lua, whole, "tables", self.tables);
    orr_error error;
    out->size = 0;
    if (any && !values_pack(lua, whole, &(value_rules){"variables", SIZE_MAX, .read_back = true}, out, &error))
        vm_fail(lua, "%s", error.message);
    lua_settop(lua, whole - 1);
}

/* ---- Restoring. The form is from outside, so nothing in it is trusted to have its type. ---- */

typedef struct restoring {
    lua_State *lua;
    int names;
    int known; /* The tables of `state` by path, and those that handlers made by position. */
} restoring;

static int push_member(lua_State *lua, int whole, const char *key) {
    if (!lua_istable(lua, whole) || lua_getfield(lua, whole, key) != LUA_TTABLE) lua_newtable(lua);
    return lua_gettop(lua);
}

/* Pushes an item of a list as what it stands for, and returns false if there is no such thing. */
static bool push_item(const restoring *self, int list, lua_Integer position) {
    lua_State *lua = self->lua;
    int type = lua_rawgeti(lua, list, position), item = lua_gettop(lua);
    if (type != LUA_TTABLE) return type != LUA_TNIL;
    const char *name = lua_rawgeti(lua, item, 1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    bool found = true;
    if (strcmp(name, "nil") == 0)
        lua_pushnil(lua);
    else if (strcmp(name, "nan") == 0)
        lua_pushnumber(lua, NAN);
    else if (strcmp(name, "metatable") == 0 && position % 2 == 1)
        lua_pushlightuserdata(lua, WATCH_METATABLE);
    else
        found = !lua_isnil(lua, watch_get(lua, self->known, item + 1)) ||
                !lua_isnil(lua, watch_get(lua, self->names, item + 1));
    lua_copy(lua, -1, item);
    lua_settop(lua, item);
    return found;
}

static void set_entries(const restoring *self, int table, const char *name, int list) {
    lua_State *lua = self->lua;
    if (!lua_istable(lua, table) || !lua_istable(lua, list)) return;
    int key = lua_gettop(lua) + 1, value = key + 1;
    for (lua_Integer i = 1; i < (lua_Integer)lua_rawlen(lua, list); i += 2, lua_settop(lua, key - 1)) {
        if (!push_item(self, list, i) || !push_item(self, list, i + 1) || is_state_itself(lua, name, key)) continue;
        if (!lua_islightuserdata(lua, key) || lua_istable(lua, value) || lua_isnil(lua, value))
            watch_set(lua, table, key, value);
    }
}

/* `copy` is from `state`, so this ends. */
static bool has_same_contents(lua_State *lua, int table, int copy) {
    if (!lua_istable(lua, table) || !lua_istable(lua, copy)) return variables_same(lua, table, copy);
    luaL_checkstack(lua, 8, NULL);
    int top = lua_gettop(lua);
    bool same = lua_isnil(lua, watch_push_metatable(lua, table)) &&
                order_push_keys(lua, table, false) == order_push_keys(lua, copy, false);
    int entries = watch_push_entries(lua, copy), key = entries + 1;
    for (lua_pushnil(lua); same && lua_next(lua, entries); lua_settop(lua, key))
        same = has_same_contents(lua, watch_get(lua, table, key), key + 1);
    lua_settop(lua, top);
    return same;
}

/* Puts tables from loading back in `state` in place of their copies. One that an edit has changed stays apart, so that
 * the edit takes effect and `state` is still what it was. */
static void share(const restoring *self, int table, int paths, int shared, int depth) {
    lua_State *lua = self->lua;
    luaL_checkstack(lua, 10, NULL);
    int entries = watch_push_entries(lua, table), key = entries + 1, copy = entries + 2;
    for (lua_pushnil(lua); lua_next(lua, entries); lua_settop(lua, key)) {
        if (!lua_istable(lua, copy) || depth > MODE_DEPTH_MAX || (depth == 0 && !is_state_itself(lua, "_G", key)))
            continue;
        int own = watch_get(lua, self->names, watch_get(lua, shared, watch_get(lua, paths, copy)));
        bool takes_place = has_same_contents(lua, own, copy);
        if (takes_place) watch_set(lua, table, key, own);
        share(self, takes_place ? own : copy, paths, shared, depth + 1);
    }
    lua_pop(lua, 1);
}

static void renew(lua_State *lua, int tables, lua_Integer number) {
    if (lua_rawgeti(lua, tables, number) == LUA_TTABLE) vm_object_at(lua, -1)->serial = ++vm_of(lua)->serial;
    lua_pop(lua, 1);
}

void variables_restore(lua_State *lua, const buffer *packed) {
    luaL_checkstack(lua, 40, NULL);
    values_push_packed(lua, packed);
    int whole = lua_gettop(lua), changes = push_member(lua, whole, "changes"), made = push_member(lua, whole, "tables");
    int order = push_member(lua, whole, "order"), paths = vm_new_table(lua), tables = paths + 1;
    lua_Integer count = state_push_tables(lua, paths), made_count = (lua_Integer)lua_rawlen(lua, made);
    restoring self = {lua, vm_push(lua, VM_NAMES)};
    int top = self.known = vm_new_table(lua);
    for (lua_pushnil(lua); lua_next(lua, paths); lua_pop(lua, 1)) watch_set(lua, self.known, top + 2, top + 1);
    for (lua_Integer i = 1; i <= made_count; i++) {
        lua_pushvalue(lua, vm_new_table(lua));
        lua_rawseti(lua, self.known, i);
        lua_rawseti(lua, tables, ++count);
    }
    for (lua_Integer i = 1; i <= made_count; i++, lua_settop(lua, top)) {
        lua_rawgeti(lua, self.known, i);
        lua_rawgeti(lua, made, i);
        set_entries(&self, top + 1, "", top + 2);
    }
    for (lua_pushnil(lua); lua_next(lua, changes); lua_settop(lua, top + 1)) {
        int table = watch_get(lua, self.names, top + 1);
        if (lua_istable(lua, table))
            set_entries(&self, table, lua_tostring(lua, watch_get(lua, self.names, table)), top + 2);
    }
    int shared = push_member(lua, whole, "shared");
    share(&self, vm_push(lua, VM_ENVIRONMENT), paths, shared, 0);
    for (lua_Integer i = 1; i <= count; i++) renew(lua, tables, i);
    for (lua_Integer i = 1; lua_rawgeti(lua, order, i) == LUA_TNUMBER; i++, lua_pop(lua, 1))
        renew(lua, tables, lua_tointeger(lua, -1));
    lua_settop(lua, whole - 1);
    variables_assign(lua);
}

#include "server/game/mode/variables.h"

#include "server/game/mode/order.h"
#include "server/game/mode/state.h"
#include "server/game/mode/watch.h"

/* The items for one local in VM_UPVALUES. */
enum { FUNCTION = 1, UPVALUE, KNOWN_VALUE, HOLDER, KEY, UPVALUE_ITEMS = KEY };

bool variables_same(lua_State *lua, int a, int b) {
    return lua_rawequal(lua, a, b) && lua_isinteger(lua, a) == lua_isinteger(lua, b);
}

const char *variables_push_label(lua_State *lua, const char *name) {
    name = luaL_gsub(lua, name, ".-metatable", "");
    size_t file = name[0] == '@' ? strcspn(name, ":") : 0;
    const char *path = name + file + strcspn(name + file, ".[#");
    path += *path == '.';
    size_t size = strcspn(path, "#");
    path = size ? lua_pushlstring(lua, path, size) : "table";
    return file ? lua_pushfstring(lua, "%s of %s", path, lua_pushlstring(lua, name + 1, file - 1)) : path;
}

/* Pushes the first values of a table's changed entries. */
static int push_first_values(lua_State *lua, int table) {
    int all = vm_push(lua, VM_FIRST_VALUES);
    if (lua_isnil(lua, watch_get(lua, all, table))) watch_set(lua, all, table, vm_new_table(lua));
    lua_copy(lua, -1, all);
    lua_settop(lua, all);
    return all;
}

/* ---- Naming. The walk is in a set order, with functions first, so a table is named after its own variable. ---- */

typedef struct queue {
    int list;
    lua_Integer taken, count;
} queue;

typedef struct naming {
    lua_State *lua;
    int names, seen; /* Which locals have been met, and how many of each name. */
    queue functions, tables;
} naming;

static void put(lua_State *lua, queue *self, int value) {
    lua_pushvalue(lua, value);
    lua_rawseti(lua, self->list, ++self->count);
}

/* A later name for the same thing finds it too. Returns whether this is its first. */
static bool add_name(naming *self, int value, const char *name) {
    lua_State *lua = self->lua;
    lua_pushstring(lua, name);
    int text = lua_gettop(lua);
    watch_set(lua, self->names, text, value);
    bool is_new = lua_isnil(lua, watch_get(lua, self->names, value));
    if (is_new) watch_set(lua, self->names, value, text);
    if (vm_object_at(lua, value)) vm_object_at(lua, value)->from_loading = true;
    lua_settop(lua, text - 1);
    return is_new;
}

static bool is_coroutine(lua_State *lua, int value) {
    bool wraps = lua_iscfunction(lua, value) && lua_getupvalue(lua, value, 1);
    bool is = lua_isthread(lua, wraps ? -1 : value);
    lua_pop(lua, wraps);
    return is;
}

/* Counts the value on top of the stack, which it pops. */
static lua_Integer count_sighting(naming *self) {
    lua_State *lua = self->lua;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, self->seen);
    lua_Integer count = lua_tointeger(lua, -1) + 1;
    lua_pop(lua, 1);
    lua_pushinteger(lua, count);
    lua_rawset(lua, self->seen);
    return count;
}

/* With no `name` it is numbered within its variable, so that an edit elsewhere cannot make it pass for another. */
static void visit(naming *self, int value, const char *name, const char *within) {
    lua_State *lua = self->lua;
    if (lua_type(lua, value) < LUA_TTABLE || state_holds(lua, value)) return;
    if (!name) {
        size_t root = strcspn(within, within[0] == '@' ? ":" : ".");
        root += strcspn(within + root, ".#");
        root += within[root] == '.' ? 1 + strcspn(within + root + 1, ".[#") : 0;
        const char *variable = lua_pushfstring(lua, "%s#", lua_pushlstring(lua, within, root));
        lua_pushvalue(lua, -1);
        name = lua_pushfstring(lua, "%s%I", variable, count_sighting(self));
    }
    if (is_coroutine(lua, value))
        vm_fail(lua, "%s is a coroutine, which cannot be saved; keep it in cache", variables_push_label(lua, name));
    if (!add_name(self, value, name)) return;
    if (lua_istable(lua, value) && !vm_object_at(lua, value)->is_cache) put(lua, &self->tables, value);
    if (lua_isfunction(lua, value) && !lua_iscfunction(lua, value)) put(lua, &self->functions, value);
}

/* An entry that refers into `state` counts as changed from the start, since the table may move. */
static void visit_entry(naming *self, int table, const char *name, int key) {
    lua_State *lua = self->lua;
    int value = watch_get(lua, table, key);
    if (state_holds(lua, key) || state_holds(lua, value)) watch_set(lua, push_first_values(lua, table), key, value);
    visit(self, key, NULL, name);
    if (lua_type(lua, value) >= LUA_TTABLE) visit(self, value, state_push_path(lua, name, key), name);
    lua_settop(lua, value - 1);
}

static void visit_table(naming *self, int table) {
    lua_State *lua = self->lua;
    watch(lua, table);
    const char *name = lua_tostring(lua, watch_get(lua, self->names, table));
    lua_Integer count = order_push_keys(lua, table, false);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        visit_entry(self, table, name, keys + 1);
    }
    lua_pushliteral(lua, "-metatable");
    int metatable = watch_push_metatable(lua, table);
    if (lua_istable(lua, metatable)) visit(self, metatable, state_push_path(lua, name, keys + 1), name);
}

/* Pushes the name of the table that holds a file's locals, and then that table. */
static int push_holder(naming *self, const char *file) {
    lua_State *lua = self->lua;
    bool is_first = strcmp(file, mode_code_name(vm_of(lua)->code)) == 0;
    const char *name = is_first ? lua_pushliteral(lua, "local") : lua_pushfstring(lua, "@%s:local", file);
    if (lua_getfield(lua, self->names, name) == LUA_TNIL) {
        lua_pop(lua, 1);
        watch(lua, vm_new_table(lua));
        add_name(self, lua_gettop(lua), name);
    }
    return lua_gettop(lua);
}

static void visit_function(naming *self, int function) {
    lua_State *lua = self->lua;
    lua_Debug about;
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">S", &about);
    const mode_file *file = mode_code_file(vm_of(lua)->code, about.source + 1);
    int list = vm_push(lua, VM_UPVALUES), holder = push_holder(self, file ? file->name : "load"), value = holder + 1;
    const char *holder_name = lua_tostring(lua, holder - 1), *name;
    for (int i = 1; (name = lua_getupvalue(lua, function, i)); i++, lua_settop(lua, holder)) {
        lua_pushlightuserdata(lua, lua_upvalueid(lua, function, i));
        if (count_sighting(self) > 1) continue;
        lua_pushfstring(lua, "%s.%s", holder_name, name);
        lua_Integer namesakes = count_sighting(self);
        lua_pushfstring(lua, namesakes > 1 ? "%s-%I" : "%s", name, namesakes);
        lua_pushinteger(lua, i);
        const int items[] = {
            [FUNCTION] = function, [UPVALUE] = value + 2, [KNOWN_VALUE] = value, [HOLDER] = holder, [KEY] = value + 1};
        lua_Integer first = vm_of(lua)->upvalue_count++ * UPVALUE_ITEMS;
        for (int item = 1; item <= UPVALUE_ITEMS; item++) {
            lua_pushvalue(lua, items[item]);
            lua_rawseti(lua, list, first + item);
        }
        watch_set(lua, holder, value + 1, value);
        visit_entry(self, holder, holder_name, value + 1);
    }
}

static void visit_queued(naming *self) {
    lua_State *lua = self->lua;
    for (int top = lua_gettop(lua);; lua_settop(lua, top)) {
        queue *next = self->functions.taken < self->functions.count ? &self->functions : &self->tables;
        if (next->taken == next->count) return;
        lua_rawgeti(lua, next->list, ++next->taken);
        (next == &self->tables ? visit_table : visit_function)(self, top + 1);
    }
}

/* A restore makes the tables of `state` anew, so from the start they count as newer than the rest. */
static void find_homes(lua_State *lua) {
    int homes = vm_push(lua, VM_HOMES);
    state_push_tables(lua, homes);
    lua_Integer count = order_push_keys(lua, homes, false);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        vm_object_at(lua, -1)->serial = ++vm_of(lua)->serial;
    }
    lua_settop(lua, homes - 1);
}

static void open_cache(lua_State *lua) {
    if (lua_getglobal(lua, "cache") == LUA_TTABLE && !state_holds(lua, -1)) {
        vm_object_at(lua, -1)->is_cache = true;
        vm_of(lua)->cache_from_loading = order_push_keys(lua, lua_gettop(lua), false) > 0;
        lua_pop(lua, 1);
        vm_replace(lua, VM_CACHE);
    }
}

/* Required files come first, so that a library's tables are its own and not those of whoever refers to it. */
void variables_open(lua_State *lua) {
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 40, NULL);
    open_cache(lua);
    find_homes(lua);
    naming self = {lua, vm_push(lua, VM_NAMES)};
    self.seen = vm_new_table(lua);
    self.functions.list = vm_new_table(lua);
    self.tables.list = vm_new_table(lua);
    int globals = vm_push(lua, VM_ENVIRONMENT), modules = vm_push(lua, VM_MODULES), files = modules + 1;
    add_name(&self, globals, "_G");
    for (lua_Integer i = 1, count = order_push_keys(lua, modules, false); i <= count; i++, lua_settop(lua, files)) {
        lua_rawgeti(lua, files, i);
        int result = watch_get(lua, modules, files + 1);
        visit(&self, result, lua_pushfstring(lua, "@%s:return", lua_tostring(lua, files + 1)), "");
    }
    visit_queued(&self);
    put(lua, &self.tables, globals);
    visit_queued(&self);
    lua_settop(lua, top);
    vm_of(lua)->holds_closures = false;
    vm_of(lua)->variables_bytes_bound = 0;
}

/* ---- Around a handler ---- */

static void note_first_values(lua_State *lua) {
    int changed = vm_push(lua, VM_CHANGED), table = changed + 1;
    for (lua_Integer i = 1; i <= vm_of(lua)->changed_count; i++, lua_settop(lua, changed)) {
        lua_rawgeti(lua, changed, i);
        if (!vm_object_at(lua, table)->from_loading) continue;
        int first = push_first_values(lua, table), journal = watch_push_journal(lua, table), key = journal + 1;
        for (lua_pushnil(lua); lua_next(lua, journal); lua_settop(lua, key)) {
            lua_pushvalue(lua, key);
            if (lua_rawget(lua, first) != LUA_TNIL) continue;
            lua_pushvalue(lua, key);
            lua_pushvalue(lua, key + 1);
            lua_rawset(lua, first);
        }
    }
    lua_pop(lua, 1);
}

/* Lua tells nobody when a local is assigned, so each is compared. */
void variables_collect(lua_State *lua) {
    int list = vm_push(lua, VM_UPVALUES), value = list + 3;
    for (lua_Integer at = 0; at < vm_of(lua)->upvalue_count * UPVALUE_ITEMS;
         at += UPVALUE_ITEMS, lua_settop(lua, list)) {
        lua_rawgeti(lua, list, at + FUNCTION);
        lua_rawgeti(lua, list, at + UPVALUE);
        lua_getupvalue(lua, list + 1, (int)lua_tointeger(lua, list + 2));
        bool is_number = lua_rawgeti(lua, list, at + KNOWN_VALUE) == LUA_TNUMBER;
        if ((is_number ? variables_same(lua, value, value + 1) : lua_rawequal(lua, value, value + 1))) continue;
        lua_rawgeti(lua, list, at + HOLDER);
        lua_rawgeti(lua, list, at + KEY);
        watch_set(lua, value + 2, value + 3, value);
        lua_pushvalue(lua, value);
        lua_rawseti(lua, list, at + KNOWN_VALUE);
    }
    lua_pop(lua, 1);
    note_first_values(lua);
}

void variables_assign(lua_State *lua) {
    int list = vm_push(lua, VM_UPVALUES);
    for (lua_Integer at = 0; at < vm_of(lua)->upvalue_count * UPVALUE_ITEMS;
         at += UPVALUE_ITEMS, lua_settop(lua, list)) {
        for (int item = 1; item <= UPVALUE_ITEMS; item++) lua_rawgeti(lua, list, at + item);
        lua_pushvalue(lua, watch_get(lua, list + HOLDER, list + KEY));
        lua_rawseti(lua, list, at + KNOWN_VALUE);
        lua_setupvalue(lua, list + FUNCTION, (int)lua_tointeger(lua, list + UPVALUE));
    }
    lua_pop(lua, 1);
}

void variables_empty_cache(lua_State *lua) {
    vm_clear_entries(lua, watch_push_entries(lua, vm_push(lua, VM_CACHE)));
    lua_pop(lua, 2);
}

void variables_swap_caches(lua_State *lua) {
    int cache = vm_push(lua, VM_CACHE), other = vm_push(lua, VM_OTHER_CACHE);
    vm_copy_entries(lua, cache, vm_new_table(lua));
    vm_replace(lua, VM_OTHER_CACHE);
    variables_empty_cache(lua);
    vm_copy_entries(lua, other, cache);
    lua_pop(lua, 2);
}

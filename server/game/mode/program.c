/* The mode's _ENV is a locked table in front of the real globals, so that every assignment to a global is seen. */
#include "server/game/mode/program.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/nearest.h"
#include "proto/json/reader.h"
#include "server/game/mode/api.h"
#include "server/game/mode/library.h"
#include "server/game/mode/order.h"
#include "server/game/mode/state.h"
#include "server/game/mode/values.h"
#include "server/game/mode/variables.h"
#include "server/game/mode/watch.h"

/* Pushes a plain table with the same entries. */
static int push_copy(lua_State *lua, int table) {
    int copy = vm_new_table(lua);
    vm_copy_entries(lua, watch_push_entries(lua, table), copy);
    lua_pop(lua, 1);
    return copy;
}

/* ---- Globals ---- */

static bool is_event(const char *name, nearest *search) {
    static const char *const own[] = {"tick", "refused", "reload"};
    for (size_t i = 0; i < COUNT_OF(own) || orr_event_schema((orr_event_type)(i - COUNT_OF(own))); i++) {
        const char *event = i < COUNT_OF(own) ? own[i] : orr_event_schema((orr_event_type)(i - COUNT_OF(own)))->name;
        if (strcmp(name, event) == 0) return true;
        nearest_offer(search, event);
    }
    return false;
}

/* Of the key and the value on top of the stack. Returns the name. */
static const char *check_handler(lua_State *lua, const char *table) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
    if (!*name || strlen(name) >= MODE_NAME_SIZE)
        vm_fail(lua, "a key of %s must be a name of up to %d bytes", table, MODE_NAME_SIZE - 1);
    if (!lua_isfunction(lua, -1)) vm_fail(lua, "%s.%s must be a function", table, name);
    return name;
}

/* A mode can find a __newindex with getmetatable, and call it with anything. */
static void check_assignment(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 3);
}

/* Checks it now, while the line is known. */
static int assign_handler(lua_State *lua) {
    check_assignment(lua);
    const char *table = lua_tostring(lua, lua_upvalueindex(1));
    if (lua_isnil(lua, 3)) return 0;
    nearest search = {.wanted = check_handler(lua, table)};
    if (strcmp(table, "on") == 0 && !is_event(search.wanted, &search))
        vm_fail(lua, "unknown event '%s'%s", search.wanted, search.hint);
    watch_set(lua, 1, 2, 3);
    return 0;
}

static int assign_to_bot(lua_State *lua) {
    check_assignment(lua);
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?";
    if (!vm_of(lua)->assigns_bot && !lua_isnil(lua, 3)) {
        if (strcmp(name, "think") != 0) vm_fail(lua, "unknown function bot.%.80s; the only one is bot.think", name);
        check_handler(lua, "bot");
    }
    watch_set(lua, 1, 2, 3);
    return 0;
}

/* The table is on top of the stack. */
static void watch_handlers(lua_State *lua, const char *name) {
    if (strcmp(name, "on") != 0 && strcmp(name, "timer") != 0) return;
    int table = lua_gettop(lua);
    push_copy(lua, table);
    for (lua_pushnil(lua); lua_next(lua, table + 1); lua_pop(lua, 1)) check_handler(lua, name);
    lua_pushstring(lua, name);
    watch_set_metamethods(lua, table, (const luaL_Reg[]){{"__newindex", assign_handler}, {0}});
    lua_pop(lua, 1);
}

/* The cache stays the same table, since it is known by that. */
static void refill_cache(lua_State *lua, int from) {
    int copy = push_copy(lua, from), cache = vm_push(lua, VM_CACHE);
    variables_empty_cache(lua);
    for (lua_pushnil(lua); lua_next(lua, copy); lua_pop(lua, 1)) watch_set(lua, cache, cache + 1, cache + 2);
}

static int assign_global(lua_State *lua) {
    static const char *const tables[] = {"state", "config", "params", "on", "timer", NULL};
    vm *self = vm_of(lua);
    const char *name = luaL_checkstring(lua, 2);
    if (self->loaded && strcmp(name, "cache") == 0 && lua_istable(lua, 3)) {
        refill_cache(lua, 3);
        return 0;
    }
    if (self->loaded && strcmp(name, "state") != 0)
        vm_fail(lua, "the global '%.80s' cannot be assigned after loading; make it local, or keep it in state", name);
    if (json_key_listed(name, tables) && !lua_istable(lua, 3)) vm_fail(lua, "%s must be a table", name);
    char at[MODE_PLACE_SIZE];
    if (strcmp(name, "config") == 0) self->config_line = vm_place(lua, at);
    if (strcmp(name, "params") == 0) self->params_line = vm_place(lua, at);
    self->assigns_bot |= strcmp(name, "bot") == 0;
    watch_handlers(lua, name);
    if (strcmp(name, "state") == 0)
        watch_set(lua, 1, 2, 3);
    else
        lua_setglobal(lua, name);
    return 0;
}

static void open_environment(lua_State *lua) {
    static const char *const tables[] = {"state", "config", "params", "on", "timer", "cache"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        lua_newtable(lua);
        watch_handlers(lua, tables[i]);
        lua_setglobal(lua, tables[i]);
    }
    lua_newtable(lua);
    lua_pushliteral(lua, "bot");
    watch_set_metamethods(lua, lua_gettop(lua) - 1, (const luaL_Reg[]){{"__newindex", assign_to_bot}, {0}});
    lua_setglobal(lua, "bot");
    int environment = vm_push(lua, VM_ENVIRONMENT);
    lua_pushglobaltable(lua);
    watch_as(lua, environment);
    lua_pushcfunction(lua, assign_global);
    watch_lock(lua, environment);
    lua_setglobal(lua, "_G");
    lua_getglobal(lua, "state");
    watch(lua, lua_gettop(lua));
}

/* ---- Files ---- */

/* Pushes what the file returns. Its `...` is the `module` that was required and its own name, as in plain Lua. */
static void run_file(lua_State *lua, const mode_file *file, const char *module) {
    char chunk[MODE_FILE_NAME_SIZE + 1];
    snprintf(chunk, sizeof chunk, "@%s", file->name);
    if (file->text.size > 0 && file->text.data[0] == LUA_SIGNATURE[0])
        vm_fail(lua, "%s is compiled; a mode needs its source", file->name);
    if (luaL_loadbufferx(lua, (const char *)file->text.data, file->text.size, chunk, "t") != LUA_OK) lua_error(lua);
    vm_push(lua, VM_ENVIRONMENT);
    lua_setupvalue(lua, -2, 1);
    if (module) lua_pushstring(lua, module);
    if (module) lua_pushstring(lua, file->name);
    lua_call(lua, module ? 2 : 0, 1);
}

static const mode_file *find_module(lua_State *lua, const char *module) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    vm *self = vm_of(lua);
    const char *path = luaL_gsub(lua, module, ".", "/");
    if (!*path || module[strspn(module, allowed)] || path[0] == '/' || strstr(path, "//"))
        vm_fail(lua, "cannot require '%.80s'; name a file in the mode's folder, such as \"waves\" for waves.lua",
                module);
    const char *name = lua_pushfstring(lua, "%s.lua", path), *package = lua_pushfstring(lua, "%s/init.lua", path);
    const mode_file *file = mode_code_file(self->code, name);
    if (!file) file = mode_code_file(self->code, package);
    orr_error error;
    error_set(&error, "it is not among the mode's files");
    if (!file && self->reads_files) {
        bool is_package = !mode_code_can_read(self->code, name) && mode_code_can_read(self->code, package);
        file = mode_code_read(self->code, is_package ? package : name, &error);
    }
    if (!file) vm_fail(lua, "cannot require '%.80s': %s", module, error.message);
    return file;
}

static int require(lua_State *lua) {
    const char *module = luaL_checkstring(lua, 1);
    lua_settop(lua, 1);
    vm_push(lua, VM_MODULES);
    const char *path = luaL_gsub(lua, module, ".", "/");
    for (int is_package = 0; is_package <= 1; is_package++) {
        const char *name = lua_pushfstring(lua, "%s%s.lua", path, is_package ? "/init" : "");
        int known = lua_getfield(lua, 2, name);
        if (known == LUA_TLIGHTUSERDATA) vm_fail(lua, "%s requires itself", name);
        if (known != LUA_TNIL) return 1;
    }
    if (vm_of(lua)->loaded)
        vm_fail(lua, "require reads a file only while the mode loads; move it to the top of the file");
    const mode_file *file = find_module(lua, module);
    lua_pushlightuserdata(lua, NULL);
    lua_setfield(lua, 2, file->name);
    run_file(lua, file, module);
    if (lua_isnil(lua, -1)) lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, 2, file->name);
    return 1;
}

/* ---- Handlers ---- */

/* Takes the function from the top of the stack, and leaves its key. */
static void add_handler(lua_State *lua, const char *table) {
    vm *self = vm_of(lua);
    vm_handler handler = {0};
    const char *name = check_handler(lua, table);
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    if (function.linedefined > 0)
        snprintf(handler.at, sizeof handler.at, "%s:%d", function.source + 1, function.linedefined);
    else
        snprintf(handler.at, sizeof handler.at, "%s", mode_code_name(self->code));
    nearest search = {.wanted = name};
    if (strcmp(table, "on") == 0 && !is_event(name, &search)) {
        lua_pushfstring(lua, "%s: unknown event '%s'%s", handler.at, name, search.hint);
        lua_error(lua);
    }
    snprintf(handler.name, sizeof handler.name, "%s.%s", table, name);
    handler.reference = luaL_ref(lua, LUA_REGISTRYINDEX);
    self->handlers = mem_grow(self->handlers, &self->handler_capacity, self->handler_count + 1, sizeof handler);
    self->handlers[self->handler_count++] = handler;
}

vm_handler *program_handler(const vm *self, const char *name) {
    for (size_t i = 0; i < self->handler_count; i++)
        if (strcmp(self->handlers[i].name, name) == 0) return &self->handlers[i];
    return NULL;
}

/* ---- Tables that are fixed once loaded ---- */

static int refuse_change(lua_State *lua) {
    vm_fail(lua, "%s cannot change after loading; keep what changes in state", lua_tostring(lua, lua_upvalueindex(1)));
}

static void freeze(lua_State *lua, const char *name) {
    if (lua_getglobal(lua, name) == LUA_TTABLE) {
        lua_pushstring(lua, name);
        lua_pushcclosure(lua, refuse_change, 1);
        watch_lock(lua, lua_gettop(lua) - 1);
    }
    lua_pop(lua, 1);
}

static void take_handlers(lua_State *lua, const char *name) {
    lua_getglobal(lua, name);
    int table = lua_gettop(lua), entries = watch_push_entries(lua, table);
    for (lua_pushnil(lua); lua_next(lua, entries);) add_handler(lua, name);
    lua_pushlightuserdata(lua, WATCH_METATABLE);
    lua_pushnil(lua);
    watch_set(lua, table, entries + 1, entries + 2);
    lua_settop(lua, table - 1);
}

/* A mode may have a global `bot` of its own, which is none of our business unless it has a `think`. */
static void take_think(lua_State *lua) {
    int top = lua_gettop(lua);
    lua_getglobal(lua, "bot");
    lua_pushliteral(lua, "think");
    if (lua_istable(lua, top + 1) && lua_isfunction(lua, watch_get(lua, top + 1, top + 2))) add_handler(lua, "bot");
    lua_settop(lua, top);
}

/* A param has the type of its default, so that a whole number counts and prints as one. */
static void push_param(lua_State *lua, const char *name, int initial) {
    char key[ORR_KEY_SIZE];
    snprintf(key, sizeof key, "params.%s", name);
    orr_value value = orr_config_get(orr_world_config(vm_of(lua)->world), key);
    vm_charge(lua, 20);
    if (value.type == ORR_NONE)
        lua_pushvalue(lua, initial);
    else
        values_push(lua, value);
    int whole;
    lua_Integer integer = lua_tointegerx(lua, -1, &whole);
    if (!lua_isinteger(lua, initial) || lua_type(lua, -1) != LUA_TNUMBER || !whole) return;
    lua_pop(lua, 1);
    lua_pushinteger(lua, integer);
}

static int read_param(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 2);
    int defaults = vm_push(lua, VM_DEFAULTS);
    if (lua_getfield(lua, defaults, name) == LUA_TNIL) {
        nearest search = order_nearest_key(lua, defaults, name);
        vm_fail(lua, "params has no '%.80s'%s", name, search.hint);
    }
    push_param(lua, name, defaults + 1);
    return 1;
}

static int list_params(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_newtable(lua);
    vm_push(lua, VM_DEFAULTS);
    int defaults = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, defaults); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) continue;
        push_param(lua, lua_tostring(lua, -2), defaults + 2);
        lua_setfield(lua, defaults - 1, lua_tostring(lua, -3));
    }
    lua_pop(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
}

/* Its entries make way for a metatable, which reads them from the world. */
static void take_params(lua_State *lua) {
    lua_getglobal(lua, "params");
    int table = lua_gettop(lua), defaults = push_copy(lua, table);
    for (lua_pushnil(lua); lua_next(lua, defaults); lua_pop(lua, 2)) {
        lua_pushnil(lua);
        watch_set(lua, table, defaults + 1, defaults + 3);
    }
    vm_replace(lua, VM_DEFAULTS);
    lua_getglobal(lua, "pairs");
    watch_set_metamethods(lua, table, (const luaL_Reg[]){{"__index", read_param}, {"__pairs", list_params}, {0}});
    lua_pop(lua, 1);
}

/* ---- The whole ---- */

static void load(lua_State *lua, void *context) {
    vm *self = context;
    library_open(lua);
    api_open(lua);
    api_open_world(lua);
    lua_register(lua, "require", require);
    open_environment(lua);
    run_file(lua, &self->code->files[0], NULL);
    vm_lift_limits(lua);
    take_handlers(lua, "on");
    take_handlers(lua, "timer");
    take_think(lua);
    self->saves = mode_code_saves(self->code);
    take_params(lua);
    static const char *const fixed[] = {"on",   "timer",  "params", "cmd",  "world",
                                        "math", "string", "table",  "utf8", "coroutine"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++) freeze(lua, fixed[i]);
    state_check_all(lua);
    variables_open(lua);
    watch_keep(lua);
    order_forget_cursors(lua);
}

bool program_load(vm *self, orr_error *error) {
    self->instructions_left = MODE_LOAD_INSTRUCTIONS_MAX;
    return self->loaded = vm_call(self, load, self, mode_code_name(self->code), error);
}

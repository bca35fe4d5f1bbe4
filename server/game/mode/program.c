/* The mode's _ENV is an empty table in front of the real globals, so that every assignment to a global is seen. */
#include "server/game/mode/program.h"

#include <stdlib.h>

#include "base/error.h"
#include "proto/json/nearest.h"
#include "server/game/mode/api.h"
#include "server/game/mode/library.h"
#include "server/game/mode/values.h"

static const char ENVIRONMENT[] = "environment", MODULES[] = "modules"; /* Keys in the registry. */

static void set_metamethod(lua_State *lua, int table, const char *name) {
    if (!lua_getmetatable(lua, table)) {
        lua_newtable(lua);
        lua_pushboolean(lua, false);
        lua_setfield(lua, -2, "__metatable");
        lua_pushvalue(lua, -1);
        lua_setmetatable(lua, table);
    }
    lua_insert(lua, -2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

static void empty_table(lua_State *lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pop(lua, 1);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

static void copy_entries(lua_State *lua, int from, int to) {
    for (lua_pushnil(lua); lua_next(lua, from);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, to);
    }
}

/* ---- Globals ---- */

static bool is_event(const char *name, nearest *search) {
    static const char *const own[] = {"tick", "refused"};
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

/* Checks it now, while the line is known. */
static int assign_handler(lua_State *lua) {
    const char *table = lua_tostring(lua, lua_upvalueindex(1));
    if (lua_isnil(lua, 3)) return 0;
    nearest search = {.wanted = check_handler(lua, table)};
    if (strcmp(table, "on") == 0 && !is_event(search.wanted, &search))
        vm_fail(lua, "unknown event '%s'%s", search.wanted, search.hint);
    lua_rawset(lua, 1);
    return 0;
}

/* The table is on top of the stack. */
static void watch_handlers(lua_State *lua, const char *name) {
    if (strcmp(name, "on") != 0 && strcmp(name, "timer") != 0) return;
    int table = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) check_handler(lua, name);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, assign_handler, 1);
    set_metamethod(lua, table, "__newindex");
}

static int assign_global(lua_State *lua) {
    static const char *const tables[] = {"state", "config", "params", "on", "timer", NULL};
    vm *self = vm_of(lua);
    const char *name = luaL_checkstring(lua, 2);
    if (self->loaded && strcmp(name, "state") != 0)
        vm_fail(lua, "the global '%.80s' cannot be assigned after loading; make it local, or keep it in state", name);
    for (size_t i = 0; tables[i]; i++)
        if (strcmp(name, tables[i]) == 0 && !lua_istable(lua, 3)) vm_fail(lua, "%s must be a table", name);
    char at[MODE_PLACE_SIZE];
    if (strcmp(name, "config") == 0) self->config_line = vm_place(lua, at);
    if (strcmp(name, "params") == 0) self->params_line = vm_place(lua, at);
    watch_handlers(lua, name);
    lua_setglobal(lua, name);
    return 0;
}

static void open_environment(lua_State *lua) {
    static const char *const tables[] = {"state", "config", "params", "on", "timer"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        lua_newtable(lua);
        watch_handlers(lua, tables[i]);
        lua_setglobal(lua, tables[i]);
    }
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, MODULES);
    lua_newtable(lua);
    int environment = lua_gettop(lua);
    lua_pushglobaltable(lua);
    set_metamethod(lua, environment, "__index");
    lua_pushcfunction(lua, assign_global);
    set_metamethod(lua, environment, "__newindex");
    lua_pushvalue(lua, environment);
    lua_setglobal(lua, "_G");
    lua_setfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT);
}

/* ---- Files ---- */

/* Pushes what the file returns. */
static void run_file(lua_State *lua, const mode_file *file) {
    char chunk[MODE_FILE_NAME_SIZE + 1];
    snprintf(chunk, sizeof chunk, "@%s", file->name);
    if (file->text.size > 0 && file->text.data[0] == LUA_SIGNATURE[0])
        vm_fail(lua, "%s is compiled; a mode needs its source", file->name);
    if (luaL_loadbufferx(lua, (const char *)file->text.data, file->text.size, chunk, "t") != LUA_OK) lua_error(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
}

static const mode_file *find_module(lua_State *lua, const char *module) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    vm *self = vm_of(lua);
    const char *path = luaL_gsub(lua, module, ".", "/");
    if (!*path || module[strspn(module, allowed)] || path[0] == '/' || strstr(path, "//"))
        vm_fail(lua, "cannot require '%.80s'; name a file in the mode's folder, such as \"waves\" for waves.lua",
                module);
    const char *name = lua_pushfstring(lua, "%s.lua", path);
    const mode_file *file = mode_code_file(self->code, name);
    orr_error error;
    error_set(&error, "it is not among the mode's files");
    if (!file && self->reads_files) file = mode_code_read(self->code, name, &error);
    if (!file) vm_fail(lua, "cannot require '%.80s': %s", module, error.message);
    return file;
}

static int require(lua_State *lua) {
    const char *module = luaL_checkstring(lua, 1);
    if (vm_of(lua)->loaded) vm_fail(lua, "require works only while the mode loads; move it to the top of the file");
    lua_settop(lua, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, MODULES);
    const mode_file *file = find_module(lua, module);
    int known = lua_getfield(lua, 2, file->name);
    if (known == LUA_TLIGHTUSERDATA) vm_fail(lua, "%s requires itself", file->name);
    if (known != LUA_TNIL) return 1;
    lua_pushlightuserdata(lua, NULL);
    lua_setfield(lua, 2, file->name);
    run_file(lua, file);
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

/* Moves the entries of a global table to a new one, which it leaves on the stack above the old. */
static int freeze(lua_State *lua, const char *name) {
    lua_getglobal(lua, name);
    int table = lua_gettop(lua);
    lua_newtable(lua);
    copy_entries(lua, table, table + 1);
    empty_table(lua, table);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, refuse_change, 1);
    set_metamethod(lua, table, "__newindex");
    return table;
}

static void take_handlers(lua_State *lua, const char *name) {
    int table = freeze(lua, name);
    for (lua_pushnil(lua); lua_next(lua, table + 1);) add_handler(lua, name);
    set_metamethod(lua, table, "__index");
}

static int list_frozen(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_call(lua, 1, 3);
    return 3;
}

/* A misspelt entry still reaches the table's own __index. */
static void freeze_library(lua_State *lua, const char *name) {
    int top = lua_gettop(lua);
    if (lua_getglobal(lua, name) == LUA_TTABLE) {
        if (!lua_getmetatable(lua, top + 1)) lua_pushnil(lua);
        lua_pushnil(lua);
        lua_setmetatable(lua, top + 1);
        int table = freeze(lua, name);
        lua_pushvalue(lua, top + 2);
        lua_setmetatable(lua, table + 1);
        lua_getglobal(lua, "pairs");
        lua_pushvalue(lua, table + 1);
        lua_pushcclosure(lua, list_frozen, 2);
        set_metamethod(lua, table, "__pairs");
        set_metamethod(lua, table, "__index");
    }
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
    nearest search = {.wanted = luaL_checkstring(lua, 2)};
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_of(lua)->defaults);
    if (lua_getfield(lua, 3, search.wanted) != LUA_TNIL) {
        push_param(lua, search.wanted, 4);
        return 1;
    }
    while (lua_next(lua, 3)) {
        lua_pop(lua, 1);
        if (lua_type(lua, -1) == LUA_TSTRING) nearest_offer(&search, lua_tostring(lua, -1));
    }
    vm_fail(lua, "params has no '%.80s'%s", search.wanted, search.hint);
}

static int list_params(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_newtable(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_of(lua)->defaults);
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

static void take_params(lua_State *lua) {
    int table = freeze(lua, "params");
    vm_of(lua)->defaults = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushcfunction(lua, read_param);
    set_metamethod(lua, table, "__index");
    lua_getglobal(lua, "pairs");
    lua_pushcclosure(lua, list_params, 1);
    set_metamethod(lua, table, "__pairs");
}

/* ---- The whole ---- */

static void load(lua_State *lua, void *context) {
    vm *self = context;
    library_open(lua);
    api_open(lua);
    api_open_world(lua);
    lua_register(lua, "require", require);
    open_environment(lua);
    run_file(lua, &self->code->files[0]);
    take_handlers(lua, "on");
    take_handlers(lua, "timer");
    take_params(lua);
    static const char *const libraries[] = {"cmd", "world", "math", "string", "table", "utf8"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) freeze_library(lua, libraries[i]);
}

static bool run_files(vm *self, orr_error *error) {
    self->instructions_left = MODE_LOAD_INSTRUCTIONS_MAX;
    return vm_call(self, load, self, mode_code_name(self->code), error);
}

/* Once that has cost too much, only ever rarer lines are checked, which still finds the loop that fills a state. */
void program_check_line(vm *self, const char *at, void *context) {
    line_search *search = context;
    orr_error ignored;
    search->lines++;
    if (search->bytes > 4 * MODE_STATE_BYTES_MAX && (search->lines & (search->lines - 1)) != 0) return;
    if (program_pack_state(self, search->packed, &ignored)) snprintf(search->culprit, sizeof search->culprit, "%s", at);
    search->bytes += search->packed->size;
}

/* Loads the files once more, line by line. */
static bool blame_state(mode_code *code, orr_error *error) {
    buffer packed = {0};
    line_search search = {&packed};
    snprintf(search.culprit, sizeof search.culprit, "%s", mode_code_name(code));
    vm *again = vm_create(code);
    again->watch_line = program_check_line;
    again->watch_context = &search;
    orr_error ignored;
    run_files(again, &ignored);
    vm_destroy(again);
    buffer_free(&packed);
    return FAIL_AT(error, "%s%s", code->folder, search.culprit);
}

bool program_load(vm *self, orr_error *error) {
    self->loaded =
        run_files(self, error) && (program_pack_state(self, &self->scratch, error) || blame_state(self->code, error));
    self->longest_loaded_text = self->longest_text;
    return self->loaded;
}

void program_set_state(lua_State *lua, const buffer *packed) {
    lua_getglobal(lua, "state");
    int state = lua_gettop(lua);
    lua_pushnil(lua);
    lua_setmetatable(lua, state);
    empty_table(lua, state);
    values_push_packed(lua, packed);
    if (!lua_istable(lua, -1)) vm_fail(lua, "its state is not a table");
    copy_entries(lua, state + 1, state);
    lua_settop(lua, state - 1);
}

bool program_pack_state(vm *self, buffer *out, orr_error *error) {
    static const value_rules rules = {"state", MODE_STATE_BYTES_MAX, .tree = true, .read_back = true};
    lua_getglobal(self->lua, "state");
    bool packed = values_pack(self->lua, -1, &rules, out, error);
    lua_pop(self->lua, 1);
    return packed || FAIL_AT(error, "the state cannot be saved");
}

/* One Lua state, kept within the limits. Lua's errors longjmp, so C that Lua calls allocates nothing of its own: it
 * uses the scratch here, and is entered only through vm_call. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "proto/pack/unpack.h"
#include "server/game/bots/sight.h"
#include "server/game/mode/code.h"
#include "server/game/mode/data.h"
#include "server/game/mode/listener.h"

/* A function of the mode's that the server calls. */
typedef struct vm_handler {
    int reference;                 /* In Lua's registry. */
    char name[MODE_NAME_SIZE + 8]; /* Such as "timer.wave". */
    char at[MODE_PLACE_SIZE];
    int64_t instructions_left; /* In this tick. */
    bool stopped;              /* It has passed a limit in this tick. */
} vm_handler;

/* What we know of a table, a function or a coroutine. The allocator puts it in front of Lua's own bytes. */
typedef struct vm_object {
    uint64_t serial;       /* Rises with the order of creation. */
    uint32_t census;       /* The count of `state` that found it there; see state.c. */
    uint8_t depth;         /* Within `state`, if that count is the latest. */
    uint8_t scans;         /* How often all its keys have been looked at, modulo 256. */
    bool watched : 1;      /* See watch.h. */
    bool is_cache : 1;     /* Never watched. */
    bool from_loading : 1; /* A fresh load makes it again, under the same name. */
    bool of_bots : 1;      /* bot.think made it, so no handler can reach it. */
} vm_object;

/* The tables that C keeps in the registry. */
typedef enum vm_table {
    VM_ENVIRONMENT, /* The mode's _ENV. */
    VM_MODULES,     /* What each required file returned. */
    VM_DEFAULTS,    /* `params` as it was written. */
    VM_CACHE,
    VM_OTHER_CACHE, /* The entries of the bots' cache while handlers run, and of the handlers' while bots think. */
    VM_CHANGED,     /* A list of the tables that the running handler has written to. */
    VM_OBJECTS,     /* A weak set of the watched tables that have a metatable of their own. */
    VM_CURSORS,     /* For each large table that `next` is going through, its keys in order. */
    VM_LIBRARIES,   /* For some of the required files, whether each is one. */
    VM_SAID,        /* The variables that have been said not to be saved. */
    VM_UPVALUES,    /* These four are described in variables.h. */
    VM_NAMES,
    VM_HOMES,
    VM_FIRST_VALUES,
    VM_TABLE_COUNT
} vm_table;

/* An assignment that may turn out to have spoilt `state`. */
typedef struct vm_suspect {
    const void *table, *value;
    const mode_file *file;
    int line;
} vm_suspect;

typedef struct vm {
    lua_State *lua;
    mode_code *code;
    bool reads_files; /* `require` may add to the code. Otherwise it has only what is there. */
    bool loaded;
    bool saves;       /* As mode_code_saves. */
    bool assigns_bot; /* The mode has set the global `bot`, which it may mean as its own. */
    int tables[VM_TABLE_COUNT];

    /* What the API acts on, once loaded. */
    const orr_world *world;
    orr_events events_to_come; /* Those of the step that the handlers have yet to see. */
    size_t joins_to_come;      /* Among those, if their ships are to be kept out of lists. */
    mode_data *data;
    const sight *bot; /* While bot.think runs, and otherwise NULL. */
    uint64_t bot_random;
    const mode_listener *listener; /* NULL while it is to be silent. */

    vm_handler *handlers;
    size_t handler_count, handler_capacity;
    uint32_t config_line, params_line;

    size_t bytes;
    uint64_t serial; /* Of the newest object. */
    int64_t instructions_left;
    bool unlimited;        /* None of the mode's code is running, and ours must not fail half way. */
    const char *within;    /* The place to blame when Lua has none, */
    const char *handler;   /* and the name of the handler that is running, or NULL. */
    bool stopped;          /* It has passed a limit, which pcall cannot catch. */
    bool out_of_memory;    /* That limit was the one on memory. */
    orr_error stop_reason; /* With its place. */

    lua_Integer changed_count;
    vm_suspect suspects[64]; /* The latest, in a ring. */
    size_t suspect_count;
    bool has_cursors;

    uint32_t census;
    size_t state_bytes;
    bool state_unchecked; /* Its marks count writes that may yet be undone. */

    lua_Integer upvalue_count;
    size_t variables_bytes_bound; /* They cannot have grown past this since they were last measured. */
    bool holds_closures;          /* A watched table has been given a function that a handler made. */
    bool cache_from_loading;      /* Loading put something in `cache`. */

    buffer scratch;
    buffer packed; /* For values_pack, which may itself use the scratch. */
    unpacker unpacker;
} vm;

/* With no libraries yet. */
vm *vm_create(mode_code *code);
void vm_destroy(vm *self);
void vm_tell(const vm *self, mode_message kind, const char *message);

static inline vm *vm_of(lua_State *lua) {
    return *(vm **)lua_getextraspace(lua);
}

/* Returns its index on the stack. */
static inline int vm_push(lua_State *lua, vm_table which) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_of(lua)->tables[which]);
    return lua_gettop(lua);
}

/* Pops the table that takes its place. */
static inline void vm_replace(lua_State *lua, vm_table which) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, vm_of(lua)->tables[which]);
}

/* Returns its index on the stack. */
static inline int vm_new_table(lua_State *lua) {
    lua_newtable(lua);
    return lua_gettop(lua);
}

/* These two are raw, and take absolute indices. */
void vm_copy_entries(lua_State *lua, int from, int to);
void vm_clear_entries(lua_State *lua, int table);
/* Sets functions in a global table, such as "_G" or "math". */
void vm_register(lua_State *lua, const char *library, const luaL_Reg *functions);

/* NULL for any other value, and for a C function with no upvalues, which is only an address. */
vm_object *vm_object_at(lua_State *lua, int index);

/* Runs `work`, which may use `instructions_left`. An error starts with the path and the line, and ends with the calls
 * that led there. */
typedef void vm_work(lua_State *lua, void *context);
bool vm_call(vm *self, vm_work *work, void *context, const char *within, orr_error *error);
/* For work that runs none of the mode's code. */
bool vm_call_unlimited(vm *self, vm_work *work, void *context, orr_error *error);
/* Within vm_call, once the mode's code has returned: raises any limit that it passed, and lifts the limits. */
void vm_lift_limits(lua_State *lua);

/* The line of the mode's that is running, and its file; or 0 and NULL. */
int vm_line(lua_State *lua, const mode_file **file);
/* The same as text, such as "game.lua:12". */
uint32_t vm_place(lua_State *lua, char at[MODE_PLACE_SIZE]);
/* Raises an error at that line. */
_Noreturn void vm_fail(lua_State *lua, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Counts work that C does for Lua, in instructions. */
void vm_charge(lua_State *lua, double instructions);

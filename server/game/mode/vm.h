/* One Lua state, kept within the limits. Lua's errors longjmp, so C that Lua calls allocates nothing of its own: it
 * uses the scratch here, and is entered only through vm_call. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "proto/pack/unpack.h"
#include "server/game/mode/code.h"
#include "server/game/mode/data.h"

typedef struct vm vm;

/* A function of the mode's that the server calls. */
typedef struct vm_handler {
    int reference;                 /* In Lua's registry. */
    char name[MODE_NAME_SIZE + 8]; /* Such as "timer.wave". */
    char at[MODE_PLACE_SIZE];
    int64_t instructions_left; /* In this tick. */
    bool stopped;              /* It has passed a limit in this tick. */
} vm_handler;

struct vm {
    lua_State *lua;
    mode_code *code;
    bool reads_files; /* `require` may add to the code. Otherwise it has only what is there. */
    bool loaded;

    /* What the API acts on, once loaded. */
    const orr_world *world;
    mode_data *data;
    void (*print)(void *context, const char *line); /* May be NULL. */
    void *print_context;

    vm_handler *handlers;
    size_t handler_count, handler_capacity;
    int defaults; /* In the registry: `params` as it was written. */
    uint32_t config_line, params_line;

    size_t bytes;
    size_t bytes_excused; /* Held since it ran out of memory, and not counted against the handlers that follow. */
    /* One instruction can compare two long texts, so each counts for more while there are any. These are the sizes of
     * the longest that the running call, the loading and the state have, and of any longer one that a local keeps. */
    size_t longest_text, longest_loaded_text, longest_state_text, longest_hidden_text;
    struct long_text {
        const void *block;
        size_t size;
    } * long_texts;
    size_t long_text_count, long_text_capacity;
    int64_t instructions_left;
    const char *within;    /* The place to blame when Lua has none. */
    bool stopped;          /* It has passed a limit, which pcall cannot catch. */
    bool out_of_memory;    /* That limit was the one on memory. */
    orr_error stop_reason; /* With its place. */
    /* Called before each line, and on returning to one, if not NULL, which is slow. */
    void (*watch_line)(vm *self, const char *at, void *context);
    void *watch_context;

    buffer scratch;
    unpacker unpacker;
    struct seen_table *seen;
    size_t seen_capacity;
    uint64_t seen_epoch;
};

/* With no libraries yet. */
vm *vm_create(mode_code *code);
void vm_destroy(vm *self);

static inline vm *vm_of(lua_State *lua) {
    return *(vm **)lua_getextraspace(lua);
}

/* Runs `work`, which may use `instructions_left`. An error starts with the path and the line. */
typedef void vm_work(lua_State *lua, void *context);
bool vm_call(vm *self, vm_work *work, void *context, const char *within, orr_error *error);

/* Between ticks: finds the long texts that earlier calls have left. */
void vm_weigh_texts(vm *self);

/* The line of the mode's that is running, such as "game.lua:12". Returns its number. */
uint32_t vm_place(lua_State *lua, char at[MODE_PLACE_SIZE]);
/* Raises an error at that line. */
_Noreturn void vm_fail(lua_State *lua, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Counts work that C does for Lua, in instructions. */
void vm_charge(lua_State *lua, double instructions);
/* Stops the mode if it is about to ask for more memory than it may ever have. */
void vm_check_size(lua_State *lua, double bytes);
/* Raises the error again if the mode has passed a limit. */
void vm_check_stopped(lua_State *lua);

/* Runs a mode's files in a new Lua state, and finds its handlers. Afterwards only `state` can be assigned. */
#pragma once

#include "server/game/mode/vm.h"

/* Takes a vm that has just been created. */
bool program_load(vm *self, orr_error *error);
/* By a name such as "on.tick"; NULL if the mode has none. */
vm_handler *program_handler(const vm *self, const char *name);

/* Within vm_call: gives `state` these contents. It stays the same table, because a local may refer to it. */
void program_set_state(lua_State *lua, const buffer *packed);
/* An error has no place. */
bool program_pack_state(vm *self, buffer *out, orr_error *error);

typedef struct line_search {
    buffer *packed;                /* Scratch. */
    char culprit[MODE_PLACE_SIZE]; /* The last line that began with a sound state. */
    size_t lines, bytes;
} line_search;

/* A `watch_line` whose context is a line_search. */
void program_check_line(vm *self, const char *at, void *context);

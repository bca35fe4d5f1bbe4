/* Values between Lua and C. */
#pragma once

#include "server/game/mode/vm.h"

typedef struct value_rules {
    const char *name; /* What messages call the value, such as "state". */
    size_t bytes_max;
    bool read_back;    /* Only Lua reads it again, so its text may hold any bytes. */
    size_t stated_max; /* If not 0, the lower limit that it must meet once it is sorted. */
} value_rules;

/* Replaces `out` with the value at `index` as msgpack, with keys in no set order. Raises nothing and runs no Lua.
 * An error names the entry at fault. */
bool values_pack(lua_State *lua, int index, const value_rules *rules, buffer *out, orr_error *error);
/* The same into the vm's `packed`, counting the work and raising any error. */
const buffer *values_pack_argument(lua_State *lua, int index, const value_rules *rules);

/* Why the value cannot be packed, such as "is a function"; or NULL. It does not look into a table. */
const char *values_fault(lua_State *lua, int index);
/* Puts a key, which is text or an integer, in front of a path such as ".hp". */
void values_prefix_key(lua_State *lua, int key, char *path, size_t size);

/* These push one value, and raise an error for bytes that are not a mode's data. Empty bytes are nil. */
void values_push_packed(lua_State *lua, const buffer *packed);
void values_push(lua_State *lua, orr_value value);
/* Of tables with x and y. */
void values_push_points(lua_State *lua, orr_points points);
void values_push_command(lua_State *lua, const orr_command *command);
void values_push_event(lua_State *lua, const orr_event *event);

/* These set a field of the table on top of the stack. */
void values_set(lua_State *lua, const char *key, orr_value value);
void values_set_int(lua_State *lua, const char *key, int64_t integer);
void values_set_real(lua_State *lua, const char *key, double real);
void values_set_text(lua_State *lua, const char *key, const char *text);

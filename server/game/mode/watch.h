/* Sees every write to the tables that outlive a handler, so that a failed handler can be undone and a sound one costs
 * only what it changed. Whatever is put in a watched table becomes watched. A mode cannot tell the difference, but C
 * must read such a table through watch_push_entries. Every index here is absolute. */
#pragma once

#include "server/game/mode/vm.h"

/* rawget, rawset, rawlen, getmetatable and setmetatable, which see through the watching. */
void watch_open(lua_State *lua);

/* Watches the value, if it is a table, and all the tables in it. */
void watch(lua_State *lua, int index);
/* Pops a function, which is called in place of any write by the mode, with the table, the key and the value. */
void watch_lock(lua_State *lua, int table);
/* Makes an empty table stand for the one that it pops, whose entries are not watched yet. */
void watch_as(lua_State *lua, int table);
/* Call it before going through all of a table's keys. */
void watch_before_scan(lua_State *lua, int table);

/* These take any table, push one value and return its index. The entries are for reading, with raw access. */
int watch_push_entries(lua_State *lua, int table);
int watch_push_metatable(lua_State *lua, int table);
/* The table's old values by key, or nil if the running handler has not written to it. */
int watch_push_journal(lua_State *lua, int table);

/* In a journal these light userdata stand for nil as a value, and for the metatable as a key. */
extern char WATCH_NIL[], WATCH_METATABLE[];
/* Raw access to an entry of any table, which understands both, and pays no heed to a lock. */
int watch_get(lua_State *lua, int table, int key);
void watch_set(lua_State *lua, int table, int key, int value);
/* The only way for C to give a table a metatable. Its functions share an upvalue, which is popped. */
void watch_set_metamethods(lua_State *lua, int table, const luaL_Reg *functions);

/* One of these ends each handler. */
void watch_keep(lua_State *lua);
void watch_undo(lua_State *lua);

/* All that a mode can remember outside `state` and `cache`: the locals that its functions close over, and the tables
 * that those and its globals lead to. Loading makes the same ones every time, so they are known by name, and only what
 * handlers have changed in them is saved. These tables of the vm's hold that:
 *
 * VM_NAMES         Each table and function from loading to its name, and back. The first file's locals are entries of
 *                  a table called "local", so "local.scores[1]" is a name. Another file's start with "@file.lua:".
 * VM_FIRST_VALUES  For each of those tables, what its changed entries were after loading, in the form of a journal.
 * VM_HOMES         The paths that the tables of `state` had after loading.
 * VM_UPVALUES      A list that ties each local to its entry. */
#pragma once

#include "server/game/mode/vm.h"

/* Once the files have run and `state` is checked. */
void variables_open(lua_State *lua);
/* After a handler: copies the locals that it assigned to their entries, and notes what it changed. */
void variables_collect(lua_State *lua);
/* After an undo or a restore: copies the entries to their locals. */
void variables_assign(lua_State *lua);
void variables_empty_cache(lua_State *lua);
/* Bots have a cache of their own, or what they left in it could tell a handler that they are there. */
void variables_swap_caches(lua_State *lua);

/* Pushes a name as a message shows it, such as "scores[1]" or "scores[1] of teams.lua". */
const char *variables_push_label(lua_State *lua, const char *name);
/* Unlike Lua's equality, it tells 1 from 1.0. */
bool variables_same(lua_State *lua, int a, int b);

/* ---- variables_saved.c: their saved form, which also has the order in which tables were made ---- */

/* After variables_collect: raises an error that names a variable that could not be saved. */
void variables_check(lua_State *lua);
/* Replaces `out`, which is left empty if there is nothing to say. */
void variables_save(lua_State *lua, buffer *out);
/* After state_restore. What the code no longer has is passed over. */
void variables_restore(lua_State *lua, const buffer *packed);

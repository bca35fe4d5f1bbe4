/* One order everywhere, where Lua's own follows hash seeds, a table's history and the clock. Keys come as bools, then
 * numbers, then text, each rising; then tables, functions and coroutines, each in the order of creation. */
#pragma once

#include "base/nearest.h"
#include "server/game/mode/vm.h"

/* pairs, next and a stable table.sort. */
void order_open(lua_State *lua);

/* Pushes a list of the table's keys, or of only those whose values are tables. Returns its length. */
lua_Integer order_push_keys(lua_State *lua, int table, bool of_tables);
/* Offers the keys in order, so that a tie between two hints ends the same way in every run. */
nearest order_nearest_key(lua_State *lua, int table, const char *wanted);
/* After each handler, so that what `next` gives depends on nothing that a restart loses. */
void order_forget_cursors(lua_State *lua);

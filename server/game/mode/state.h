/* `state`: a tree of plain data within a limit on its size, so that a dump can show it. */
#pragma once

#include "server/game/mode/vm.h"

/* Watches all of it and checks it, or checks only what the running handler has changed. An error names the entry at
 * fault and the line that wrote it. After an error, undo the handler and check all of it again. */
void state_check_all(lua_State *lua);
void state_check_changes(lua_State *lua);
/* Whether the value is a table in it, as of the latest check. */
bool state_holds(lua_State *lua, int index);

/* Gives it these contents. A table stays the same one wherever the path to it does, since a local may refer to it. */
void state_restore(lua_State *lua, const buffer *packed);
void state_save(lua_State *lua, buffer *out);

/* Pushes a list of its tables that depends only on its contents, and returns its length. If `paths` is not 0, that
 * table maps each to its path, such as "state.players[2]". */
lua_Integer state_push_tables(lua_State *lua, int paths);
/* Pushes the path of an entry, or nil if the key would not be plain in one. */
const char *state_push_path(lua_State *lua, const char *of_table, int key);

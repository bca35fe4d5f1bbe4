/* Lua's standard library, as a mode has it. Whatever reaches outside is left out, and whatever differs between runs or
 * machines is replaced. Each function adds to the global table. */
#pragma once

#include "server/game/mode/vm.h"

void library_open(lua_State *lua);

/* A part of that. */
void library_replace_maths(lua_State *lua);

/* Pushes the value as text, with no address in it. */
const char *library_to_text(lua_State *lua, int index, size_t *size);

/* Lua's standard library, as a mode has it. Whatever reaches outside is left out, and whatever differs between runs or
 * machines is replaced. */
#pragma once

#include "server/game/mode/vm.h"

void library_open(lua_State *lua);
/* What it puts in `math`. */
extern const luaL_Reg library_maths[];

/* Pushes the value as text, with no address in it. */
const char *library_to_text(lua_State *lua, int index, size_t *size);

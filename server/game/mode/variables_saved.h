/* The saved form of a mode's variables (variables.h), and of the order in which its tables were made. */
#pragma once

#include "server/game/mode/vm.h"

/* After variables_collect: raises an error that names a variable that could not be saved. */
void variables_check(lua_State *lua);
/* Replaces `out`, which is left empty if there is nothing to say. */
void variables_save(lua_State *lua, buffer *out);
/* After state_restore. What the code no longer has is passed over. */
void variables_restore(lua_State *lua, const buffer *packed);

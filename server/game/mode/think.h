/* The arguments of bot.think, and what it returns. */
#pragma once

#include "server/game/bots/orders.h"
#include "server/game/mode/vm.h"

/* Calls the function on top of the stack for the vm's `bot`. Raises an error for orders that make no sense. */
orders think_call(lua_State *lua);

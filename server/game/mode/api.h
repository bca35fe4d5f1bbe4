/* What a mode is given beyond Lua's library (docs/modes.md). The first two functions add to the global table. */
#pragma once

#include "server/game/bots/orders.h"
#include "server/game/mode/vm.h"

/* cmd, the timers, report and print. */
void api_open(lua_State *lua);
void api_open_world(lua_State *lua);
/* The functions of `world` that read inputs, abilities, ammunition and effects. */
extern const luaL_Reg api_gear_functions[];
/* print, and world.objects. */
int api_print(lua_State *lua);
int api_objects(lua_State *lua);
/* Calls bot.think, which is on top of the stack, for the vm's `bot`. Raises an error for orders that make no sense. */
orders api_think(lua_State *lua);

/* The members of the tables that `world` gives for an entity and for the status. */
enum { API_ENTITY_PARTS = 2 };
void api_entity_layout(orr_kind kind, orr_wire_layout parts[API_ENTITY_PARTS]);
orr_wire_layout api_status_layout(void);
void api_push_entity(lua_State *lua, const orr_entity *entity);

/* The world, or an error that says that `what` cannot be used while the mode loads. */
const orr_world *api_world(lua_State *lua, const char *what);
/* NULL if the mode has no timer of that name. */
vm_handler *api_find_timer(const vm *self, const char *name);

/* For `return api_nil(lua)`. */
static inline int api_nil(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

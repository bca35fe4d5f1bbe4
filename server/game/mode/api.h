/* What a mode is given beyond Lua's library (docs/modes.md). Each function adds to the global table. */
#pragma once

#include "server/game/mode/vm.h"

/* cmd, the timers and report. */
void api_open(lua_State *lua);
void api_open_print(lua_State *lua);
void api_open_world(lua_State *lua);
/* The functions of `world` that read inputs, abilities, ammunition and effects. */
extern const luaL_Reg api_gear_functions[];
/* world.objects */
int api_objects(lua_State *lua);

/* The members of the tables that `world` gives for an entity and for the status. */
enum { API_ENTITY_PARTS = 2 };
void api_entity_layout(orr_kind kind, orr_wire_layout parts[API_ENTITY_PARTS]);
orr_wire_layout api_status_layout(void);
void api_push_entity(lua_State *lua, const orr_entity *entity);

/* The world, or an error that says that `what` cannot be used while the mode loads. */
const orr_world *api_world(lua_State *lua, const char *what);
/* NULL if the mode has no timer of that name. */
vm_handler *api_find_timer(const vm *self, const char *name);

/* world.objects: the objects of the round's map. */
#include "proto/json/packed.h"
#include "server/game/mode/api.h"
#include "server/game/mode/values.h"

/* By way of the scratch buffer, so that nothing else is held when Lua raises an error. */
static void push_properties(lua_State *lua, const char *text) {
    buffer *packed = &vm_of(lua)->scratch;
    arena memory = {0};
    problems found = {0};
    const json_node *node = json_parse(text, strlen(text), NULL, &memory, &found);
    packed->size = 0;
    if (node && node->type == JSON_OBJECT && found.count == 0)
        json_pack_node(packed, node);
    else
        pack_map(packed, 0);
    problems_free(&found);
    arena_free(&memory);
    values_push_packed(lua, packed);
}

static void push_object(lua_State *lua, const orr_object *object) {
    vm_charge(lua, 100 + (double)(10 * object->points.count + 2 * strlen(object->properties) + strlen(object->name)));
    lua_createtable(lua, 0, 12);
    values_set_int(lua, "id", object->id);
    values_set_text(lua, "name", object->name);
    values_set_text(lua, "class", object->class_name);
    values_set_real(lua, "x", object->x);
    values_set_real(lua, "y", object->y);
    values_set_real(lua, "width", object->width);
    values_set_real(lua, "height", object->height);
    values_set_real(lua, "rotation", object->rotation);
    values_set(lua, "solid", (orr_value){ORR_BOOL, .boolean = object->solid});
    values_set(lua, "visible", (orr_value){ORR_BOOL, .boolean = object->visible});
    values_push_points(lua, object->points);
    lua_setfield(lua, -2, "points");
    push_properties(lua, object->properties);
    lua_setfield(lua, -2, "properties");
}

int api_objects(lua_State *lua) {
    const orr_world *world = api_world(lua, "world");
    const char *wanted = luaL_optstring(lua, 1, NULL);
    lua_newtable(lua);
    lua_Integer listed = 0;
    orr_object object;
    for (size_t i = 0; orr_world_object(world, i, &object); i++) {
        vm_charge(lua, 2);
        if (wanted && strcmp(wanted, object.class_name) != 0) continue;
        push_object(lua, &object);
        lua_rawseti(lua, -2, ++listed);
    }
    return 1;
}

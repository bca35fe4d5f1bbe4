/* world.objects: the objects of the round's map. */
#include "proto/json/packed.h"
#include "server/game/mode/api.h"
#include "server/game/mode/values.h"

static void set(lua_State *lua, const char *key, orr_value value) {
    values_push(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_real(lua_State *lua, const char *key, double real) {
    set(lua, key, (orr_value){ORR_REAL, .real = real});
}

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
    set(lua, "id", (orr_value){ORR_INT, .integer = object->id});
    set(lua, "name", (orr_value){ORR_TEXT, .text = object->name});
    set(lua, "class", (orr_value){ORR_TEXT, .text = object->class_name});
    set_real(lua, "x", object->x);
    set_real(lua, "y", object->y);
    set_real(lua, "width", object->width);
    set_real(lua, "height", object->height);
    set_real(lua, "rotation", object->rotation);
    set(lua, "solid", (orr_value){ORR_BOOL, .boolean = object->solid});
    set(lua, "visible", (orr_value){ORR_BOOL, .boolean = object->visible});
    lua_createtable(lua, (int)object->points.count, 0);
    for (size_t i = 0; i < object->points.count; i++) {
        lua_createtable(lua, 0, 2);
        set_real(lua, "x", object->points.items[i].x);
        set_real(lua, "y", object->points.items[i].y);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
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

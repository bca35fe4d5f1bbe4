/* `world`: what a mode may read. An entity is a new table each time, and lists of them are in id order, because slots
 * may be numbered otherwise in a world that has been restored. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "proto/json/keys.h"
#include "proto/json/nearest.h"
#include "server/mode/api.h"
#include "server/mode/values.h"

/* ---- Members ---- */

#define ENTITY(name, form) {#name, ORR_WIRE_##form, offsetof(orr_entity, name)}
#define SHIP(name, form) {#name, ORR_WIRE_##form, offsetof(orr_entity, ship.name)}
#define STATUS(name, form) {#name, ORR_WIRE_##form, offsetof(orr_status, name)}

static const orr_wire_field entity_members[] = {
    ENTITY(id, INT), ENTITY(x, REAL), ENTITY(y, REAL), ENTITY(vx, REAL), ENTITY(vy, REAL), ENTITY(radius, REAL),
};

/* Besides those that the kind describes itself. */
static const orr_wire_field ship_members[] = {
    SHIP(user, TEXT), SHIP(bot, FLAG),    SHIP(heading, REAL), SHIP(xp, INT),
    SHIP(score, INT), SHIP(talents, INT), SHIP(deaths, INT),   SHIP(pickups, INT),
};

static const orr_wire_field status_members[] = {
    STATUS(tick, INT),     STATUS(round, INT),    STATUS(phase_start_tick, INT), STATUS(phase_end_tick, INT),
    STATUS(roids, INT),    STATUS(talents, INT),  STATUS(integrity, REAL),       STATUS(ring_multiplier, REAL),
    STATUS(arena_x, REAL), STATUS(arena_y, REAL), STATUS(arena_half, REAL),
};

/* A choice is text, as it is in the kind's table in a dump. */
static orr_value choice_of(const orr_entity *entity, const orr_wire_field *member, unsigned choice) {
    const orr_schema *table = orr_state_schema_find(orr_kind_describe(entity->kind)->plural);
    const orr_field *field = table ? orr_schema_find(table, member->name) : NULL;
    if (field && field->choices) return (orr_value){ORR_TEXT, .text = field->choices[choice]};
    return (orr_value){ORR_INT, .integer = choice};
}

static orr_value member_of(const void *whole, const orr_wire_field *member) {
    const void *at = (const char *)whole + member->offset;
    switch (member->form) {
    case ORR_WIRE_REAL:
        return (orr_value){ORR_REAL, .real = *(const double *)at};
    case ORR_WIRE_INT:
        return (orr_value){ORR_INT, .integer = *(const int64_t *)at};
    case ORR_WIRE_FLAG:
        return (orr_value){ORR_BOOL, .boolean = *(const bool *)at};
    case ORR_WIRE_TEXT:
        return (orr_value){ORR_TEXT, .text = *(const char *const *)at};
    case ORR_WIRE_ENUM:
        return choice_of(whole, member, *(const unsigned *)at);
    default:
        return (orr_value){ORR_NONE};
    }
}

static void set_members(lua_State *lua, const void *whole, const orr_wire_field *members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values_push(lua, member_of(whole, &members[i]));
        lua_setfield(lua, -2, members[i].name);
    }
}

static void push_entity(lua_State *lua, const orr_entity *entity) {
    orr_wire_layout own = orr_kind_describe(entity->kind)->status;
    size_t extra = entity->kind == ORR_SHIP ? COUNT_OF(ship_members) : 0;
    size_t count = COUNT_OF(entity_members) + own.count + extra;
    vm_charge(lua, 4 * (double)count);
    lua_createtable(lua, 0, (int)count);
    set_members(lua, entity, entity_members, COUNT_OF(entity_members));
    set_members(lua, entity, own.fields, own.count);
    set_members(lua, entity, ship_members, extra);
}

/* ---- Searches ---- */

typedef struct search {
    orr_kind kind;
    bool in_circle;
    double x, y, radius;
} search;

typedef struct found {
    int64_t id;
    size_t slot;
} found;

static bool is_wanted(const search *wanted, const orr_entity *entity) {
    double dx = entity->x - wanted->x, dy = entity->y - wanted->y;
    return !wanted->in_circle || dx * dx + dy * dy <= wanted->radius * wanted->radius;
}

/* Into the vm's scratch. */
static size_t find(lua_State *lua, const search *wanted) {
    const orr_world *world = api_world(lua, "world");
    buffer *scratch = &vm_of(lua)->scratch;
    size_t slots = orr_world_slots(world, wanted->kind);
    vm_charge(lua, (double)slots);
    scratch->size = 0;
    orr_entity entity;
    for (size_t slot = 0; slot < slots; slot++)
        if (orr_world_entity(world, wanted->kind, slot, &entity) && is_wanted(wanted, &entity))
            buffer_append(scratch, &(found){entity.id, slot}, sizeof(found));
    return scratch->size / sizeof(found);
}

static int by_id(const void *a, const void *b) {
    int64_t first = ((const found *)a)->id, second = ((const found *)b)->id;
    return (first > second) - (first < second);
}

static int push_found(lua_State *lua, const search *wanted) {
    size_t count = find(lua, wanted);
    found *items = (void *)vm_of(lua)->scratch.data;
    if (count > 1) qsort(items, count, sizeof *items, by_id);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        orr_entity entity;
        orr_world_entity(vm_of(lua)->world, wanted->kind, items[i].slot, &entity);
        push_entity(lua, &entity);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static orr_kind kind_argument(lua_State *lua, int index) {
    nearest search = {.wanted = luaL_optstring(lua, index, "ship")};
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        if (!strcmp(search.wanted, orr_kind_name(kind)) || !strcmp(search.wanted, orr_kind_describe(kind)->plural))
            return kind;
        nearest_offer(&search, orr_kind_name(kind));
    }
    vm_fail(lua, "unknown kind '%.80s'%s", search.wanted, search.hint);
}

/* ---- The functions ---- */

static int world_tick(lua_State *lua) {
    lua_pushinteger(lua, orr_world_tick(api_world(lua, "world")));
    return 1;
}

static int world_status(lua_State *lua) {
    orr_status status = orr_world_status(api_world(lua, "world"));
    vm_charge(lua, 50);
    lua_createtable(lua, 0, COUNT_OF(status_members) + 1);
    set_members(lua, &status, status_members, COUNT_OF(status_members));
    lua_pushstring(lua, status.phase == ORR_PLAYING ? "playing" : "intermission");
    lua_setfield(lua, -2, "phase");
    return 1;
}

static int world_tunable(lua_State *lua) {
    const char *key = luaL_checkstring(lua, 1);
    orr_value value = orr_config_get(orr_world_config(api_world(lua, "world")), key);
    vm_charge(lua, 50 + (double)value.count);
    if (value.type == ORR_NONE) {
        problems found = {0};
        orr_error error;
        error_set(&error, "this world has no '%.80s'", key);
        if (!json_find_tunable(key, (place){0}, &found)) problems_to_error(&found, &error);
        problems_free(&found);
        vm_charge(lua, 10000);
        vm_fail(lua, "%s", error.message);
    }
    values_push(lua, value);
    return 1;
}

static int world_ship(lua_State *lua) {
    orr_entity entity;
    if (orr_world_ship(api_world(lua, "world"), luaL_checkinteger(lua, 1), &entity))
        push_entity(lua, &entity);
    else
        lua_pushnil(lua);
    return 1;
}

static int world_all(lua_State *lua) {
    return push_found(lua, &(search){(orr_kind)lua_tointeger(lua, lua_upvalueindex(1))});
}

static int world_count(lua_State *lua) {
    search wanted = {kind_argument(lua, 1)};
    const orr_world *world = api_world(lua, "world");
    size_t count = wanted.kind == ORR_ROID ? (size_t)orr_world_status(world).roids : orr_world_slots(world, wanted.kind);
    lua_pushinteger(lua, (lua_Integer)count);
    return 1;
}

static int world_in_circle(lua_State *lua) {
    search wanted = {.in_circle = true};
    wanted.x = luaL_checknumber(lua, 1);
    wanted.y = luaL_checknumber(lua, 2);
    wanted.radius = luaL_checknumber(lua, 3);
    wanted.kind = kind_argument(lua, 4);
    return push_found(lua, &wanted);
}

static int refuse_read(lua_State *lua) {
    nearest search = {.wanted = luaL_checkstring(lua, 2)};
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING) nearest_offer(&search, lua_tostring(lua, -2));
    vm_fail(lua, "world has no '%.80s'%s", search.wanted, search.hint);
}

void api_open_world(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"tick", world_tick}, {"status", world_status}, {"tunable", world_tunable},
        {"ship", world_ship}, {"count", world_count},   {"in_circle", world_in_circle},
        {0},
    };
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        lua_pushinteger(lua, kind);
        lua_pushcclosure(lua, world_all, 1);
        lua_setfield(lua, -2, orr_kind_describe(kind)->plural);
    }
    lua_newtable(lua);
    lua_pushcfunction(lua, refuse_read);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "world");
}

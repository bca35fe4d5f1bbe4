/* `world`: what a mode may read. An entity is a new table each time, and lists of them are in id order, because slots
 * may be numbered otherwise in a world that has been restored. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/nearest.h"
#include "base/vector.h"
#include "proto/json/keys.h"
#include "server/game/mode/api.h"
#include "server/game/mode/order.h"
#include "server/game/mode/values.h"
#include "server/game/mode/watch.h"

/* ---- Members ---- */

#define ENTITY(name, form) \
    { #name, ORR_WIRE_##form, offsetof(orr_entity, name) }
#define SHIP(name, form) \
    { #name, ORR_WIRE_##form, offsetof(orr_entity, ship.name) }
#define ACTOR(key, name, form) \
    { key, ORR_WIRE_##form, offsetof(orr_entity, actor.name) }
#define HIT(name, form) \
    { #name, ORR_WIRE_##form, offsetof(orr_ray_hit, name) }
#define STATUS(name, form) \
    { #name, ORR_WIRE_##form, offsetof(orr_status, name) }

static const orr_wire_field entity_members[] = {
    ENTITY(id, INT), ENTITY(x, REAL), ENTITY(y, REAL), ENTITY(vx, REAL), ENTITY(vy, REAL), ENTITY(radius, REAL),
};

/* These three stand in for what the kind describes itself, where types are numbers. */
static const orr_wire_field ship_members[] = {
    SHIP(hp, REAL),
    SHIP(alive, FLAG),
    SHIP(shielded, FLAG),
    SHIP(level, INT),
    SHIP(name, TEXT),
    SHIP(max_hp, REAL),
    SHIP(team, INT),
    SHIP(user, TEXT),
    SHIP(bot, FLAG),
    SHIP(heading, REAL),
    SHIP(xp, INT),
    SHIP(score, INT),
    SHIP(talents, INT),
    SHIP(deaths, INT),
    SHIP(kills, INT),
    SHIP(pickups, INT),
    {"body", ORR_WIRE_TEXT, offsetof(orr_entity, ship.body_name)},
    {"weapon", ORR_WIRE_TEXT, offsetof(orr_entity, ship.weapon_name)},
    SHIP(dashing, FLAG),
};

static const orr_wire_field bullet_members[] = {
    {"ship", ORR_WIRE_INT, offsetof(orr_entity, bullet.ship)},
    {"team", ORR_WIRE_INT, offsetof(orr_entity, bullet.team)},
    {"ignores_pvp", ORR_WIRE_FLAG, offsetof(orr_entity, bullet.ignores_pvp)},
    {"ability", ORR_WIRE_TEXT, offsetof(orr_entity, bullet.ability_name)},
};

static const orr_wire_field actor_members[] = {
    ACTOR("type", name, TEXT),   ACTOR("team", team, INT),
    ACTOR("tag", tag, INT),      ACTOR("target", target, INT),
    ACTOR("hp", hp, REAL),       ACTOR("max_hp", max_hp, REAL),
    ACTOR("speed", speed, REAL), ACTOR("last_ship", last_ship, INT),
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

/* Inlined, it makes GCC warn of each case for which the struct has no member of that type. */
__attribute__((noinline)) static orr_value member_of(const void *whole, const orr_wire_field *member) {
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
    for (size_t i = 0; i < count; i++) values_set(lua, members[i].name, member_of(whole, &members[i]));
}

void api_entity_layout(orr_kind kind, orr_wire_layout parts[API_ENTITY_PARTS]) {
    parts[0] = (orr_wire_layout){entity_members, COUNT_OF(entity_members)};
    parts[1] = orr_kind_describe(kind)->status;
    if (kind == ORR_ACTOR) parts[1] = (orr_wire_layout){actor_members, COUNT_OF(actor_members)};
    if (kind == ORR_SHIP) parts[1] = (orr_wire_layout){ship_members, COUNT_OF(ship_members)};
    if (kind == ORR_BULLET) parts[1] = (orr_wire_layout){bullet_members, COUNT_OF(bullet_members)};
}

orr_wire_layout api_status_layout(void) {
    return (orr_wire_layout){status_members, COUNT_OF(status_members)};
}

void api_push_entity(lua_State *lua, const orr_entity *entity) {
    orr_wire_layout parts[API_ENTITY_PARTS];
    api_entity_layout(entity->kind, parts);
    size_t count = parts[0].count + parts[1].count;
    vm_charge(lua, 4 * (double)count);
    lua_createtable(lua, 0, (int)count);
    for (size_t i = 0; i < API_ENTITY_PARTS; i++) set_members(lua, entity, parts[i].fields, parts[i].count);
}

/* ---- Searches ---- */

typedef struct found {
    int64_t id;
    uint32_t slot;
} found;

/* Room in the vm's scratch for every slot of a kind. */
static uint32_t *room_for_slots(lua_State *lua, orr_kind kind) {
    buffer *scratch = &vm_of(lua)->scratch;
    scratch->size = 0;
    return (void *)buffer_reserve(scratch, (orr_world_slots(api_world(lua, "world"), kind) + 1) * sizeof(found));
}

/* A search looks at everything in its box, whatever it finds. */
static void charge_for_box(lua_State *lua, orr_kind kind, orr_point a, orr_point b, double margin, double each) {
    orr_box box = box_grown(box_spanning(a, b), margin);
    uint32_t *slots = room_for_slots(lua, kind);
    vm_charge(lua, margin < 0 ? 0 : each * (double)orr_world_view(vm_of(lua)->world, kind, box, slots));
}

static bool is_hidden(const vm *self, const orr_entity *entity) {
    return self->bot && !sight_shows(self->bot, entity);
}

/* A mode that handles joins meets each ship once: it is in no list until its `on.join` is called. */
static bool is_left_out(const vm *self, const orr_entity *entity) {
    if (is_hidden(self, entity)) return true;
    if (entity->kind != ORR_SHIP || self->joins_to_come == 0) return false;
    for (size_t i = 0; i < self->events_to_come.count; i++) {
        const orr_event *event = &self->events_to_come.items[i];
        if (event->type == ORR_EVENT_JOIN && event->ship == entity->id) return true;
    }
    return false;
}

static int push_slots(lua_State *lua, orr_kind kind, const uint32_t *slots, size_t count) {
    vm_charge(lua, 20);
    lua_createtable(lua, (int)count, 0);
    lua_Integer listed = 0;
    for (size_t i = 0; i < count; i++) {
        orr_entity entity;
        orr_world_entity(vm_of(lua)->world, kind, slots[i], &entity);
        if (is_left_out(vm_of(lua), &entity)) continue;
        api_push_entity(lua, &entity);
        lua_rawseti(lua, -2, ++listed);
    }
    return 1;
}

static int by_id(const void *a, const void *b) {
    int64_t first = ((const found *)a)->id, second = ((const found *)b)->id;
    return (first > second) - (first < second);
}

/* Of a kind; and for actors of one type, unless that is NULL. */
static size_t find_all(lua_State *lua, orr_kind kind, const char *type, uint32_t *slots) {
    const orr_world *world = vm_of(lua)->world;
    size_t count = 0, slot_count = orr_world_slots(world, kind);
    found *items = (void *)slots;
    vm_charge(lua, 2 * (double)slot_count);
    orr_entity entity;
    bool sorted = true;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (!orr_world_entity(world, kind, slot, &entity) || (type && strcmp(entity.actor.name, type) != 0)) continue;
        if (is_left_out(vm_of(lua), &entity)) continue;
        sorted &= count == 0 || items[count - 1].id < entity.id;
        items[count++] = (found){entity.id, slot};
    }
    if (!sorted) qsort(items, count, sizeof *items, by_id);
    for (size_t i = 0; i < count; i++) memmove(&slots[i], &items[i].slot, sizeof *slots);
    return count;
}

static const char *type_argument(lua_State *lua, orr_kind kind, int index) {
    if (lua_isnoneornil(lua, index)) return NULL;
    luaL_argcheck(lua, kind == ORR_ACTOR, index, "only actors have types");
    nearest search = {.wanted = luaL_checkstring(lua, index)};
    const orr_config *config = orr_world_config(api_world(lua, "world"));
    orr_actor_type type;
    for (size_t i = 0; orr_actor_type_at(config, i, &type); i++)
        if (strcmp(type.name, search.wanted) == 0) return search.wanted;
    for (size_t i = 0; orr_actor_type_at(config, i, &type); i++) nearest_offer(&search, type.name);
    vm_fail(lua, "unknown type of actor '%.80s'%s", search.wanted, search.hint);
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
    values_set_text(lua, "phase", status.phase == ORR_PLAYING ? "playing" : "intermission");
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
        json_find_tunable(key, (place){0}, &found);
        problems_conclude(&found, &error);
        vm_charge(lua, 10000);
        vm_fail(lua, "%s", error.message);
    }
    values_push(lua, value);
    return 1;
}

static orr_kind own_kind(lua_State *lua) {
    return (orr_kind)lua_tointeger(lua, lua_upvalueindex(1));
}

/* A zone may be given by its name. */
static int64_t id_argument(lua_State *lua, orr_kind kind) {
    bool named = kind == ORR_ZONE && lua_type(lua, 1) == LUA_TSTRING;
    return named ? orr_world_zone_named(vm_of(lua)->world, lua_tostring(lua, 1)) : luaL_checkinteger(lua, 1);
}

static int world_one(lua_State *lua) {
    const orr_world *world = api_world(lua, "world");
    orr_kind kind = own_kind(lua);
    if (kind != ORR_SHIP && kind != ORR_ACTOR) vm_charge(lua, (double)orr_world_slots(world, kind) / 8);
    orr_entity entity;
    if (!orr_world_find(world, kind, id_argument(lua, kind), &entity) || is_hidden(vm_of(lua), &entity))
        return api_nil(lua);
    api_push_entity(lua, &entity);
    return 1;
}

static int world_all(lua_State *lua) {
    orr_kind kind = own_kind(lua);
    const char *type = type_argument(lua, kind, 1);
    uint32_t *slots = room_for_slots(lua, kind);
    return push_slots(lua, kind, slots, find_all(lua, kind, type, slots));
}

static int world_count(lua_State *lua) {
    orr_kind kind = kind_argument(lua, 1);
    const char *type = type_argument(lua, kind, 2);
    const orr_world *world = api_world(lua, "world");
    size_t count = kind == ORR_ROID ? (size_t)orr_world_status(world).roids : orr_world_slots(world, kind);
    lua_pushinteger(lua, (lua_Integer)(type || vm_of(lua)->bot || (kind == ORR_SHIP && vm_of(lua)->joins_to_come)
                                           ? find_all(lua, kind, type, room_for_slots(lua, kind))
                                           : count));
    return 1;
}

static double coordinate_argument(lua_State *lua, int index) {
    double number = luaL_checknumber(lua, index);
    luaL_argcheck(lua, fabs(number) <= 1e9, index, "choose -1e9 to 1e9");
    return number;
}

static orr_point point_argument(lua_State *lua, int index) {
    double x = coordinate_argument(lua, index);
    return (orr_point){x, coordinate_argument(lua, index + 1)};
}

static int world_in_circle(lua_State *lua) {
    orr_point centre = point_argument(lua, 1);
    double radius = coordinate_argument(lua, 3);
    orr_kind kind = kind_argument(lua, 4);
    charge_for_box(lua, kind, centre, centre, radius, 2);
    uint32_t *slots = room_for_slots(lua, kind);
    return push_slots(lua, kind, slots, orr_world_in_circle(vm_of(lua)->world, kind, centre, radius, slots));
}

static int world_in_zone(lua_State *lua) {
    const orr_world *world = api_world(lua, "world");
    int64_t zone = id_argument(lua, ORR_ZONE);
    orr_kind kind = kind_argument(lua, 2);
    orr_entity area;
    if (orr_world_find(world, ORR_ZONE, zone, &area))
        charge_for_box(lua, kind, PLACE_OF(&area), PLACE_OF(&area), area.radius, 2);
    uint32_t *slots = room_for_slots(lua, kind);
    return push_slots(lua, kind, slots, orr_world_in_zone(world, kind, zone, slots));
}

static int world_teams(lua_State *lua) {
    orr_team teams[ORR_TEAM_MAX];
    size_t count = orr_world_teams(api_world(lua, "world"), teams);
    vm_charge(lua, 100 + 12 * (double)count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(lua, 0, 3);
        values_set_int(lua, "team", teams[i].team);
        values_set_int(lua, "score", teams[i].score);
        values_set_int(lua, "ships", teams[i].ships);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static double radius_argument(lua_State *lua, int index) {
    const orr_config *config = orr_world_config(api_world(lua, "world"));
    double radius = luaL_optnumber(lua, index, orr_config_flight_rules(config).radius);
    luaL_argcheck(lua, radius > 0 && radius <= 1e4, index, "choose above 0, and up to 10000");
    return radius;
}

static int world_clearance(lua_State *lua) {
    orr_point from = point_argument(lua, 1), to = point_argument(lua, 3);
    const orr_world *world = api_world(lua, "world");
    double radius = radius_argument(lua, 5);
    vm_charge(lua, 50);
    charge_for_box(lua, ORR_TERRAIN, from, to, radius, 10);
    lua_pushnumber(lua, orr_world_circle_clearance(world, from, to, radius));
    return 1;
}

static int world_raycast(lua_State *lua) {
    static const orr_wire_field members[] = {HIT(id, INT), HIT(x, REAL), HIT(y, REAL), HIT(nx, REAL), HIT(ny, REAL)};
    orr_point from = point_argument(lua, 1), to = point_argument(lua, 3);
    orr_ray_hit hit;
    bool stopped = orr_world_raycast(api_world(lua, "world"), from, to, &hit);
    vm_charge(lua, 50);
    charge_for_box(lua, ORR_TERRAIN, from, stopped ? PLACE_OF(&hit) : to, 0, 4);
    if (!stopped) return api_nil(lua);
    lua_createtable(lua, 0, COUNT_OF(members));
    set_members(lua, &hit, members, COUNT_OF(members));
    return 1;
}

static int world_path(lua_State *lua) {
    orr_point from = point_argument(lua, 1), to = point_argument(lua, 3);
    double radius = radius_argument(lua, 5);
    vm_charge(lua, 50);
    charge_for_box(lua, ORR_TERRAIN, from, to, radius, 1);
    orr_path path = orr_world_path(api_world(lua, "world"), from, to, radius);
    vm_charge(lua, (path.work ? 1000 : 0) + 5 * (double)path.work + 10 * (double)path.points.count);
    if (path.points.count == 0) return api_nil(lua);
    values_push_points(lua, path.points);
    return 1;
}

static int refuse_read(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    nearest search = order_nearest_key(lua, 1, luaL_checkstring(lua, 2));
    vm_fail(lua, "world has no '%.80s'%s", search.wanted, search.hint);
}

void api_open_world(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"tick", world_tick},   {"status", world_status},       {"tunable", world_tunable},
        {"teams", world_teams}, {"in_zone", world_in_zone},     {"clearance", world_clearance},
        {"count", world_count}, {"in_circle", world_in_circle}, {"raycast", world_raycast},
        {"path", world_path},   {"objects", api_objects},       {0},
    };
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, api_gear_functions, 0);
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        lua_pushinteger(lua, kind);
        lua_pushcclosure(lua, world_one, 1);
        lua_setfield(lua, -2, orr_kind_name(kind));
        /* Where the plural is the same word, as for terrain, the list takes the name. */
        lua_pushinteger(lua, kind);
        lua_pushcclosure(lua, world_all, 1);
        lua_setfield(lua, -2, orr_kind_describe(kind)->plural);
    }
    lua_pushnil(lua);
    watch_set_metamethods(lua, lua_gettop(lua) - 1, (const luaL_Reg[]){{"__index", refuse_read}, {0}});
    lua_setglobal(lua, "world");
}

/* What a mode may read of a ship's input, abilities, ammunition and effects. These are calls of their own, so that a
 * list of ships stays cheap. Each gives nil for a ship or an actor that is not there. */
#include "base/maths.h"
#include "base/nearest.h"
#include "server/game/mode/api.h"
#include "server/game/mode/values.h"

static void set(lua_State *lua, const char *key, orr_value value) {
    values_push(lua, value);
    lua_setfield(lua, -2, key);
}

static double seconds_of(const orr_world *world, double ticks) {
    return ticks / orr_config_number(orr_world_config(world), "world.tick_rate");
}

static int push_nil(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

static int world_input(lua_State *lua) {
    orr_entity ship;
    if (!orr_world_ship(api_world(lua, "world"), luaL_checkinteger(lua, 1), &ship)) return push_nil(lua);
    orr_command command = {ORR_CMD_INPUT, ship.id, .input = ship.ship.input};
    vm_charge(lua, 50);
    lua_newtable(lua);
    const orr_field *field;
    for (size_t i = 0; (field = orr_schema_field(orr_command_schema(ORR_CMD_INPUT), i)); i++)
        set(lua, field->name, orr_command_get(&command, field));
    return 1;
}

static void push_ability(lua_State *lua, const orr_world *world, const orr_ability_state *state,
                         const orr_ability *ability) {
    int64_t loaded = state->reload_ticks > 0 ? 0 : most_int(0, ability->magazine - state->spent);
    if (ability->pool) loaded = least_int(loaded, state->ammo);
    lua_newtable(lua);
    set(lua, "name", (orr_value){ORR_TEXT, .text = ability->name});
    set(lua, "cooldown_s", (orr_value){ORR_REAL, .real = seconds_of(world, state->wait)});
    set(lua, "reload_s", (orr_value){ORR_REAL, .real = seconds_of(world, (double)state->reload_ticks)});
    set(lua, "uses", (orr_value){ORR_INT, .integer = state->uses});
    if (ability->magazine) set(lua, "loaded", (orr_value){ORR_INT, .integer = loaded});
    if (ability->pool) set(lua, "ammo", (orr_value){ORR_INT, .integer = state->ammo});
}

static int world_abilities(lua_State *lua) {
    static const char *const buttons[ORR_BUTTONS] = {"weapon", "ability1", "ability2", "ability3", "ability4"};
    const orr_world *world = api_world(lua, "world");
    orr_flight ship;
    if (!orr_world_flight(world, luaL_checkinteger(lua, 1), &ship)) return push_nil(lua);
    vm_charge(lua, 300);
    lua_newtable(lua);
    for (size_t i = 0; i < ORR_BUTTONS; i++) {
        orr_ability ability;
        if (ship.buttons[i].ability <= 0 ||
            !orr_ability_at(orr_world_config(world), (size_t)ship.buttons[i].ability, &ability))
            continue;
        push_ability(lua, world, &ship.buttons[i], &ability);
        lua_setfield(lua, -2, buttons[i]);
    }
    return 1;
}

static int world_ammo(lua_State *lua) {
    const orr_world *world = api_world(lua, "world");
    int64_t id = luaL_checkinteger(lua, 1);
    nearest search = {.wanted = luaL_checkstring(lua, 2)};
    orr_ability ability;
    for (size_t i = 1; orr_ability_at(orr_world_config(world), i, &ability); i++) {
        vm_charge(lua, 30);
        if (!ability.pool || strcmp(ability.ammo, search.wanted) != 0) continue;
        if (!orr_world_ship(world, id, &(orr_entity){0})) return push_nil(lua);
        lua_pushinteger(lua, orr_world_ammo(world, id, search.wanted));
        return 1;
    }
    vm_charge(lua, 10000);
    for (size_t i = 1; orr_ability_at(orr_world_config(world), i, &ability); i++)
        if (ability.pool) nearest_offer(&search, ability.ammo);
    vm_fail(lua, "unknown pool of ammo '%.80s'%s", search.wanted, search.hint);
}

static int world_effects(lua_State *lua) {
    const orr_world *world = api_world(lua, "world");
    int64_t id = luaL_checkinteger(lua, 1);
    orr_kind kind =
        luaL_checkoption(lua, 2, "ship", (const char *const[]){"ship", "actor", NULL}) ? ORR_ACTOR : ORR_SHIP;
    if (!orr_world_find(world, kind, id, &(orr_entity){0})) return push_nil(lua);
    vm_charge(lua, 20);
    lua_newtable(lua);
    orr_effect effect;
    for (size_t i = 0; orr_effect_at(orr_world_config(world), i, &effect); i++) {
        int64_t ticks = orr_world_effect(world, kind, id, i);
        vm_charge(lua, ticks ? 50 : 5);
        if (ticks) set(lua, effect.name, (orr_value){ORR_REAL, .real = seconds_of(world, (double)ticks)});
    }
    return 1;
}

const luaL_Reg api_gear_functions[] = {
    {"input", world_input}, {"abilities", world_abilities}, {"ammo", world_ammo}, {"effects", world_effects}, {0},
};

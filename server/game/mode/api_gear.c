/* What a mode may read of a ship's input, abilities, ammunition and effects. These are calls of their own, so that a
 * list of ships stays cheap. Each gives nil for a ship or an actor that is not there. */
#include "base/maths.h"
#include "base/nearest.h"
#include "server/game/mode/api.h"
#include "server/game/mode/values.h"

static double seconds_of(const orr_world *world, double ticks) {
    return ticks / orr_config_number(orr_world_config(world), "world.tick_rate");
}

static int world_input(lua_State *lua) {
    orr_entity ship;
    if (!orr_world_ship(api_world(lua, "world"), luaL_checkinteger(lua, 1), &ship)) return api_nil(lua);
    orr_command command = {ORR_CMD_INPUT, ship.id, .input = ship.ship.input};
    vm_charge(lua, 50);
    values_push_command(lua, &command);
    return 1;
}

static void push_ability(lua_State *lua, const orr_world *world, const orr_ability_state *state,
                         const orr_ability *ability) {
    int64_t loaded = state->reload_ticks > 0 ? 0 : most_int(0, ability->magazine - state->spent);
    if (ability->pool) loaded = least_int(loaded, state->ammo);
    lua_newtable(lua);
    values_set_text(lua, "name", ability->name);
    values_set_real(lua, "cooldown_s", seconds_of(world, state->wait));
    values_set_real(lua, "reload_s", seconds_of(world, (double)state->reload_ticks));
    values_set_int(lua, "uses", state->uses);
    if (ability->magazine) values_set_int(lua, "loaded", loaded);
    if (ability->pool) values_set_int(lua, "ammo", state->ammo);
}

static int world_abilities(lua_State *lua) {
    static const char *const buttons[ORR_BUTTONS] = {"weapon", "ability1", "ability2", "ability3", "ability4"};
    const orr_world *world = api_world(lua, "world");
    orr_flight ship;
    if (!orr_world_flight(world, luaL_checkinteger(lua, 1), &ship)) return api_nil(lua);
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
        if (!orr_world_ship(world, id, &(orr_entity){0})) return api_nil(lua);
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
    if (!orr_world_find(world, kind, id, &(orr_entity){0})) return api_nil(lua);
    vm_charge(lua, 20);
    lua_newtable(lua);
    orr_effect effect;
    for (size_t i = 0; orr_effect_at(orr_world_config(world), i, &effect); i++) {
        int64_t ticks = orr_world_effect(world, kind, id, i);
        vm_charge(lua, ticks ? 50 : 5);
        if (ticks) values_set_real(lua, effect.name, seconds_of(world, (double)ticks));
    }
    return 1;
}

const luaL_Reg api_gear_functions[] = {
    {"input", world_input}, {"abilities", world_abilities}, {"ammo", world_ammo}, {"effects", world_effects}, {0},
};

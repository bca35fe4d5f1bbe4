/* The arguments of bot.think, and what it returns. */
#include "base/nearest.h"
#include "proto/json/reader.h"
#include "server/game/mode/api.h"
#include "server/game/mode/values.h"
#include "server/game/mode/watch.h"

#define NUMBER_MAX 1e9

static void push_question(lua_State *lua, const orr_question *question) {
    lua_createtable(lua, 0, 3);
    values_set_text(lua, "key", question->key);
    values_set_text(lua, "text", question->text);
    values_set(lua, "choices", (orr_value){ORR_TEXTS, question->choices.count, .texts = question->choices.items});
}

/* A reader that is given no table takes the value on top of the stack, and leaves it there. */

static double read_number(lua_State *lua, const char *name, const char *key, bool required) {
    int type = lua_getfield(lua, -1, key);
    double number = lua_tonumber(lua, -1);
    if (type == LUA_TNIL ? required : type != LUA_TNUMBER || !(fabs(number) <= NUMBER_MAX))
        vm_fail(lua, "bot.think: %s.%s must be a number from %g to %g", name, key, -NUMBER_MAX, NUMBER_MAX);
    lua_pop(lua, 1);
    return number;
}

static bool has_field(lua_State *lua, const char *key) {
    bool has = lua_getfield(lua, -1, key) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

/* Only a ship's table has `alive`, and only an actor's has `last_ship`. */
static order read_order(lua_State *lua, int table, const char *name) {
    lua_getfield(lua, table, name);
    if (!lua_toboolean(lua, -1)) return (order){lua_isnil(lua, -1) ? ORDER_LEFT_OUT : ORDER_NEVER};
    if (!lua_istable(lua, -1))
        vm_fail(lua, "bot.think: %s is a %s; give a ship, an actor, a table with x and y, or false", name,
                luaL_typename(lua, -1));
    order given = {ORDER_GIVEN, has_field(lua, "alive") ? ORR_SHIP : ORR_ACTOR};
    given.place.x = read_number(lua, name, "x", true);
    given.place.y = read_number(lua, name, "y", true);
    given.velocity.x = read_number(lua, name, "vx", false);
    given.velocity.y = read_number(lua, name, "vy", false);
    if (given.kind == ORR_SHIP || has_field(lua, "last_ship")) {
        lua_getfield(lua, -1, "id");
        given.id = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    return given;
}

static unsigned read_button(lua_State *lua) {
    if (lua_type(lua, -1) == LUA_TSTRING && strcmp(lua_tostring(lua, -1), "fire") == 0) return 1;
    lua_Integer button = lua_type(lua, -1) == LUA_TNUMBER ? lua_tointeger(lua, -1) : 0;
    if (button < 1 || button >= ORR_BUTTONS)
        vm_fail(lua, "bot.think: press takes \"fire\", an action button from 1 to %d, a list of those, or false",
                ORR_BUTTONS - 1);
    return 1u << button;
}

static unsigned read_buttons(lua_State *lua) {
    if (!lua_istable(lua, -1)) return lua_toboolean(lua, -1) ? read_button(lua) : 0;
    unsigned buttons = 0;
    int entries = watch_push_entries(lua, lua_gettop(lua));
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1)) buttons |= read_button(lua);
    lua_pop(lua, 1);
    return buttons;
}

/* By its number or its text. */
static int64_t read_choice(lua_State *lua, const orr_question *question) {
    if (!lua_toboolean(lua, -1)) return 0;
    lua_Integer choice = lua_type(lua, -1) == LUA_TNUMBER ? lua_tointeger(lua, -1) : 0;
    for (size_t i = question->choices.count; i > 0 && lua_type(lua, -1) == LUA_TSTRING; i--)
        if (strcmp(lua_tostring(lua, -1), question->choices.items[i - 1]) == 0) choice = (lua_Integer)i;
    if (choice < 1 || (size_t)choice > question->choices.count)
        vm_fail(lua, "bot.think: choose must be a number from 1 to %zu, or the text of a choice of \"%s\"",
                question->choices.count, question->key);
    return choice;
}

static void check_keys(lua_State *lua) {
    static const char *const keys[] = {"go", "attack", "aim", "press", "choose", NULL};
    int entries = watch_push_entries(lua, lua_gettop(lua));
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1)) {
        nearest search = {.wanted = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : luaL_typename(lua, -2)};
        if (json_key_listed(search.wanted, keys)) continue;
        nearest_offer_all(&search, keys);
        vm_fail(lua, "bot.think may return go, attack, aim, press and choose, but not '%.80s'%s", search.wanted,
                search.hint);
    }
    lua_pop(lua, 1);
}

orders api_think(lua_State *lua) {
    const sight *bot = vm_of(lua)->bot;
    orr_question question;
    bool asked = orr_world_question(bot->world, bot->self.id, &question);
    api_push_entity(lua, &bot->self);
    if (asked) push_question(lua, &question);
    lua_call(lua, 1 + asked, 1);

    orders given = {0};
    if (!lua_toboolean(lua, -1)) return given;
    if (!lua_istable(lua, -1))
        vm_fail(lua, "bot.think returned a %s; return a table such as {go = place}, or nothing",
                luaL_typename(lua, -1));
    check_keys(lua);
    int table = lua_gettop(lua);
    given.go = read_order(lua, table, "go");
    given.attack = read_order(lua, table, "attack");
    given.aim = read_order(lua, table, "aim");
    given.presses = lua_getfield(lua, table, "press") != LUA_TNIL;
    given.buttons = read_buttons(lua);
    lua_getfield(lua, table, "choose");
    given.choice = asked ? read_choice(lua, &question) : 0;
    return given;
}

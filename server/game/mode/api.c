#include "server/game/mode/api.h"

#include "base/maths.h"
#include "base/nearest.h"
#include "proto/json/notes.h"
#include "server/game/content/content.h"
#include "server/game/mode/library.h"
#include "server/game/mode/params.h"
#include "server/game/mode/values.h"
#include "server/game/mode/watch.h"

const orr_world *api_world(lua_State *lua, const char *what) {
    const vm *self = vm_of(lua);
    if (!self->loaded)
        vm_fail(lua, "%s is for handlers, such as on.round_start; a mode is loaded before it has a world", what);
    return self->world;
}

static const orr_world *world_to_change(lua_State *lua, const char *what) {
    if (vm_of(lua)->bot) vm_fail(lua, "bot.think only reads, so it cannot use %s; return what the bot should do", what);
    return api_world(lua, what);
}

/* ---- cmd ---- */

static bool is_here_or_leaving(const orr_world *world, int64_t ship) {
    orr_events events = orr_world_events(world);
    bool found = orr_world_ship(world, ship, &(orr_entity){0});
    for (size_t i = 0; !found && i < events.count; i++)
        found = events.items[i].type == ORR_EVENT_LEAVE && events.items[i].ship == ship;
    return found;
}

static void print_notes(const vm *self, const mode_command *given) {
    problems notes = {0};
    if (given->command.type == ORR_CMD_SAVE && !is_here_or_leaving(self->world, given->command.ship))
        problems_add(&notes, (place){given->at},
                     "there is no ship %lld, so nothing is saved; on.leave is the last chance",
                     (long long)given->command.ship);
    notes_on_command(&given->command, (place){given->at}, &notes);
    orr_error line;
    if (!problems_conclude(&notes, &line)) vm_tell(self, MODE_PRINTED, line.message);
}

/* Takes the last command back if it sets something wrongly, since `pcall` may catch the error. */
static bool check_last(const mode_code *code, mode_commands *given, orr_error *error) {
    problems found = {0};
    mode_check_command(code, &given->items[given->count - 1].command, (place){0}, &found);
    content_check_command(&given->items[given->count - 1].command, (place){0}, &found);
    if (problems_conclude(&found, error)) return true;
    mode_commands_truncate(given, given->count - 1);
    return false;
}

static int give_command(lua_State *lua) {
    enum { INSTRUCTIONS = 50 };
    orr_command_type type = (orr_command_type)lua_tointeger(lua, lua_upvalueindex(1));
    const char *name = orr_command_schema(type)->name;
    world_to_change(lua, "cmd");
    if (lua_isnone(lua, 1)) lua_newtable(lua);
    if (!lua_istable(lua, 1)) vm_fail(lua, "cmd.%s takes a table of fields: cmd.%s{...}", name, name);
    vm_charge(lua, INSTRUCTIONS);
    bool saves = type == ORR_CMD_SAVE;
    if (saves && !vm_of(lua)->saves)
        vm_fail(lua, "write cmd.save in full, at least once; that is how the server knows to load players' data");
    const value_rules rules = {name, MODE_TABLE_BYTES_MAX, saves, saves ? ORR_TABLE_BYTES_MAX : 0};
    const buffer *fields = values_pack_argument(lua, 1, &rules);
    char at[MODE_PLACE_SIZE];
    vm_place(lua, at);
    orr_error error;
    mode_commands *given = &vm_of(lua)->data->commands;
    if (!mode_commands_add(given, type, fields, at, &error) || !check_last(vm_of(lua)->code, given, &error))
        vm_fail(lua, "%s", error.message);
    print_notes(vm_of(lua), &given->items[given->count - 1]);
    return 0;
}

static int refuse_command(lua_State *lua) {
    nearest search = {.wanted = library_to_text(lua, 2, NULL)};
    for (orr_command_type type = 0; orr_command_schema(type); type++)
        nearest_offer(&search, orr_command_schema(type)->name);
    vm_fail(lua, "unknown command '%.80s'%s", search.wanted, search.hint);
}

static void open_commands(lua_State *lua) {
    lua_newtable(lua);
    for (orr_command_type type = 0; orr_command_schema(type); type++) {
        lua_pushinteger(lua, type);
        lua_pushcclosure(lua, give_command, 1);
        lua_setfield(lua, -2, orr_command_schema(type)->name);
    }
    lua_pushnil(lua);
    watch_set_metamethods(lua, lua_gettop(lua) - 1, (const luaL_Reg[]){{"__index", refuse_command}, {0}});
    lua_setglobal(lua, "cmd");
}

/* ---- Timers ---- */

static const char *timer_name(const vm_handler *handler) {
    static const char prefix[] = "timer.";
    return strncmp(handler->name, prefix, strlen(prefix)) == 0 ? handler->name + strlen(prefix) : NULL;
}

vm_handler *api_find_timer(const vm *self, const char *name) {
    for (size_t i = 0; i < self->handler_count; i++) {
        const char *own = timer_name(&self->handlers[i]);
        if (own && strcmp(own, name) == 0) return &self->handlers[i];
    }
    return NULL;
}

static const char *timer_argument(lua_State *lua, int index) {
    const vm *self = vm_of(lua);
    const char *name = luaL_checkstring(lua, index);
    if (!api_find_timer(self, name)) {
        nearest search = {.wanted = name};
        for (size_t i = 0; i < self->handler_count; i++)
            if (timer_name(&self->handlers[i])) nearest_offer(&search, timer_name(&self->handlers[i]));
        vm_fail(lua, "there is no function timer.%.80s%s", name, search.hint);
    }
    return name;
}

static int set_timer(lua_State *lua, bool repeats) {
    const orr_world *world = world_to_change(lua, repeats ? "every" : "after");
    double seconds = luaL_checknumber(lua, 1);
    luaL_argcheck(lua, seconds >= 0 && seconds <= 1e9, 1, "choose 0 to 1e9 seconds");
    int64_t ticks = most_int(round_int(seconds * orr_config_number(orr_world_config(world), "world.tick_rate")), 1);
    mode_timer timer = {orr_world_tick(world) + ticks, ticks, repeats};
    snprintf(timer.name, sizeof timer.name, "%s", timer_argument(lua, 2));
    const value_rules rules = {"the timer's data", MODE_TIMER_BYTES_MAX, .read_back = true};
    if (!lua_isnoneornil(lua, 3)) timer.data = *values_pack_argument(lua, 3, &rules);
    orr_error error;
    vm_charge(lua, 50);
    if (!mode_timers_add(vm_of(lua)->data, &timer, &error)) vm_fail(lua, "%s", error.message);
    return 0;
}

static int after(lua_State *lua) {
    return set_timer(lua, false);
}

static int every(lua_State *lua) {
    return set_timer(lua, true);
}

static int cancel(lua_State *lua) {
    world_to_change(lua, "cancel");
    mode_data *data = vm_of(lua)->data;
    vm_charge(lua, (double)data->timer_count / 4);
    mode_timers_cancel(data, timer_argument(lua, 1));
    return 0;
}

/* ---- report ---- */

static int report(lua_State *lua) {
    world_to_change(lua, "report");
    luaL_checktype(lua, 1, LUA_TTABLE);
    const buffer *packed = values_pack_argument(lua, 1, &(value_rules){"report", MODE_TABLE_BYTES_MAX});
    buffer *kept = &vm_of(lua)->data->report;
    kept->size = 0;
    buffer_append(kept, packed->data, packed->size);
    return 0;
}

void api_open(lua_State *lua) {
    open_commands(lua);
    lua_register(lua, "after", after);
    lua_register(lua, "every", every);
    lua_register(lua, "cancel", cancel);
    lua_register(lua, "report", report);
    lua_register(lua, "print", api_print);
}

/* A handler is all or nothing. What it does outside Lua can be taken back from a checkpoint, and what it does inside
 * from the journals of watch.c. It succeeds only if what it leaves can be saved. */
#include "server/game/mode/handlers.h"

#include <assert.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/maths.h"
#include "server/game/mode/api.h"
#include "server/game/mode/order.h"
#include "server/game/mode/program.h"
#include "server/game/mode/state.h"
#include "server/game/mode/values.h"
#include "server/game/mode/variables.h"
#include "server/game/mode/watch.h"

static void copy_buffer(buffer *to, const buffer *from) {
    to->size = 0;
    buffer_append(to, from->data, from->size);
}

/* For work on what has been checked. */
static void call_surely(vm *machine, vm_work *work) {
    orr_error error;
    if (!vm_call_unlimited(machine, work, machine->data, &error)) abort();
}

/* Raises an error if what has been written cannot be saved. */
static void commit(lua_State *lua, void (*check_state)(lua_State *lua)) {
    variables_collect(lua);
    vm_of(lua)->state_unchecked = true;
    check_state(lua);
    variables_check(lua);
    vm_of(lua)->state_unchecked = false;
    watch_keep(lua);
    order_forget_cursors(lua);
}

static void restore(lua_State *lua, void *context) {
    const mode_data *data = context;
    state_restore(lua, &data->state);
    watch_keep(lua);
    variables_restore(lua, &data->variables);
    commit(lua, state_check_all);
}

static void save(lua_State *lua, void *context) {
    mode_data *data = context;
    state_save(lua, &data->state);
    variables_save(lua, &data->variables);
}

void handlers_save(const handlers *self) {
    call_surely(self->vm, save);
}

bool handlers_open(handlers *self, mode_data *data, orr_error *error) {
    vm *machine = self->vm;
    machine->data = data;
    if (!program_load(machine, error) || (data->state.size > 0 && !vm_call_unlimited(machine, restore, data, error)))
        return false;
    size_t count = 0;
    while (orr_event_schema((orr_event_type)count)) count++;
    self->events = mem_alloc(count, sizeof(vm_handler *));
    for (size_t type = 0; type < count; type++) {
        char name[MODE_NAME_SIZE];
        snprintf(name, sizeof name, "on.%s", orr_event_schema((orr_event_type)type)->name);
        self->events[type] = program_handler(machine, name);
    }
    self->tick = program_handler(machine, "on.tick");
    self->refused = program_handler(machine, "on.refused");
    self->reload = program_handler(machine, "on.reload");
    self->think = program_handler(machine, "bot.think");
    return true;
}

void handlers_close(handlers *self) {
    vm_destroy(self->vm);
    free(self->events);
    buffer_free(&self->report);
    *self = (handlers){0};
}

/* ---- One call ---- */

/* The argument is whichever of these is not NULL. */
typedef struct invocation {
    vm_handler *handler;
    const orr_event *event;
    const buffer *data;
    const mode_command *refused;
    const orr_result *result;
} invocation;

static void push_refusal(lua_State *lua, const invocation *call) {
    lua_createtable(lua, 0, 5);
    values_set_int(lua, "tick", orr_world_tick(vm_of(lua)->world) - 1);
    values_set_text(lua, "cmd", orr_command_schema(call->refused->command.type)->name);
    values_set_text(lua, "reason", call->result->error.message);
    values_set_text(lua, "at", call->refused->at);
    values_push_packed(lua, &(buffer){(uint8_t *)call->refused->fields, call->refused->fields_size});
    lua_setfield(lua, -2, "fields");
}

static void invoke(lua_State *lua, void *context) {
    const invocation *call = context;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->handler->reference);
    if (call->event) values_push_event(lua, call->event);
    if (call->data) values_push_packed(lua, call->data);
    if (call->refused) push_refusal(lua, call);
    lua_call(lua, lua_gettop(lua) - 1, 0);
    vm_lift_limits(lua);
    commit(lua, state_check_changes);
}

static void undo(lua_State *lua, void *context) {
    (void)context;
    vm *self = vm_of(lua);
    watch_undo(lua);
    variables_assign(lua);
    if (self->state_unchecked) state_check_all(lua);
    self->state_unchecked = false;
    if (!self->cache_from_loading) variables_empty_cache(lua);
    order_forget_cursors(lua);
}

static bool call_or_undo(handlers *self, invocation *call) {
    vm *machine = self->vm;
    mode_data *data = machine->data;
    size_t commands = data->commands.count, timers = data->timer_count;
    uint64_t random = data->random;
    copy_buffer(&self->report, &data->report);

    orr_error error;
    machine->instructions_left = call->handler->instructions_left;
    machine->handler = call->handler->name;
    bool done = vm_call(machine, invoke, call, call->handler->at, &error);
    call->handler->instructions_left = machine->instructions_left;
    mode_timers_settle(data, done, timers);
    if (done) return true;

    /* Checking all of `state` again is work too, or a large one and many events could hold up the room. */
    if (machine->state_unchecked) call->handler->instructions_left -= (int64_t)machine->state_bytes;
    call->handler->stopped |= machine->stopped || call->handler->instructions_left < 0;
    /* What loading put in the cache cannot be emptied, and what filled the memory may be where no journal is kept. */
    self->step->needs_loading |= machine->cache_from_loading || machine->out_of_memory;
    mode_commands_truncate(&data->commands, commands);
    data->random = random;
    copy_buffer(&data->report, &self->report);
    call_surely(machine, undo);
    vm_tell(machine, MODE_MISTAKE, error.message);
    return false;
}

/* A handler that has passed a limit has been reported, and rests for what is left of the tick. */
static bool call(handlers *self, invocation wanted) {
    if (wanted.handler->stopped) return false;
    bool done = call_or_undo(self, &wanted);
    if (self->step->trail) {
        handlers_save(self);
        state_trail_add(self->step->trail, wanted.handler->at, &self->vm->data->state);
    }
    return done;
}

/* ---- Bots ---- */

static void swap_caches(lua_State *lua, void *context) {
    (void)context;
    variables_swap_caches(lua);
}

static void lend_cache(handlers *self, bool to_bots) {
    if (self->bots_have_cache != to_bots) call_surely(self->vm, swap_caches);
    self->bots_have_cache = to_bots;
}

typedef struct thought {
    const vm_handler *handler;
    orders given;
} thought;

/* watch.c refuses any write to what a handler can reach. A local that was assigned shows only afterwards. */
static void think(lua_State *lua, void *context) {
    thought *call = context;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->handler->reference);
    call->given = api_think(lua);
    vm_lift_limits(lua);
    variables_collect(lua);
    watch_keep(lua);
    order_forget_cursors(lua);
}

static void forget_thoughts(lua_State *lua, void *context) {
    undo(lua, context);
    variables_empty_cache(lua);
    if (vm_of(lua)->bytes > MODE_MEMORY_BYTES_MAX / 2) lua_gc(lua, LUA_GCCOLLECT);
}

bool handlers_think(handlers *self, const sight *bot, uint64_t random, orders *given, orr_error *error) {
    vm *machine = self->vm;
    if (!self->bots_have_cache) self->think->instructions_left = MODE_INSTRUCTIONS_MAX;
    if (self->think->stopped) return true;
    lend_cache(self, true);
    machine->world = bot->world;
    machine->bot = bot;
    machine->bot_random = random;
    machine->instructions_left = self->think->instructions_left;
    machine->handler = self->think->name;
    size_t bytes = machine->bytes;
    thought call = {self->think};
    bool done = vm_call(machine, think, &call, self->think->at, error);
    machine->bot = NULL;
    self->think->instructions_left = machine->instructions_left;
    self->think->stopped = machine->stopped;
    /* What bots keep must never be why a handler runs out of memory. */
    bool hoards = bytes <= MODE_MEMORY_BYTES_MAX / 2 && machine->bytes > MODE_MEMORY_BYTES_MAX / 2;
    if (!done || hoards) call_surely(machine, forget_thoughts);
    if (done) *given = call.given;
    return done;
}

/* ---- One tick ---- */

static void call_for_refusals(handlers *self) {
    const handled_step *step = self->step;
    const vm *machine = self->vm;
    for (size_t i = 0; step->results && i < step->given->count; i++) {
        const mode_command *item = &step->given->items[i];
        if (step->results[i].accepted) continue;
        if (self->refused) {
            call(self, (invocation){self->refused, .refused = item, .result = &step->results[i]});
        } else {
            orr_error line;
            error_set(&line, "%s: %s was refused: %s", item->at, orr_command_schema(item->command.type)->name,
                      step->results[i].error.message);
            vm_tell(machine, MODE_PRINTED, line.message);
        }
    }
}

static void call_for_events(handlers *self) {
    vm *machine = self->vm;
    mode_data *data = machine->data;
    while (machine->events_to_come.count > 0) {
        const orr_event *event = machine->events_to_come.items++;
        machine->events_to_come.count--;
        machine->joins_to_come -= event->type == ORR_EVENT_JOIN && machine->joins_to_come > 0;
        if (event->type == ORR_EVENT_ROUND_START) {
            for (size_t i = 0; i < data->timer_count; i++) data->timers[i].status = MODE_TIMER_OVER;
            data->report.size = 0;
        }
        for (size_t i = 0; event->type == ORR_EVENT_ROUND_OVER && i < data->timer_count; i++)
            if (data->timers[i].repeats) data->timers[i].status = MODE_TIMER_OVER;
        vm_handler *handler = self->events[event->type];
        if (handler) call(self, (invocation){handler, .event = event});
        if (event->type == ORR_EVENT_ROUND_OVER) copy_buffer(self->step->round_report, &data->report);
    }
}

static bool call_timer(handlers *self, const mode_timer *timer) {
    const vm *machine = self->vm;
    vm_handler *handler = api_find_timer(machine, timer->name);
    if (handler) return call(self, (invocation){handler, .data = &timer->data});
    orr_error error;
    error_set(&error, "%s: a timer is due, but there is no longer a function timer.%s", machine->code->path,
              timer->name);
    vm_tell(machine, MODE_MISTAKE, error.message);
    return false;
}

/* A timer that repeats is set again before its call, which may cancel it. One that fails is tried again as long after
 * as it first waited, but within a second, so that mended code soon takes over. */
static void call_for_timers(handlers *self) {
    const vm *machine = self->vm;
    mode_data *data = machine->data;
    int64_t now = orr_world_tick(machine->world);
    for (size_t i = 0; i < data->timer_count; i++) {
        if (data->timers[i].status != MODE_TIMER_WAITING || data->timers[i].tick > now) continue;
        data->timers[i].status = MODE_TIMER_OVER;
        const mode_timer timer = data->timers[i]; /* The list may move. */
        if (timer.repeats) mode_timers_set_again(data, &timer, now + timer.delay_ticks);
        if (call_timer(self, &timer) || timer.repeats) continue;
        int64_t second = round_int(orr_config_number(orr_world_config(machine->world), "world.tick_rate"));
        mode_timers_set_again(data, &timer, now + least_int(timer.delay_ticks, second));
    }
}

void handlers_run(handlers *self, const orr_world *world, handled_step *step) {
    vm *machine = self->vm;
    assert(machine->changed_count == 0);
    lend_cache(self, false);
    machine->world = world;
    machine->events_to_come = orr_world_events(world);
    bool hides_joiners = self->events[ORR_EVENT_JOIN] && orr_config_revision(orr_world_config(world)) >= 3;
    for (size_t i = 0; hides_joiners && i < machine->events_to_come.count; i++)
        machine->joins_to_come += machine->events_to_come.items[i].type == ORR_EVENT_JOIN;
    for (size_t i = 0; i < machine->handler_count; i++) {
        machine->handlers[i].instructions_left = MODE_INSTRUCTIONS_MAX;
        machine->handlers[i].stopped = false;
    }
    self->step = step;
    if (machine->data->reloaded && self->reload) call(self, (invocation){self->reload});
    machine->data->reloaded = false;
    call_for_refusals(self);
    call_for_events(self);
    call_for_timers(self);
    if (self->tick) call(self, (invocation){self->tick});
    mode_timers_remove_over(machine->data);
    self->step = NULL;
}

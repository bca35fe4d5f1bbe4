/* The state is packed once a tick, after the last handler, which both checks it and keeps it ready for a keyframe. If
 * it cannot be packed, the tick is undone and run again carefully: the state is then packed before every line, to find
 * the one at fault, and the handler that spoils it is undone alone. So a sound mode pays nothing for the search. */
#include "server/game/mode/handlers.h"

#include <stdlib.h>

#include "base/error.h"
#include "server/game/mode/api.h"
#include "server/game/mode/program.h"
#include "server/game/mode/values.h"

static void swap_buffers(buffer *a, buffer *b) {
    buffer kept = *a;
    *a = *b;
    *b = kept;
}

static void copy_buffer(buffer *to, const buffer *from) {
    to->size = 0;
    buffer_append(to, from->data, from->size);
}

static void set_state(lua_State *lua, void *packed) {
    program_set_state(lua, packed);
}

static bool restore_state(vm *machine, orr_error *error) {
    machine->instructions_left = MODE_LOAD_INSTRUCTIONS_MAX;
    return vm_call(machine, set_state, &machine->data->state, mode_code_name(machine->code), error);
}

bool handlers_open(handlers *self, mode_data *data, orr_error *error) {
    vm *machine = self->vm;
    machine->data = data;
    if (!program_load(machine, error) || (data->state.size > 0 && !restore_state(machine, error)) ||
        !program_pack_state(machine, &self->packed, error))
        return false;
    swap_buffers(&data->state, &self->packed);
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
    return true;
}

void handlers_close(handlers *self) {
    vm_destroy(self->vm);
    free(self->events);
    buffer_free(&self->packed);
    *self = (handlers){0};
}

/* ---- Undoing ---- */

/* Within a tick, commands and timers are only added, so counts are enough to go back to. */
typedef struct checkpoint {
    size_t commands, timers;
    uint64_t random;
    buffer report;
} checkpoint;

static checkpoint take_checkpoint(const mode_data *data) {
    checkpoint taken = {data->commands.count, data->timer_count, data->random};
    copy_buffer(&taken.report, &data->report);
    return taken;
}

static void undo(vm *machine, const checkpoint *before) {
    mode_data *data = machine->data;
    mode_commands_truncate(&data->commands, before->commands);
    while (data->timer_count > before->timers) buffer_free(&data->timers[--data->timer_count].data);
    data->random = before->random;
    copy_buffer(&data->report, &before->report);
    orr_error ignored; /* It was a state before, so it can be one again. */
    restore_state(machine, &ignored);
}

/* ---- One call ---- */

typedef struct pass {
    handlers *handlers;
    handled_step *step;
    bool careful, called;
} pass;

/* The argument is whichever of these is not NULL. */
typedef struct invocation {
    vm_handler *handler;
    const orr_event *event;
    const buffer *data;
    const mode_command *refused;
    const orr_result *result;
} invocation;

static void set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void push_refusal(lua_State *lua, const invocation *call) {
    lua_createtable(lua, 0, 5);
    lua_pushinteger(lua, orr_world_tick(vm_of(lua)->world) - 1);
    lua_setfield(lua, -2, "tick");
    set_text(lua, "cmd", orr_command_schema(call->refused->command.type)->name);
    set_text(lua, "reason", call->result->error.message);
    set_text(lua, "at", call->refused->at);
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
}

static void call_plainly(pass *self, invocation *call) {
    vm *machine = self->handlers->vm;
    size_t commands = machine->data->commands.count;
    orr_error error;
    machine->instructions_left = call->handler->instructions_left;
    bool done = vm_call(machine, invoke, call, call->handler->at, &error);
    call->handler->instructions_left = machine->instructions_left;
    if (done) return;
    mode_commands_truncate(&machine->data->commands, commands);
    call->handler->stopped |= machine->stopped;
    self->step->out_of_memory |= machine->out_of_memory;
    if (!self->careful) self->step->mistake(self->step->context, error.message);
}

static void call_carefully(pass *self, invocation *call) {
    vm *machine = self->handlers->vm;
    checkpoint before = take_checkpoint(machine->data);
    line_search search = {&self->handlers->packed};
    snprintf(search.culprit, sizeof search.culprit, "%s", call->handler->at);
    machine->watch_line = program_check_line;
    machine->watch_context = &search;
    call_plainly(self, call);
    machine->watch_line = NULL;
    orr_error error;
    if (program_pack_state(machine, search.packed, &error)) {
        swap_buffers(&machine->data->state, search.packed);
    } else {
        undo(machine, &before);
        error_prefix(&error, "%s%s", machine->code->folder, search.culprit);
        self->step->mistake(self->step->context, error.message);
    }
    /* Packing is work too, or a large state and many events could hold up the room. */
    call->handler->instructions_left -= (int64_t)(search.bytes / 16);
    call->handler->stopped |= call->handler->instructions_left < 0;
    buffer_free(&before.report);
}

/* A handler that has passed a limit has been reported, and rests for what is left of the tick. */
static void call(pass *self, invocation wanted) {
    if (wanted.handler->stopped) return;
    self->called = true;
    (self->careful ? call_carefully : call_plainly)(self, &wanted);
    orr_error ignored;
    handlers *all = self->handlers;
    if (self->step->trail && program_pack_state(all->vm, &all->packed, &ignored))
        state_trail_add(self->step->trail, wanted.handler->at, &all->packed);
}

/* ---- One tick ---- */

static void call_for_refusals(pass *self) {
    const handled_step *step = self->step;
    const vm *machine = self->handlers->vm;
    for (size_t i = 0; step->results && i < step->given->count; i++) {
        const mode_command *item = &step->given->items[i];
        if (step->results[i].accepted) continue;
        if (self->handlers->refused) {
            call(self, (invocation){self->handlers->refused, .refused = item, .result = &step->results[i]});
        } else if (machine->print) {
            orr_error line;
            error_set(&line, "%s: %s was refused: %s", item->at, orr_command_schema(item->command.type)->name,
                      step->results[i].error.message);
            machine->print(machine->print_context, line.message);
        }
    }
}

static void call_for_events(pass *self) {
    mode_data *data = self->handlers->vm->data;
    orr_events events = orr_world_events(self->handlers->vm->world);
    for (const orr_event *event = events.items; events.count && event < events.items + events.count; event++) {
        if (event->type == ORR_EVENT_ROUND_START) {
            for (size_t i = 0; i < data->timer_count; i++) data->timers[i].over = true;
            data->report.size = 0;
        }
        vm_handler *handler = self->handlers->events[event->type];
        if (handler) call(self, (invocation){handler, .event = event});
        if (event->type == ORR_EVENT_ROUND_OVER) copy_buffer(self->step->round_report, &data->report);
    }
}

static void call_for_timers(pass *self) {
    const vm *machine = self->handlers->vm;
    mode_data *data = machine->data;
    int64_t now = orr_world_tick(machine->world);
    for (size_t i = 0; i < data->timer_count; i++) {
        if (data->timers[i].over || data->timers[i].tick > now) continue;
        data->timers[i].over = true;
        mode_timer timer = data->timers[i]; /* The handler may move the list. */
        vm_handler *handler = api_find_timer(machine, timer.name);
        if (handler) {
            call(self, (invocation){handler, .data = &timer.data});
        } else if (!self->careful) {
            orr_error error;
            error_set(&error, "%s: a timer is due, but there is no longer a function timer.%s", machine->code->path,
                      timer.name);
            self->step->mistake(self->step->context, error.message);
        }
    }
}

static void call_all(pass *self) {
    const vm *machine = self->handlers->vm;
    for (size_t i = 0; i < machine->handler_count; i++) machine->handlers[i].instructions_left = MODE_INSTRUCTIONS_MAX;
    call_for_refusals(self);
    call_for_events(self);
    call_for_timers(self);
    if (self->handlers->tick) call(self, (invocation){self->handlers->tick});
}

static void run_again_carefully(handlers *self, handled_step *step, const checkpoint *before) {
    vm *machine = self->vm;
    undo(machine, before);
    for (size_t i = 0; i < machine->data->timer_count; i++) machine->data->timers[i].over = false;
    void (*print)(void *, const char *) = machine->print;
    machine->print = NULL; /* It has all been said. */
    call_all(&(pass){self, step, .careful = true});
    machine->print = print;
}

void handlers_run(handlers *self, const orr_world *world, handled_step *step) {
    vm *machine = self->vm;
    machine->world = world;
    vm_weigh_texts(machine);
    checkpoint before = take_checkpoint(machine->data);
    pass first = {self, step};
    call_all(&first);
    orr_error error;
    if (first.called && program_pack_state(machine, &self->packed, &error))
        swap_buffers(&machine->data->state, &self->packed);
    else if (first.called)
        run_again_carefully(self, step, &before);
    mode_timers_remove_over(machine->data);
    for (size_t i = 0; i < machine->handler_count; i++) machine->handlers[i].stopped = false;
    buffer_free(&before.report);
}

#include "server/game/mode/mode.h"

#include <stdlib.h>

#include "base/error.h"
#include "proto/json/dump.h"
#include "proto/pack/pack.h"
#include "server/game/mode/api.h"
#include "server/game/mode/handlers.h"
#include "server/game/mode/saved_diff.h"

struct mode {
    mode_code *code;
    handlers handlers;
    mode_data data;
    mode_commands given; /* The match borrows from these until it has logged the step. */
    buffer round_report;
    bool round_ended;
    mode_listener listener;
    bool paranoid;
    bool think_is_own; /* Its bot.think is not meant for the built-in pilot. */
};

/* On failure, any Lua state that it had stays. */
static bool start_lua(mode *self, bool quietly, orr_error *error) {
    handlers fresh = {vm_create(self->code)};
    fresh.vm->listener = quietly ? NULL : &self->listener;
    bool started = handlers_open(&fresh, &self->data, error);
    fresh.vm->listener = &self->listener;
    handlers_close(started ? &self->handlers : &fresh);
    if (started) self->handlers = fresh;
    return started;
}

static bool begin_anew(mode *self, const orr_world *world, orr_error *error) {
    /* Apart from the world's streams, which start at the seed and count up. */
    self->data.random = ~orr_config_get(orr_world_config(world), "world.seed").bits;
    if (orr_world_tick(world) == 0) return true;
    buffer fields = {0};
    pack_map(&fields, 0);
    bool added = mode_commands_add(&self->data.commands, ORR_CMD_NEW_ROUND, &fields, mode_code_name(self->code), error);
    buffer_free(&fields);
    return added;
}

mode *mode_open(mode_code *code, const orr_world *world, const buffer *saved, mode_listener listener,
                orr_error *error) {
    mode *self = mem_alloc(1, sizeof *self);
    self->code = mode_code_hold(code);
    self->listener = listener;
    bool has_data = saved && saved->size > 0
                        ? mode_data_restore(&self->data, saved, error) || FAIL_AT(error, "the saved mode is refused")
                        : begin_anew(self, world, error);
    if (has_data && start_lua(self, false, error)) return self;
    mode_close(self);
    return NULL;
}

void mode_close(mode *self) {
    if (!self) return;
    handlers_close(&self->handlers);
    mode_code_release(self->code);
    mode_data_free(&self->data);
    mode_commands_free(&self->given);
    buffer_free(&self->round_report);
    free(self);
}

static bool can_follow(const mode *next, const mode_code *old, orr_error *error) {
    const mode_code *code = next->code;
    for (size_t i = 0; i < code->file_count; i++) {
        const mode_file *before = mode_code_file(old, code->files[i].name);
        if (mode_file_is_blank(&code->files[i]) && before && !mode_file_is_blank(before))
            return FAIL(error, "%s%s: the file is empty, as it may be while it is being saved", code->folder,
                        code->files[i].name);
    }
    for (size_t i = 0; i < next->data.timer_count; i++) {
        const char *name = next->data.timers[i].name;
        if (!api_find_timer(next->handlers.vm, name))
            return FAIL(error,
                        "%s: a timer is waiting for the function timer.%s; keep that until it has fired, "
                        "or keep an empty one and cancel it in on.reload",
                        code->path, name);
    }
    return true;
}

mode *mode_take_over(mode_code *code, const mode_code *old, const orr_world *world, const buffer *saved,
                     mode_listener listener, orr_error *error) {
    mode *self = mode_open(code, world, saved, listener, error);
    if (self && can_follow(self, old, error)) {
        self->data.reloaded = self->handlers.reload != NULL;
        return self;
    }
    mode_close(self);
    return NULL;
}

void mode_listen(mode *self, mode_listener listener) {
    self->listener = listener;
}

void mode_be_paranoid(mode *self) {
    self->paranoid = true;
}

/* ---- A step ---- */

static void react(mode *self, const orr_world *world, const orr_result *results, state_trail *trail) {
    mode_commands spare = self->given;
    self->given = self->data.commands;
    self->data.commands = spare;
    mode_commands_truncate(&self->data.commands, 0);

    orr_events events = orr_world_events(world);
    self->round_ended = false;
    for (size_t i = 0; i < events.count; i++) self->round_ended |= events.items[i].type == ORR_EVENT_ROUND_OVER;
    handled_step step = {&self->given, results, &self->round_report, trail};
    handlers_run(&self->handlers, world, &step);

    if (!step.needs_loading) return;
    orr_error error;
    handlers_save(&self->handlers);
    if (!start_lua(self, true, &error)) vm_tell(self->handlers.vm, MODE_MISTAKE, error.message);
}

/* Without its variables, where a library's scratch may follow the cache. If they matter, the rest comes to differ. */
static void save_for_comparing(mode *self, buffer *out) {
    handlers_save(&self->handlers);
    self->data.variables.size = out->size = 0;
    mode_data_save(&self->data, mode_code_name(self->code), out);
}

static void react_beside_copy(mode *self, const orr_world *world, const orr_result *results) {
    buffer own = {0}, copied = {0};
    orr_error error;
    mode_save(self, &own);
    mode *copy = mode_open(self->code, world, &own, (mode_listener){0}, &error);
    state_trail own_trail = {0}, copied_trail = {0};
    react(self, world, results, &own_trail);
    if (copy) {
        react(copy, world, results, &copied_trail);
        save_for_comparing(self, &own);
        save_for_comparing(copy, &copied);
    }
    if (copy && !buffer_equal(&own, &copied))
        saved_diff_describe(self->code, &own, &copied, state_trail_parting(&own_trail, &copied_trail), &error);
    if (!copy || !buffer_equal(&own, &copied)) vm_tell(self->handlers.vm, MODE_UNREPEATABLE, error.message);
    mode_close(copy);
    free(own_trail.calls);
    free(copied_trail.calls);
    buffer_free(&own);
    buffer_free(&copied);
}

static void gather(void *context, match *match) {
    const mode_commands *waiting = &((const mode *)context)->data.commands;
    for (size_t i = 0; i < waiting->count; i++) match_submit(match, &waiting->items[i].command);
}

static void stepped(void *context, const match *match, const orr_result *results) {
    mode *self = context;
    if (self->paranoid)
        react_beside_copy(self, match->world, results);
    else
        react(self, match->world, results, NULL);
}

static orders think(void *context, const sight *bot, uint64_t random) {
    mode *self = context;
    orders given = {0};
    orr_error error;
    if (self->think_is_own || handlers_think(&self->handlers, bot, random, &given, &error)) return given;
    self->think_is_own = self->handlers.vm->assigns_bot;
    orr_error note = error;
    if (self->think_is_own)
        error_set(&note, "%s; as the mode assigns `bot`, this is taken for its own function and left alone",
                  error.message);
    vm_tell(self->handlers.vm, self->think_is_own ? MODE_PRINTED : MODE_MISTAKE, note.message);
    return given;
}

static void save_for_log(const void *context, buffer *source, buffer *saved) {
    if (source) mode_code_pack(mode_code_of(context), source);
    mode_save(context, saved);
}

orrlog_mode_saver mode_saver(const mode *self) {
    return (orrlog_mode_saver){self ? save_for_log : NULL, self};
}

void mode_attach(mode *self, match *match) {
    match->mode = (match_mode){{gather, stepped, self}, mode_saver(self), {self->handlers.think ? think : NULL, self}};
}

void mode_observe(mode *self, const orr_world *world) {
    react(self, world, NULL, NULL);
}

/* ---- Reading ---- */

bool mode_handles(const mode *self, orr_event_type type) {
    return self->handlers.events && self->handlers.events[type];
}

mode_code *mode_code_of(const mode *self) {
    return self->code;
}

const mode_commands *mode_commands_given(const mode *self) {
    return &self->given;
}

bool mode_round_ended(const mode *self) {
    return self->round_ended;
}

const buffer *mode_report(const mode *self) {
    return self->round_ended ? &self->round_report : &self->data.report;
}

void mode_save(const mode *self, buffer *out) {
    handlers_save(&self->handlers);
    mode_data_save(&self->data, mode_code_name(self->code), out);
}

void mode_write_dump(const mode *self, json_writer *json, const char *key, orr_world *world) {
    buffer saved = {0};
    if (self) mode_save(self, &saved);
    json_write_dump(json, key, world, &saved);
    buffer_free(&saved);
}

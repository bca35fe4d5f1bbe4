#include "server/game/match/command_queue.h"

#include <stdlib.h>

static void append(command_list *list, queued_command item) {
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = item;
}

static void empty(command_list *list) {
    for (size_t i = 0; i < list->count; i++) arena_free(&list->items[i].memory);
    list->count = 0;
}

void command_queue_add(command_queue *self, queued_command item) {
    append(&self->due, item);
}

void command_queue_schedule(command_queue *self, queued_command item) {
    append(&self->scheduled, item);
}

int64_t command_removes_ship(const orr_command *command) {
    if (command->type == ORR_CMD_LEAVE) return command->ship;
    return command->type == ORR_CMD_REMOVE && command->remove.kind == ORR_SHIP ? command->remove.id : 0;
}

bool command_queue_removes_ship(const command_queue *self, int64_t ship) {
    for (size_t i = self->settled; i < self->due.count; i++)
        if (command_removes_ship(&self->due.items[i].command) == ship) return true;
    return false;
}

static void gather(void *context, match *match) {
    const command_queue *self = context;
    for (size_t i = 0; i < self->due.count; i++) match_submit(match, &self->due.items[i].command);
}

static void answer_all(void *context, const match *match, const orr_result *results) {
    const command_queue *self = context;
    for (size_t i = self->settled; i < self->due.count; i++) {
        const queued_command *item = &self->due.items[i];
        int64_t removed = command_removes_ship(&item->command);
        if (removed && results[i].accepted && self->ship_removed) self->ship_removed(self->context, &item->command);
        if (item->answer) item->answer(item->asker, &results[i], orr_world_tick(match->world) - 1);
    }
}

command_source command_queue_source(command_queue *self) {
    return (command_source){gather, answer_all, self};
}

static void keep_accepted(command_queue *self, const orr_result *results) {
    size_t kept = 0;
    for (size_t i = 0; i < self->due.count; i++) {
        if (results[i].accepted)
            self->due.items[kept++] = self->due.items[i];
        else
            arena_free(&self->due.items[i].memory);
    }
    self->due.count = self->settled = kept;
}

void command_queue_dry_run(command_queue *self, const match *real) {
    if (self->settled == self->due.count) return;
    const orr_world *world = real->world;
    orr_error error;
    orr_state *state = orr_world_save(world);
    match copy = {.world = orr_world_restore(orr_world_config(world), state, &error)};
    orr_state_destroy(state);
    if (!copy.world) return; /* Then the real step answers. */

    /* The mode gives its commands, and hears nothing of this. */
    copy.mode.source = (command_source){real->mode.source.gather, .context = real->mode.source.context};
    match_add_source(&copy, command_queue_source(self));
    match_step(&copy, &error);
    keep_accepted(self, copy.results + copy.mode_commands);
    orr_world_destroy(copy.world);
    match_free(&copy);
}

orr_config *command_queue_coming_config(const command_queue *self, const orr_world *world) {
    orr_config *config = orr_config_clone(orr_world_config(world));
    for (size_t i = 0; i < self->due.count; i++) {
        const orr_command *command = &self->due.items[i].command;
        orr_error ignored;
        if (command->type == ORR_CMD_SET) orr_config_set(config, command->set.key, command->set.value, &ignored);
    }
    return config;
}

void command_queue_advance(command_queue *self, int64_t tick) {
    empty(&self->due);
    self->settled = 0;
    command_list *later = &self->scheduled;
    size_t kept = 0;
    for (size_t i = 0; i < later->count; i++) {
        if (later->items[i].tick == tick)
            append(&self->due, later->items[i]);
        else if (kept++ != i)
            later->items[kept - 1] = later->items[i];
    }
    later->count = kept;
}

void command_queue_free(command_queue *self) {
    empty(&self->due);
    empty(&self->scheduled);
    free(self->due.items);
    free(self->scheduled.items);
    *self = (command_queue){0};
}

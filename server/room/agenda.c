#include "server/room/agenda.h"

#include <stdlib.h>

void agenda_add(agenda *self, agenda_item item) {
    self->items = mem_grow(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count++] = item;
}

void agenda_take_due(agenda *due, agenda *schedule, int64_t tick) {
    size_t kept = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        if (schedule->items[i].tick == tick)
            agenda_add(due, schedule->items[i]);
        else if (kept++ != i)
            schedule->items[kept - 1] = schedule->items[i];
    }
    schedule->count = kept;
}

void agenda_forget(agenda *self, const void *asker) {
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i].asker == asker) self->items[i].answer = NULL;
}

int64_t command_removes_ship(const orr_command *command) {
    if (command->type == ORR_CMD_LEAVE) return command->ship;
    return command->type == ORR_CMD_REMOVE && command->remove.kind == ORR_SHIP ? command->remove.id : 0;
}

bool agenda_removes_ship(const agenda *self, int64_t ship) {
    for (size_t i = self->settled; i < self->count; i++)
        if (command_removes_ship(&self->items[i].command) == ship) return true;
    return false;
}

void agenda_keep_accepted(agenda *self, const orr_result *results) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (results[i].accepted)
            self->items[kept++] = self->items[i];
        else
            arena_free(&self->items[i].memory);
    }
    self->count = self->settled = kept;
}

void agenda_clear(agenda *self) {
    for (size_t i = 0; i < self->count; i++) arena_free(&self->items[i].memory);
    self->count = self->settled = 0;
}

void agenda_free(agenda *self) {
    agenda_clear(self);
    free(self->items);
    *self = (agenda){0};
}

#include "server/game/match/match.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "host/headroom.h"

void match_add_source(match *self, command_source source) {
    assert(self->source_count < MATCH_SOURCES_MAX);
    self->sources[self->source_count++] = source;
}

static void begin_step(match *self) {
    if (self->gathering) return;
    self->gathering = true;
    self->count = 0;
    if (self->mode.source.gather) self->mode.source.gather(self->mode.source.context, self);
    self->mode_commands = self->count;
}

void match_submit(match *self, const orr_command *command) {
    begin_step(self);
    if (self->count == self->capacity) {
        self->commands = mem_grow(self->commands, &self->capacity, self->count + 1, sizeof *self->commands);
        self->results = mem_resize(self->results, self->capacity, sizeof *self->results);
    }
    self->commands[self->count++] = *command;
}

/* A world aborts if it cannot allocate. So a `set` that there is no memory for loses its key, for the world to refuse
 * it as it would any other, and is then given the true reason. A log holds no refused command, so it still replays. */
static size_t step_within_memory(match *self) {
    memory_need need = {0};
    orr_error shortage = {0};
    for (size_t i = 0; i < self->count; i++) {
        orr_command *command = &self->commands[i];
        if (command->type != ORR_CMD_SET) continue;
        memory_need more = need;
        memory_need_add_change(&more, orr_world_config(self->world), command->set.key, command->set.value);
        if (more.reserved_bytes == need.reserved_bytes || headroom_check(more, &shortage))
            need = more;
        else
            command->set.key[0] = '\0';
    }
    size_t refusals = orr_world_step(self->world, self->commands, self->count, self->results);
    for (size_t i = 0; shortage.message[0] && i < self->count; i++)
        if (self->commands[i].type == ORR_CMD_SET && !self->commands[i].set.key[0]) self->results[i].error = shortage;
    return refusals;
}

bool match_step(match *self, orr_error *error) {
    begin_step(self);
    size_t firsts[MATCH_SOURCES_MAX], source_count = self->source_count;
    for (size_t i = 0; i < source_count; i++) {
        firsts[i] = self->count;
        if (self->sources[i].gather) self->sources[i].gather(self->sources[i].context, self);
    }
    self->refusals = step_within_memory(self);
    self->gathering = false;
    if (self->mode.source.stepped) self->mode.source.stepped(self->mode.source.context, self, self->results);
    for (size_t i = 0; i < source_count; i++) {
        const orr_result *results = self->results ? self->results + firsts[i] : NULL;
        if (self->sources[i].stepped) self->sources[i].stepped(self->sources[i].context, self, results);
    }
    return !self->log.write || self->log.write(self->log.context, self, error);
}

size_t match_mode_accepted(const match *self) {
    size_t accepted = 0;
    for (size_t i = 0; i < self->mode_commands; i++) accepted += self->results[i].accepted;
    return accepted;
}

void match_free(match *self) {
    free(self->commands);
    free(self->results);
    *self = (match){0};
}

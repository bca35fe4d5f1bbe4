/* Calls a mode's handlers for one step: refusals, then events, then the timers that are due, then on.tick. */
#pragma once

#include "server/game/mode/saved_diff.h"
#include "server/game/mode/vm.h"

typedef struct handlers {
    vm *vm;
    vm_handler **events; /* By type; NULL where the mode has none. */
    vm_handler *tick, *refused;
    buffer packed; /* Scratch for the state. */
} handlers;

/* What the handlers react to, and what they did besides changing the data. */
typedef struct handled_step {
    const mode_commands *given; /* The mode's commands in the step, */
    const orr_result *results;  /* and their results, or NULL if they are not known. */
    void (*mistake)(void *context, const char *message);
    void *context;
    buffer *round_report; /* Gets the report of a round that the step ended. */
    state_trail *trail;   /* May be NULL. */
    bool out_of_memory;
} handled_step;

/* Starts as {vm_create(code)}. Its `state` becomes the data's; or, if that has none yet, the other way round. */
bool handlers_open(handlers *self, mode_data *data, orr_error *error);
void handlers_run(handlers *self, const orr_world *world, handled_step *step);
/* Accepts {0}. */
void handlers_close(handlers *self);

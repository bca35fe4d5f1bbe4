/* Calls a mode's handlers for one step: on.reload, refusals, events, the timers that are due, and then on.tick.
 * Between steps it calls bot.think. */
#pragma once

#include "server/game/bots/orders.h"
#include "server/game/mode/saved_diff.h"
#include "server/game/mode/vm.h"

/* What the handlers react to, and what they did besides changing the data. */
typedef struct handled_step {
    const mode_commands *given; /* The mode's commands in the step, */
    const orr_result *results;  /* and their results, or NULL if they are not known. */
    buffer *round_report;       /* Gets the report of a round that the step ended. */
    state_trail *trail;         /* May be NULL. */
    bool needs_loading;         /* An undo could not reach all that a handler may have spoilt. */
} handled_step;

typedef struct handlers {
    vm *vm;
    vm_handler **events; /* By type; NULL where the mode has none. */
    vm_handler *tick, *refused, *reload, *think;
    handled_step *step;   /* While they run. */
    bool bots_have_cache; /* One has thought since the last step. */
    buffer report;        /* As it was before the handler that is running. */
} handlers;

/* Starts as {vm_create(code)}. It takes its `state` and variables from the data, if that has a state yet. */
bool handlers_open(handlers *self, mode_data *data, orr_error *error);
void handlers_run(handlers *self, const orr_world *world, handled_step *step);
/* Whatever bot.think does, the mode is left as it was. After it has passed a limit, it gives no orders for
 * the rest of the tick. */
bool handlers_think(handlers *self, const sight *bot, uint64_t random, orders *given, orr_error *error);
/* Brings the data's state and variables up to date. */
void handlers_save(const handlers *self);
/* Accepts {0}. */
void handlers_close(handlers *self);

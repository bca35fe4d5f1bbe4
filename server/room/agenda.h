/* The commands that wait for a room's next step, each with somebody to tell the result. Starts as {0}. */
#pragma once

#include "base/memory.h"
#include "sim/orrery.h"

/* The most that outsiders may add. A running room empties its agenda every tick. */
#define AGENDA_MAX 16384

/* `tick` is the one whose step applies the command. It must not add to the agenda. */
typedef void agenda_answer(void *asker, const orr_result *result, int64_t tick);

typedef struct agenda_item {
    orr_command command;
    arena memory; /* What the command borrows. */
    agenda_answer *answer;
    void *asker;
    int64_t tick; /* Only in a schedule. */
} agenda_item;

typedef struct agenda {
    agenda_item *items;
    size_t count, capacity;
    size_t settled; /* The first this many have had their results already, from a rehearsal. */
} agenda;

/* Takes over the item's memory. `answer` may be NULL. */
void agenda_add(agenda *self, agenda_item item);
/* Moves the items for `tick` from a schedule to the agenda, keeping their order. */
void agenda_take_due(agenda *due, agenda *schedule, int64_t tick);
/* The asker's commands stay, and go unanswered. */
void agenda_forget(agenda *self, const void *asker);
/* Whether the command takes a ship out of the world, and if so which; else 0. */
int64_t command_removes_ship(const orr_command *command);
bool agenda_removes_ship(const agenda *self, int64_t ship);
/* Marks every item settled, and drops those that were refused. `results` has one entry for each. */
void agenda_keep_accepted(agenda *self, const orr_result *results);
void agenda_clear(agenda *self);
void agenda_free(agenda *self);

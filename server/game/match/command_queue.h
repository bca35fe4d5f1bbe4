/* Commands from outside that wait for a step, each with somebody to tell the result. Starts as {0}. */
#pragma once

#include "base/memory.h"
#include "server/game/match/match.h"

/* The most that outsiders may add to either list. A running room empties `due` every tick. */
#define COMMAND_QUEUE_MAX 16384

/* `tick` is the one whose step applies the command. It must not add to the queue. */
typedef void command_reply(void *asker, const orr_result *result, int64_t tick);

typedef struct queued_command {
    orr_command command;
    arena memory; /* What the command borrows. */
    command_reply *answer;
    void *asker;
    int64_t tick; /* Only if scheduled. */
} queued_command;

typedef struct command_list {
    queued_command *items;
    size_t count, capacity;
} command_list;

typedef struct command_queue {
    command_list due, scheduled; /* For the next step, and for later ones. */
    size_t settled;              /* So many of `due` have had their results already, from a dry run. */
    /* Told, in order with the answers, of each command that takes a ship out of the world. May be NULL. */
    void (*ship_removed)(void *context, const orr_command *removal);
    void *context;
} command_queue;

command_source command_queue_source(command_queue *self);

/* These take over the item's memory. `answer` may be NULL. */
void command_queue_add(command_queue *self, queued_command item);
void command_queue_schedule(command_queue *self, queued_command item);

/* Answers what is due without moving time, by stepping a copy of the world. The real step will agree with it. */
void command_queue_dry_run(command_queue *self, const match *real);
/* The config as it will be once what is due has been applied, for the caller to destroy. */
orr_config *command_queue_coming_config(const command_queue *self, const orr_world *world);
bool command_queue_removes_ship(const command_queue *self, int64_t ship);
/* The ship that the command takes out of the world, or 0. */
int64_t command_removes_ship(const orr_command *command);

/* Once the step is logged: drops what it applied, and takes up what is scheduled for `tick`. */
void command_queue_advance(command_queue *self, int64_t tick);
void command_queue_free(command_queue *self);

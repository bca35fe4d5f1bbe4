/* The one tick: gather commands from their sources, step the world, tell each source its results, and write the log.
 * Serving, running, testing, resuming and replaying differ only in their sources and their log. No sockets and no
 * clock. Starts as {.world = …}. */
#pragma once

#include "proto/log/keyframe.h"
#include "server/game/bots/orders.h"

#define MATCH_SOURCES_MAX 8

typedef struct match match;

/* Either function may be NULL. */
typedef struct command_source {
    /* Calls match_submit for each of its commands. */
    void (*gather)(void *context, match *match);
    /* After the step. `results` has one entry for each command that it submitted. */
    void (*stepped)(void *context, const match *match, const orr_result *results);
    void *context;
} command_source;

/* The source whose commands lead every step, and are marked in the log as its own. */
typedef struct match_mode {
    command_source source;
    orrlog_mode_saver saver;
    commander commander; /* Of the bots. */
} match_mode;

typedef struct match_log {
    bool (*write)(void *context, const match *match, orr_error *error);
    void *context;
} match_log;

struct match {
    orr_world *world; /* Borrowed. */
    match_mode mode;  /* {0} for none. */
    command_source sources[MATCH_SOURCES_MAX];
    size_t source_count;
    match_log log; /* {0} for none. */

    /* Those of the latest step, until the next is submitted. The memory is kept, so an ordinary tick allocates none. */
    orr_command *commands;
    orr_result *results;
    size_t count, capacity, refusals;
    size_t mode_commands; /* How many of them are the mode's. */
    bool gathering;
};

/* Commands are applied in the order in which their sources were added. */
void match_add_source(match *self, command_source source);
/* What is submitted between two steps goes ahead of every source's commands but the mode's. */
void match_submit(match *self, const orr_command *command);
/* False if the log could not be written; the world has stepped all the same. */
bool match_step(match *self, orr_error *error);
/* How many of the mode's commands the latest step accepted. */
size_t match_mode_accepted(const match *self);
void match_free(match *self);

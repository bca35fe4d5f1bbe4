/* All that a mode carries from one tick to the next, in a form that new code can take over. Tables are msgpack.
 * Starts as {0}. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "server/game/mode/limits.h"
#include "sim/orrery.h"

typedef struct mode_command {
    orr_command command;
    const char *at;        /* Such as "game.lua:12". */
    const uint8_t *fields; /* As the mode wrote them. */
    size_t fields_size;
} mode_command;

typedef struct mode_commands {
    mode_command *items;
    size_t count, capacity, bytes;
    arena memory; /* What the items borrow. */
} mode_commands;

typedef enum mode_timer_status {
    MODE_TIMER_WAITING,
    MODE_TIMER_CANCELLED, /* By the handler that is running, which may yet fail. */
    MODE_TIMER_OVER       /* To be removed at the end of the tick. */
} mode_timer_status;

typedef struct mode_timer {
    int64_t tick; /* It fires when the world has reached this. */
    int64_t delay_ticks;
    bool repeats;
    char name[MODE_NAME_SIZE];
    buffer data; /* May be empty. */
    mode_timer_status status;
} mode_timer;

typedef struct mode_data {
    buffer state, variables; /* They live in Lua, and are here as of the latest save or restore. */
    buffer report;           /* Of this round; empty for none. */
    uint64_t random;
    mode_timer *timers; /* In the order in which they were set. */
    size_t timer_count, timer_capacity;
    bool cancelling;        /* Some may be MODE_TIMER_CANCELLED. */
    mode_commands commands; /* For the next step. */
    bool reloaded;          /* on.reload is yet to be called. */
} mode_data;

/* Checks the fields as a script's would be checked, and the limits of a tick. */
bool mode_commands_add(mode_commands *list, orr_command_type type, const buffer *fields, const char *at,
                       orr_error *error);
/* Keeps the first `count`. */
void mode_commands_truncate(mode_commands *list, size_t count);
void mode_commands_free(mode_commands *list);

/* These copy the timer and its data. One that has just fired always has room. */
bool mode_timers_add(mode_data *self, const mode_timer *timer, orr_error *error);
void mode_timers_set_again(mode_data *self, const mode_timer *timer, int64_t tick);
void mode_timers_cancel(mode_data *self, const char *name);
/* After a handler, before which there were `count`: keeps what it did to them, or takes that back. */
void mode_timers_settle(mode_data *self, bool keeps, size_t count);
void mode_timers_remove_over(mode_data *self);

/* Appends packed bytes in the one form that equal data has; nil for none. */
void mode_pack_sorted(buffer *out, const uint8_t *packed, size_t size);
/* One msgpack map, the same for equal data. `name` is the mode's. */
void mode_data_save(const mode_data *self, const char *name, buffer *out);
/* The bytes are from outside. `self` starts as {0}, and must be freed whatever the outcome. */
bool mode_data_restore(mode_data *self, const buffer *saved, orr_error *error);
void mode_data_free(mode_data *self);

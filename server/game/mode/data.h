/* All that a mode carries from one tick to the next. It is held outside Lua, so saving it runs no Lua, and new code
 * can take it over. Tables are msgpack. Starts as {0}. */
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

typedef struct mode_timer {
    int64_t tick; /* It fires when the world has reached this. */
    char name[MODE_NAME_SIZE];
    buffer data;
    bool over; /* Fired or cancelled, and to be removed at the end of the tick. */
} mode_timer;

typedef struct mode_data {
    buffer state;  /* As of the end of the last tick. */
    buffer report; /* Of this round; empty for none. */
    uint64_t random;
    mode_timer *timers; /* In the order in which they were set. */
    size_t timer_count, timer_capacity;
    mode_commands commands; /* For the next step. */
} mode_data;

/* Checks the fields as a script's would be checked, and the limits of a tick. */
bool mode_commands_add(mode_commands *list, orr_command_type type, const buffer *fields, const char *at,
                       orr_error *error);
/* Keeps the first `count`. */
void mode_commands_truncate(mode_commands *list, size_t count);
void mode_commands_free(mode_commands *list);

/* `data` may be empty. */
bool mode_timers_add(mode_data *self, int64_t tick, const char *name, const buffer *data, orr_error *error);
void mode_timers_remove_over(mode_data *self);

/* One msgpack map, the same for equal data. `name` is the mode's. */
void mode_data_save(const mode_data *self, const char *name, buffer *out);
/* The bytes are from outside. `self` starts as {0}, and must be freed whatever the outcome. */
bool mode_data_restore(mode_data *self, const buffer *saved, orr_error *error);
void mode_data_free(mode_data *self);

/* Scripts: an optional opening line, then commands and expectations, one JSON object a line. */
#pragma once

#include "proto/json/dump.h"
#include "proto/json/expectation.h"

#define SCRIPT_BYTES_MAX ((size_t)1 << 30)

typedef struct script_line {
    int64_t tick;
    place place;
    const expectation *expectation; /* NULL for a command. */
    orr_command command;
    bool by_mode; /* A mode gave it, and so it is left out when a mode is playing. */
} script_line;

typedef struct script {
    place opening;      /* Of the opening line; just the source if there is none. */
    uint32_t revision;  /* Of the rules that it plays under. */
    overrides config;   /* From the opening line. */
    const char *mode;   /* As the opening line or its config names it; or NULL. */
    int64_t bots;       /* From that config, or -1. */
    place for_server;   /* Of its "server" or "rooms", which are no use to a script; line 0 if it has neither. */
    dump start;         /* `start.state` is NULL if it begins with a new world. */
    int64_t ticks;      /* How many to simulate, or -1 if it does not say. */
    script_line *lines; /* By tick, and within a tick as written. */
    size_t count, capacity;
    arena arena;
} script;

/* `source` is borrowed. Call script_free whatever the outcome. */
bool script_read(const void *bytes, size_t size, const char *source, script *script, problems *problems);
void script_free(script *script);

/* The opening line for a match that starts as `world` is now and lasts `ticks` ticks. Without `with_state` it holds
 * only the config, which is enough for a world that has just been created. */
void script_write_opening(buffer *out, orr_world *world, bool with_state, const buffer *mode_saved, int64_t ticks);
void script_write_command(buffer *out, int64_t tick, const orr_command *command);
void script_write_mode_command(buffer *out, int64_t tick, const orr_command *command);

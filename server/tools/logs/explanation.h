/* What the tools have to say about a difference, kept both as lines for people and as members of a JSON object. */
#pragma once

#include "proto/json/writer.h"
#include "server/game/replay/log_file.h"

/* Starts as {0}. */
typedef struct explanation {
    buffer text, members;
} explanation;

/* Writes further members. */
json_writer explanation_json(explanation *explanation);
void explanation_free(explanation *explanation);

/* One of two worlds being compared. */
typedef struct side {
    const char *label; /* Such as "recorded". */
    const orr_config *config;
    const orr_state *state;
} side;

/* These list the first few differences, under `heading` and as "differences" or "config_differences", and return how
 * many there are. With none they write nothing. The tables of `systems` come first. */
size_t explain_states(explanation *explanation, const char *heading, side expected, side actual, uint32_t systems);
size_t explain_configs(explanation *explanation, side expected, side actual);

/* explain_states for two worlds that stand side by side. */
void explain_worlds(explanation *explanation, const char *label, const orr_world *world, const char *other_label,
                    const orr_world *other, uint32_t systems);

/* Adds the members "tick" and "systems". */
void explain_place(explanation *explanation, int64_t tick, uint32_t systems);
/* Lists, also as the member `key`, the last commands before the world of `tick`. */
void explain_commands(explanation *explanation, const char *heading, const char *key, const replay_log *log,
                      int64_t tick);

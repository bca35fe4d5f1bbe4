/* Says where a mode that played on and its restored copy came to differ. */
#pragma once

#include "server/game/mode/code.h"

/* The state after each call of a handler in one tick. Starts as {0}; free `calls`. */
typedef struct state_trail {
    struct traced_call {
        char at[MODE_PLACE_SIZE];
        uint64_t state_hash;
    } * calls;
    size_t count, capacity;
} state_trail;

void state_trail_add(state_trail *self, const char *at, const buffer *state);
/* The place of the first handler after which they differ, or NULL. */
const char *state_trail_parting(const state_trail *a, const state_trail *b);

/* The two are from mode_save. `handler_at`, which may be NULL, is blamed unless a command differs. */
void saved_diff_describe(const mode_code *code, const buffer *played_on, const buffer *restored, const char *handler_at,
                         orr_error *error);

/* One command on its way into a world, and the refusals that many commands share. */
#pragma once

#include <inttypes.h>

#include "sim/state/world.h"
#include "sim/support/refusal.h"

typedef struct command_call {
    orr_world *world;
    orr_command *command;
    ship *ship; /* The one that it names, if there is one. */
    int64_t *created;
    orr_error *error;
} command_call;

/* Gives a field that was left at ORR_AUTO its value, so that the log holds what was used. */
static inline double resolve(double *field, double otherwise) {
    if (*field == ORR_AUTO) *field = otherwise;
    return *field;
}

static inline bool needs_ship(const command_call *call) {
    return call->ship || REFUSE(call->error, "ship", "there is no ship %" PRId64, call->command->ship);
}

static inline bool needs_living_ship(const command_call *call) {
    if (!needs_ship(call)) return false;
    return call->ship->alive || REFUSE(call->error, "ship", "ship %" PRId64 " is dead", call->ship->id);
}

static inline bool needs_space(const command_call *call, size_t count, size_t limit, const char *things) {
    return count < limit || REFUSE(call->error, NULL, "there are already %zu %s, which is the limit", count, things);
}

/* One command on its way into a world, and the refusals that many commands share. */
#pragma once

#include <inttypes.h>

#include "sim/state/ships.h"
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

/* For a field that may name a ship, and names none with 0 or less. */
static inline bool allows_ship(const command_call *call, const char *field, int64_t id) {
    return id <= 0 || ship_find(call->world, id) || REFUSE(call->error, field, "there is no ship %" PRId64, id);
}

static inline bool needs_living_ship(const command_call *call) {
    if (!needs_ship(call)) return false;
    return call->ship->alive || REFUSE(call->error, "ship", "ship %" PRId64 " is dead", call->ship->id);
}

static inline bool needs_space(const command_call *call, size_t count, size_t limit, const char *things) {
    return count < limit || REFUSE(call->error, NULL, "there are already %zu %s, which is the limit", count, things);
}

/* For a command that is meant for a ship, a team, or with neither for all. */
static inline bool needs_audience(const command_call *call, int64_t team) {
    if (call->command->ship && team) return REFUSE(call->error, "team", "give a ship or a team, not both");
    return !call->command->ship || needs_ship(call);
}

static inline bool check_optional_place(vec2 place, orr_error *error) {
    return (place.x == ORR_AUTO) == (place.y == ORR_AUTO) || REFUSE(error, "x", "give both x and y, or neither");
}

/* The team that a command gives, or for -1 that of its ship, if it names one. */
static inline int64_t team_or_ships(const command_call *call, int64_t team) {
    return team >= 0 ? team : call->ship ? call->ship->team : 0;
}

/* For a field that stays left out in the log, so that a replay under other tunables follows those. */
static inline double given_or(double field, double otherwise) {
    return field == ORR_AUTO ? otherwise : field;
}

/* An actor's life. One that goes keeps its slot until the next sweep, so that a thousand deaths cost one pass. */
#pragma once

#include "sim/state/teams.h"
#include "sim/tables/actor_types.h"

static inline const actor_type *type_of(const orr_world *world, const actor *actor) {
    return actor_type_at(world->config, actor->type_index);
}

static inline side actor_side(const actor *actor) {
    return side_of(actor->team, true);
}

static inline bool actor_has_gone(const actor *actor) {
    return actor->hp == 0;
}

static inline int64_t ticks_between_volleys(const orr_world *world, const actor_type *type) {
    return most_int(1, ticks_in(world, least(1 / type->fire_rate, DURATION_MAX_S)));
}

static inline int64_t ticks_between_touches(const orr_world *world, const actor_type *type) {
    return most_int(1, ticks_in(world, type->contact_interval_s));
}

bool actors_restored(orr_world *world, orr_error *error);
void actors_retuned(orr_world *world, const orr_config *before);

/* NULL if there is none, or it has gone. */
actor *actor_find(const orr_world *world, int64_t id);
/* Adds an event that has the actor's id, type, team, tag and place. */
orr_event *actor_announce(orr_world *world, orr_event_type type, const actor *actor, int64_t ship);
/* `killer` is a ship, or 0. */
void actor_damage(orr_world *world, actor *actor, double amount, int64_t killer);
/* It goes, and drops its XP. */
void actor_retire(orr_world *world, actor *actor);
/* It goes, and drops nothing. */
void actor_discard(orr_world *world, size_t slot);
/* Frees the slots of those that have gone, which renumbers the rest. */
void actors_sweep(orr_world *world);

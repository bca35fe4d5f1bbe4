/* For a command that acts on either a ship or an actor. */
#pragma once

#include "sim/kinds/declare.h"
#include "sim/systems/actors/actors.h"

#define SHIP_OR_ACTOR(command, ...)                    \
    OPTIONAL_SHIP("A living ship; give it or actor."), \
        NUMBER(command, actor, 0, 0, ORR_INT_MAX, "An actor; give it or ship.", __VA_ARGS__)

/* `*found` gets the actor, or NULL if the command is for a living ship. */
static inline bool needs_ship_or_actor(const command_call *call, int64_t actor_id, actor **found) {
    *found = NULL;
    if (!call->command->ship == !actor_id) return REFUSE(call->error, "ship", "give either a ship or an actor");
    if (!actor_id) return needs_living_ship(call);
    *found = actor_find(call->world, actor_id);
    return *found || REFUSE(call->error, "actor", "there is no actor %" PRId64, actor_id);
}

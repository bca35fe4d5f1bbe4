/* The tunables that every type of actor has. */
#pragma once

#include "sim/tables/named.h"

extern const named_section actor_section;

static inline const actor_type *actor_type_at(const orr_config *config, size_t index) {
    return (const actor_type *)config->actors.items + index;
}

/* Fixes the defaults that follow another field. A log holds every value, and a world must not know more than its log.
 */
void actor_types_settle(orr_config *config);

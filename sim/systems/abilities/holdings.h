/* What ships and actors have besides their rows: effects, dashes, cooldowns, ammunition and swapped buttons. */
#pragma once

#include "sim/state/world.h"

/* One of the two, or neither for one that has gone. */
typedef struct bearer {
    ship *ship;
    actor *actor;
} bearer;

static inline uint32_t *bearer_effects(bearer bearer) {
    return bearer.ship ? &bearer.ship->effects : &bearer.actor->effects;
}

static inline uint32_t *bearer_first(bearer bearer, holding_kind kind) {
    assert(bearer.ship || kind < HELD_AMMO);
    return bearer.ship ? &bearer.ship->holdings[kind] : &bearer.actor->holdings[kind];
}

static inline body *bearer_body(bearer bearer) {
    return bearer.ship ? &bearer.ship->body : &bearer.actor->body;
}

/* Those that have gone too. */
#define FOR_EACH_HELD(row, world, bearer, kind)                                         \
    for (holding * (row) = holding_at(world, kind, *bearer_first(bearer, kind)); (row); \
         (row) = holding_at(world, kind, (row)->next))

static inline holding *holding_at(const orr_world *world, holding_kind kind, uint32_t link) {
    return link ? &world->holdings[kind].rows[link - 1] : NULL;
}

/* NULL if there is none. */
static inline holding *holding_find(const orr_world *world, bearer bearer, holding_kind kind, int64_t key) {
    FOR_EACH_HELD (row, world, bearer, kind)
        if (row->key == key && !row->gone) return row;
    return NULL;
}

/* Finds it, or adds one of zeros, and gives it this name. The pointer lasts until the next of its kind is added. */
holding *holding_for(orr_world *world, bearer bearer, holding_kind kind, int64_t key, const char *name);
bearer holding_bearer(const orr_world *world, const holding *row);
void holdings_drop(orr_world *world, bearer bearer, holding_kind kind);
/* Frees the slots of those that have gone, or whose bearers have. */
void holdings_sweep(orr_world *world);

/* Both work out every key and list afresh. */
bool holdings_restored(orr_world *world, orr_error *error);
void holdings_retuned(orr_world *world);
void holdings_validate(const orr_world *world);

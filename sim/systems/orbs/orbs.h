/* Orbs, which hold XP. */
#pragma once

#include "sim/state/world.h"

/* ---- orbs.c: the pool of orbs and its ledger ---- */

void orbs_create(orr_world *world);
void orbs_destroy(orr_world *world);
bool orbs_restored(orr_world *world, orr_error *error);
void orbs_new_round(orr_world *world);

static inline void orb_set_place(orb_pool *orbs, size_t slot, vec2 place) {
    orbs->x[slot] = place.x;
    orbs->y[slot] = place.y;
    grid_place(&orbs->grid, slot, place);
    pool_touch(&orbs->pool, slot);
}

static inline vec2 orb_place(const orb_pool *orbs, size_t slot) {
    return (vec2){orbs->x[slot], orbs->y[slot]};
}

/* Returns the new id, or 0 if the pool was full. */
int64_t orbs_spawn(orr_world *world, vec2 place, vec2 velocity, int64_t amount, double radius);
/* An orb thrown from a rock. */
void orbs_drop(orr_world *world, vec2 place, int64_t base_xp);

/* Removes an orb that nobody gets. */
void orbs_discard(orr_world *world, size_t slot);
void orbs_clear(orr_world *world);
/* Removes orbs whose XP is accounted for. Renumbers the slots. */
void orbs_remove_all(orr_world *world, const uint32_t *slots, size_t count);

void orb_lock(orb_pool *orbs, size_t slot, int64_t ship);
void orbs_lock_all(orr_world *world, int64_t ship);
void orbs_release(orr_world *world, int64_t ship);
/* Moves those at rest that a change to the terrain has put out of reach. */
void orbs_dig_out(orr_world *world);

/* ---- motion.c: snap, pull, lock-on, drift and contact ---- */

void orbs_move(orr_world *world);

/* ---- merge.c: the offscreen, soft cap and nearby passes ---- */

/* The most XP that a merge may put in one orb. */
int64_t orbs_merge_cap(const orr_world *world);
/* Runs the passes that are due this tick. */
void orbs_merge(orr_world *world);

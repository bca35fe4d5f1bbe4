/* The ring of small rocks. */
#pragma once

#include "sim/state/world.h"
#include "sim/support/sweep.h"

/* ---- ring.c: its roids, its motion and its integrity ---- */

/* Positions along the ring are whole steps, so that moving between its frame and the world's is exact. */
#define RING_STEPS_PER_UNIT 65536

void ring_create(orr_world *world);
bool ring_restored(orr_world *world, orr_error *error);
void ring_new_round(orr_world *world);

/* Adds a roid at a place in the world. Queries do not see it until ring_tidy. */
int64_t ring_add(orr_world *world, vec2 place, double radius, bool talent);
int64_t ring_add_random(orr_world *world, double x, bool talent);
/* Brings the index up to date, if it needs it. Renumbers the slots. */
void ring_tidy(orr_world *world);
void ring_remove(orr_world *world, size_t slot);
/* Removes a roid, and gives its talent to `breaker`, which may be NULL. */
void ring_break(orr_world *world, size_t slot, ship *breaker);

void ring_move(orr_world *world);
/* What the phase really gains each second, in units. */
double ring_speed(const orr_world *world);
/* From the ring's frame to the world's. */
double ring_world_x(const ring_pool *ring, double x);

double ring_integrity(const orr_world *world);
double ring_multiplier(const orr_world *world);

/* A square or a point that moves through the world during this tick, as the moving ring sees it. */
typedef struct ring_sweep {
    vec3 from, to;
    double half;
    interval during; /* The part of the path that is within the world's width. */
    orr_box box;
    bool round; /* A circle in place of the square. */
} ring_sweep;

/* Lists in the pool's `found` the roids that the path might touch. */
size_t ring_sweep_begin(const orr_world *world, ring_sweep *sweep, vec3 from, vec3 to, double half);
/* When it first touches one of those, or NEVER. `centre` gets that roid's place at that time. */
double ring_sweep_time(const ring_pool *ring, const ring_sweep *sweep, size_t slot, vec3 *centre);

/* ---- index.c ---- */

/* Roids share one speed, so their order never changes: they stay sorted by left edge in the ring's own frame, and a
 * query is moved into that frame instead. */

/* Sorts in the roids added since last time, drops broken ones, and rebuilds the buckets. Renumbers the slots. */
void ring_index_rebuild(ring_pool *ring, sorter *sorter);
void ring_destroy(orr_world *world);
/* Takes a slot out of every answer. */
void ring_index_hide(ring_pool *ring, size_t slot);

/* The slots, each once, of the roids whose squares touch a box on any lap of the ring. */
size_t ring_query(const ring_pool *ring, const orr_box *in_world, uint32_t *slots);
void ring_index_validate(const ring_pool *ring);

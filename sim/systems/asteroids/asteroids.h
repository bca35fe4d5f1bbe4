/* The large tumbling rocks. */
#pragma once

#include "sim/state/world.h"

/* ---- asteroids.c: the pool of rocks, their motion, and finding those near a path ---- */

typedef __typeof__((orr_command){0}.spawn_asteroid) asteroid_spec;

void asteroids_create(orr_world *world);
void asteroids_destroy(orr_world *world);
bool asteroids_restored(orr_world *world, orr_error *error);
/* Empties the pool and makes room for a full field. */
void asteroids_clear(orr_world *world);

static inline vec3 pose_place(const pose_columns *pose, size_t slot) {
    return (vec3){pose->x[slot], pose->y[slot], pose->z[slot]};
}

static inline quat pose_turn(const pose_columns *pose, size_t slot) {
    return (quat){pose->qx[slot], pose->qy[slot], pose->qz[slot], pose->qw[slot]};
}

static inline vec3 asteroid_half(const asteroid_pool *rocks, size_t slot) {
    return (vec3){rocks->hx[slot], rocks->hy[slot], rocks->hz[slot]};
}

/* `spec` is resolved, and there are fewer than ASTEROIDS_MAX. Returns the new id. */
int64_t asteroids_add(orr_world *world, const asteroid_spec *spec);
/* Books a replacement if the field is now short. Another rock takes the slot. */
void asteroids_remove(orr_world *world, size_t slot);
void asteroids_move(orr_world *world);
/* After a change to a rock's velocity or spin. */
void asteroids_note_push(orr_world *world, size_t slot);

/* The slots of the rocks whose bounding squares touch `box`. */
size_t asteroids_query(const asteroid_pool *rocks, orr_box box, uint32_t *slots);
void asteroids_validate(const orr_world *world);

/* ---- supply.c: where new rocks come from ---- */

void asteroids_new_round(orr_world *world);
/* Replaces the rocks that have been gone long enough. */
void asteroids_replace_due(orr_world *world);
/* Fills the field at once. */
void asteroids_refill(orr_world *world);

/* ---- impact.c: what bullets and ships do to a rock ---- */

/* Pushes, spins and chips a rock, and drops its orbs. If that breaks it, another takes its slot. */
void asteroid_take_hit(orr_world *world, size_t slot, const bullet *bullet, vec3 point, vec3 normal);

void asteroid_ripple(orr_world *world, size_t slot, vec3 normal, double amplitude);
/* Those that still show. */
size_t asteroid_live_ripples(const orr_world *world, size_t slot, const orr_ripple **ripples);

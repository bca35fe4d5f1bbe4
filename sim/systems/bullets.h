/* The pool of bullets. hits.c decides what they strike. */
#pragma once

#include "sim/state/world.h"

void bullets_create(orr_world *world);
void bullets_destroy(orr_world *world);
bool bullets_restored(orr_world *world, orr_error *error);

/* `owner` may be NULL. Returns the new id, or 0 if the pool is full. */
int64_t bullets_fire(orr_world *world, const ship *owner, vec3 place, vec3 velocity);
/* Ship ids are reused, so a bullet must not outlive its owner's claim to one. */
void bullets_disown(orr_world *world, int64_t ship);
void bullets_move(orr_world *world);
/* Removes those that will have expired by `tick`. An expires_tick of 0 marks one as used up. */
void bullets_expire(orr_world *world, int64_t tick);
void bullets_remove(orr_world *world, size_t slot);

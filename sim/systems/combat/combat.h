/* Harm, and how it reaches ships and actors. */
#pragma once

#include "sim/systems/abilities/abilities.h"

/* ---- attacks.c: a strike and a blast are each described by a bullet that is not in the world ---- */

/* Damage, and then for one that lives, knockback along `way` and any effect. */
void attack_land(orr_world *world, const bullet *attack, bearer target, orr_cause cause, vec2 way);
void announce_hit(orr_world *world, const bullet *attack, const target *struck, vec3 point, vec3 normal);
/* Lands on the actors and then the ships that a circle around its place touches. `knockback` is besides any that its
 * ability has, and `spared` may be NULL. */
void blast(orr_world *world, const bullet *attack, double radius, double knockback, bool through_cover,
           const body *spared);
/* In the order that they were made. One whose user has just died still lands. */
void resolve_strikes(orr_world *world);

/* ---- hits.c, contacts.c and upkeep.c: a phase of the tick each ---- */

/* Each bullet takes the first thing on its path, and sees what older bullets did this tick. */
void resolve_bullet_hits(orr_world *world);
/* What ships fly into, kind by kind. A ship's path is the straight line from where its move began. */
void resolve_ship_contacts(orr_world *world);
/* Effects heal and hurt, and then all that no ship's step has counted down loses a tick. */
void holdings_step(orr_world *world);

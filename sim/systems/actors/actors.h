/* Actors: whatever a game defines. */
#pragma once

#include "sim/state/teams.h"
#include "sim/state/world.h"
#include "sim/tables/actor_types.h"

/* ---- actors.c: an actor's life ---- */

/* One that goes keeps its slot until the next sweep, so that a thousand deaths cost one pass. */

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
/* Whatever its hit points. */
void actor_kill(orr_world *world, actor *actor, int64_t killer);
/* It goes, and drops its XP. */
void actor_retire(orr_world *world, actor *actor);
/* It goes, and drops nothing. */
void actor_discard(orr_world *world, size_t slot);
/* Frees the slots of those that have gone, which renumbers the rest. */
void actors_sweep(orr_world *world);

/* ---- motion.c: what actors do of their own accord ---- */

/* Moves out the blocked ones that this tick's commands left inside terrain. Their grid waits for the move. */
void actors_settle(orr_world *world);
/* Those that roll only fire, and move with the other solids. */
void actors_move_and_fire(orr_world *world);
/* Where it ends up when it is put at `place`. */
vec2 actor_free_place(const orr_world *world, const actor_type *type, vec2 place, bool at_rest);
/* Moves the pickups at rest that a change to the terrain has put out of reach. It must come before actors move. */
void actors_dig_out(orr_world *world);

/* ---- combat.c: the harm that actors do and take, other than by being shot ---- */

typedef __typeof__((orr_command){0}.blast) blast_spec;

/* Fires a volley at a ship, if the actor has reloaded and the ship is in range. */
void actor_fire_at(orr_world *world, actor *actor, const ship *ship);
/* For a hostile ship that it has met. */
void actor_touch(orr_world *world, actor *actor, ship *ship);
/* Ship by ship, every actor that its path meets. */
void actors_touch_ships(orr_world *world);
/* Damages the actors and then the ships that a circle touches. `owner` may be NULL. */
void blast(orr_world *world, const blast_spec *spec, const ship *owner, int64_t team);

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

/* Whether bullets, strikes, blasts and harmful effects reach it. */
static inline bool actor_can_be_hit(const orr_world *world, const actor *actor) {
    return !actor_has_gone(actor) && !type_of(world, actor)->collectable && !(actor->effects & world->rates.shields);
}

static inline int64_t ticks_between_volleys(const orr_world *world, double fire_rate) {
    return most_int(1, ticks_in(world, least(1 / fire_rate, DURATION_MAX_S)));
}

static inline int64_t ticks_between_touches(const orr_world *world, const actor_type *type) {
    return most_int(1, ticks_in(world, type->contact_interval_s));
}

/* Adds to its velocity. `ship` did it, or is 0. */
static inline void actor_knock(const orr_world *world, actor *actor, vec2 velocity, int64_t ship) {
    actor->drive_x = clamp(actor->drive_x + velocity.x, -SPEED_MAX, SPEED_MAX);
    actor->drive_y = clamp(actor->drive_y + velocity.y, -SPEED_MAX, SPEED_MAX);
    if (ship && type_of(world, actor)->move == ORR_MOVE_ROLL) actor->last_ship = ship;
}

bool actors_restored(orr_world *world, orr_error *error);
void actors_retuned(orr_world *world, const orr_config *before);

/* NULL if there is none, or it has gone. */
actor *actor_find(const orr_world *world, int64_t id);
/* Adds an event that has the actor's id, type, team, tag and place. */
orr_event *actor_announce(orr_world *world, orr_event_type type, const actor *actor, int64_t ship);
/* `killer` is a ship, or 0, and `ability` is a name, or NULL. */
void actor_damage(orr_world *world, actor *actor, double amount, int64_t killer, const char *ability);
/* Whatever its hit points. */
void actor_kill(orr_world *world, actor *actor, int64_t killer, const char *ability);
/* It goes, and drops its XP. */
void actor_retire(orr_world *world, actor *actor);
/* It goes, and drops nothing. */
void actor_discard(orr_world *world, size_t slot);
/* Frees the slots of those that have gone, which renumbers the rest. */
void actors_sweep(orr_world *world);

/* ---- motion.c: what actors do of their own accord ---- */

#define CHASE_DEPTH 0.8 /* A chaser stops at this share of the distance at which it touches. */

/* Moves out the blocked ones that this tick's commands left inside terrain. Their grid waits for the move. */
void actors_settle(orr_world *world);
/* Those that roll only fire, and move with the other solids. */
void actors_move_and_fire(orr_world *world);
/* The ship that it goes for, or NULL. */
const ship *actor_quarry(const orr_world *world, const actor *actor);
/* Where it ends up when it is put at `place`. */
vec2 actor_free_place(const orr_world *world, const actor_type *type, vec2 place, bool at_rest);
/* Moves the pickups at rest that a change to the terrain has put out of reach. It must come before actors move. */
void actors_dig_out(orr_world *world);

/* ---- routes.c: sleeping, and finding the way ---- */

/* It must come just before actors move. */
void actors_find_ways(orr_world *world);

/* ---- combat.c: whom actors see, and the harm that they do ---- */

/* Of the hostile living ships in range that no cover hides, or NULL. A tie goes to the lowest id. */
const ship *actor_nearest_seen(const orr_world *world, const actor *actor, double range);
/* For a hostile ship that it has met. */
void actor_touch(orr_world *world, actor *actor, ship *ship);
/* Uses its weapon or fires its volley, if that is ready and it has a ship to aim at. */
void actor_fire_at(orr_world *world, actor *actor, const ship *ship);
/* Ship by ship, every actor that its path meets. */
void actors_touch_ships(orr_world *world);

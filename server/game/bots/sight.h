/* All that a pilot knows: the public rules, the state of the round, and what a player would see in its view. */
#pragma once

#include "base/vector.h"
#include "server/game/bots/gear.h"
#include "server/game/stream/visibility.h"

static inline vec2 place_of(const orr_entity *entity) {
    return (vec2){entity->x, entity->y};
}

static inline vec2 velocity_of(const orr_entity *entity) {
    return (vec2){entity->vx, entity->vy};
}

/* The tunables that flying depends on. Looking them up by name is too slow for every thought. */
typedef struct bot_tunables {
    double tick_rate, width, height;
    bool pvp, friendly_fire, auto_respawn;
    int64_t think_ticks;
    double think_s;
} bot_tunables;

bot_tunables bot_tunables_read(const orr_config *config);

typedef struct sight {
    const orr_world *world;
    bot_tunables rules;
    orr_status status;
    orr_entity self;
    gear gear;
    secrecy secrecy;
    viewer viewer;
    size_t path_work; /* Waypoints that all pilots have searched in this tick. */
    uint32_t *slots;  /* Scratch for view queries. */
    size_t slot_capacity;
} sight;

/* Makes it the sight of one ship. False if that has gone. */
bool sight_enter(sight *sight, int64_t ship);
/* Whether its player would be sent it, or its blip. */
bool sight_shows(const sight *sight, const orr_entity *entity);
void sight_free(sight *sight);

static inline orr_actor_type sight_actor_type(const sight *sight, const orr_entity *actor) {
    orr_actor_type type;
    orr_actor_type_at(orr_world_config(sight->world), (size_t)actor->actor.type, &type);
    return type;
}

/* How far along a straight path its own body would get before terrain stops it, from 0 to 1. */
static inline double sight_clearance(const sight *sight, vec2 from, vec2 to) {
    return orr_world_circle_clearance(sight->world, from, to, sight->self.radius);
}

/* Whether a bullet would get to `place` without meeting cover. */
static inline bool sight_has_line(const sight *sight, vec2 place) {
    return !orr_world_raycast(sight->world, place_of(&sight->self), place, NULL);
}

static inline bool is_hull_low(const sight *sight) {
    return sight->self.ship.hp < 0.35 * sight->self.ship.max_hp;
}

/* A walk over the entities of one kind, in no set order. Starting another ends it. */
typedef struct view_iterator {
    const sight *sight;
    orr_kind kind;
    size_t left;
} view_iterator;

/* What is in the pilot's view and also within `reach` of it along each axis. */
view_iterator sight_query(sight *sight, orr_kind kind, vec2 reach);
bool view_next(view_iterator *seen, orr_entity *entity);

/* Where the ship can fly: the sealed arena, or else the world. */
orr_box sight_bounds(const sight *sight);

/* The best of several candidates so far. Ties go to the lowest id, because a view has no order. */
typedef struct choice {
    bool made;
    double cost;
    orr_entity entity;
} choice;

static inline bool choice_prefers(const choice *choice, const orr_entity *entity, double cost) {
    return !choice->made || cost < choice->cost || (cost == choice->cost && entity->id < choice->entity.id);
}

static inline void choice_offer(choice *best, const orr_entity *entity, double cost) {
    if (choice_prefers(best, entity, cost)) *best = (choice){true, cost, *entity};
}

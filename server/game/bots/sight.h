/* All that a pilot knows: the public rules, the state of the round, and what lies in its own view. */
#pragma once

#include <assert.h>

#include "base/vector.h"
#include "sim/orrery.h"

static inline vec2 place_of(const orr_entity *entity) {
    return (vec2){entity->x, entity->y};
}

static inline vec2 velocity_of(const orr_entity *entity) {
    return (vec2){entity->vx, entity->vy};
}

/* The tunables that flying depends on. Looking them up by name is too slow for every thought. */
typedef struct bot_tunables {
    double tick_rate, width, height;
    double thrust, max_speed, bullet_life_s;
    double drag_per_s; /* The share of its velocity that a coasting ship is losing. */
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
    uint32_t *slots; /* Scratch for view queries. */
    size_t slot_capacity;
    uint32_t *cover_slots; /* The same, for a query made during another. */
    size_t cover_capacity;
    orr_actor_type *actor_types;
    size_t actor_type_count, actor_type_capacity;
} sight;

/* Call once a tick, before any pilot looks. */
void sight_refresh(sight *sight, const orr_world *world);
void sight_free(sight *sight);

static inline const orr_actor_type *sight_actor_type(const sight *sight, const orr_entity *actor) {
    assert((size_t)actor->actor.type < sight->actor_type_count);
    return &sight->actor_types[actor->actor.type];
}

/* A walk over the entities of one kind, in no set order. Starting another ends it. */
typedef struct view_iterator {
    const sight *sight;
    orr_kind kind;
    size_t left;
} view_iterator;

/* What is in the pilot's view and also within `reach` of it along each axis. */
view_iterator sight_query(sight *sight, orr_kind kind, vec2 reach);
bool view_next(view_iterator *view_iterator, orr_entity *entity);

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

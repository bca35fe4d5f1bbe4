/* What a player may know of where things are. One function decides that for entities, events, bursts, blips and bots,
 * and what it hides never leaves the server. */
#pragma once

#include "server/game/stream/field_of_view.h"

/* world.blips, with `auto` worked out. */
typedef enum blip_rule { BLIPS_ALL, BLIPS_TEAM, BLIPS_NONE } blip_rule;

/* What the game hides just now. Starts as {0}. */
typedef struct secrecy {
    blip_rule blips;
    bool chosen; /* By the config, and not by whether there are teams. */
    bool line_of_sight;
    bool hides; /* Even things in a player's view, behind cover or in a zone. */

    const orr_world *world;
    double spacing, reach_ticks;
    lattice lattice;
    struct eye *eyes; /* By the slot of their ship. */
    size_t eye_count, eye_capacity;
    double magnet_range_max;
    uint32_t *slots; /* Scratch for finding ships. */
    struct hideout *hideouts;
    size_t hideout_count, hideout_capacity;
    /* Those of the last viewer. */
    const struct eye **team_eyes;
    size_t team_eye_count;
} secrecy;

typedef struct viewer {
    int64_t ship, team; /* Of its own ship, or the one that it follows. */
    orr_box box;
    blip_rule blips;
    bool level_only; /* A spectator who might be one of the players. */
    /* NULL unless things in its box are hidden from it. */
    const secrecy *secrecy;
    orr_box body, lit; /* Round its own ship, and round all that its team sees. */
} viewer;

typedef enum thing_form {
    THING_ENTITY, /* One that touches the viewer's box. */
    THING_EFFECT, /* A burst, or an event that is only for those near it. */
    THING_NEWS,   /* The place of an event that everybody hears of. */
    THING_BLIP,
} thing_form;

typedef struct thing {
    thing_form form;
    orr_kind kind; /* Of an entity. */
    double x, y;
    /* The ship that is there; for an effect, the one that caused it, perhaps from afar; for an orb, the one that it is
     * locked to. */
    int64_t ship, team;
    double radius;
    orr_point velocity; /* Of a ship. */
} thing;

/* Call the first when the config changes, and then the second after every step. */
void secrecy_configure(secrecy *secrecy, const orr_config *config);
void secrecy_update(secrecy *secrecy, const orr_world *world, const orr_status *status);
/* Leaves it as {0}. */
void secrecy_clear(secrecy *secrecy);
/* The viewer of a player or a bot, whose `ship` is NULL if it has none just now. It is good until the next is made. */
viewer viewer_of_player(secrecy *secrecy, const orr_entity *ship, orr_box box);
/* The same viewer, for effects and blips of an earlier tick. What it sees now, it may not have seen then. */
viewer viewer_looking_back(const viewer *present, int64_t tick);

thing thing_of(const orr_entity *entity);
bool visible(const viewer *viewer, const thing *thing);
/* Leaves in `slots` only the entities that are visible, and returns how many. */
size_t keep_visible(const viewer *viewer, const orr_world *world, orr_kind kind, uint32_t *slots, size_t count);
/* The fastest that a ship can go by its own doing, or is going. */
double top_speed(const orr_flight *ship, const orr_flight_rules *rules);

/* For qsort, on entities. */
static inline int entities_by_id(const void *left, const void *right) {
    const orr_entity *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* Shortcuts, for when `visible` is sure to be true of every entity of a kind in the box, or of every blip. */
static inline bool sees_every_entity(const viewer *viewer, orr_kind kind) {
    return (!viewer->level_only && !viewer->secrecy) || kind == ORR_TERRAIN || kind == ORR_ZONE || kind == ORR_ROID;
}

static inline bool sees_every_blip(const viewer *viewer) {
    return !viewer->level_only && viewer->blips == BLIPS_ALL;
}

/* The part of `box` that every visible entity of a kind touches. It may be inside out. */
orr_box box_worth_searching(const viewer *viewer, orr_kind kind, orr_box box);

/* Everything that a world holds. Members are state, and have a row in sim/kinds/, unless marked "Derived": those can
 * be rebuilt from the state, or last for one tick, and never change an answer. */
#pragma once

#include "base/memory.h"
#include "sim/flight/mover.h"
#include "sim/state/body.h"
#include "sim/support/grid.h"
#include "sim/support/sorter.h"
#include "sim/tables/levels.h"
#include "sim/tables/tunables.h"

typedef enum round_entry { ENTRY_TIMED, ENTRY_OPEN, ENTRY_CLOSED } round_entry;

typedef struct round_state {
    int64_t number;
    orr_phase phase;
    int64_t phase_start_tick;
    round_entry entry;
} round_state;

/* Of the last round to end. */
typedef struct outcome_state {
    int64_t round, winner, team;
    orr_ending reason;
    bool draw;
    char name[ORR_NAME_SIZE], text[ORR_TEXT_SIZE];
} outcome_state;

typedef struct team_score {
    int64_t id, score;
} team_score;

typedef POOL_OF(team_score) team_pool; /* In id order. */

/* From `id` to `last`, both included. */
typedef struct id_range {
    int64_t id, last;
} id_range;

typedef POOL_OF(id_range) id_range_pool; /* In order, with a gap after each. */

typedef struct label {
    int64_t id, ship, team, expires_tick;
    double value, max;
    char key[ORR_NAME_SIZE], text[ORR_TEXT_SIZE];
    /* Derived */
    bool gone;     /* The slot stays until labels are next swept, within the tick. */
    uint32_t next; /* 1 + the slot of the next in its bucket, or 0. */
} label;

typedef struct label_pool {
    pool pool;
    label *rows; /* In id order. */
    /* Derived */
    uint32_t *buckets; /* One for each slot of capacity: 1 + the slot of its first label, or 0. */
    size_t gone;
} label_pool;

typedef struct question {
    int64_t id, ship, opened_tick, deadline_tick;
    bool open;
    double seconds;
    orr_texts choices; /* Owned. */
    char key[ORR_NAME_SIZE], text[ORR_TEXT_SIZE];
    /* Derived */
    bool gone;     /* As for a label. */
    uint32_t next; /* 1 + the slot of its ship's next, or 0. */
} question;

/* A ship's questions. Each end is 1 + a slot. */
typedef struct question_queue {
    uint32_t first, last, count;
} question_queue;

typedef struct question_pool {
    pool pool;
    question *rows; /* In id order, so each ship's first is its open one. */
    /* Derived */
    size_t gone;
} question_pool;

/* Actors have only the first three. */
typedef enum holding_kind { HELD_EFFECT, HELD_DASH, HELD_COOLDOWN, HELD_AMMO, HELD_BUTTON, HOLDING_KINDS } holding_kind;

/* Something that one ship or actor has, such as an effect. */
typedef struct holding {
    int64_t id, ship, actor;
    char name[ORR_NAME_SIZE]; /* Of the effect, the pool or the ability. */
    union {
        struct {
            int64_t ticks, giver;
            char ability[ORR_NAME_SIZE];
        } effect;
        struct {
            int64_t ticks;
            double vx, vy;
        } dash;
        orr_ability_state cooldown; /* Without its `ability` and `ammo`. */
        int64_t amount, button;
    };
    /* Derived */
    int64_t key;   /* The number of the effect, ability, pool or button; 0 for a dash. */
    uint32_t next; /* 1 + the slot of its bearer's next, or 0. */
    bool gone;     /* The slot stays until holdings are next swept, within the tick. */
    bool worked;   /* A cooldown that has had this tick taken off it. */
} holding;

typedef POOL_OF(holding) holding_pool; /* In id order. */

typedef struct ship {
    BODY;
    char name[ORR_NAME_SIZE], user[ORR_USER_SIZE];
    bool bot, alive;
    orr_input input;
    double heading, hp;
    double reload; /* Shots owed before the next, times the tick rate, so that whole rates stay exact. */
    int64_t xp, spent_xp, level, talents, score, deaths, kills, pickups;
    int64_t respawn_tick, shield_end_tick;
    orr_multipliers multipliers;
    int64_t team, bonus;
    double max_hp; /* 0 for ship.hp. */
    char body_name[ORR_NAME_SIZE];
    orr_camera camera;
    /* Derived */
    uint8_t body_number;
    int8_t abilities[ORR_BUTTONS];    /* As in orr_ability_state. */
    uint32_t effects;                 /* A bit for each. */
    uint32_t holdings[HOLDING_KINDS]; /* 1 + the slot of its first, or 0. */
    question_queue questions;
    neighbourhood nearby;
} ship;

typedef ROW_POOL(ship) ship_pool;

typedef struct bullet {
    BODY;
    int64_t ship, expires_tick;
    double damage;
    int64_t team, actor;
    bool ignores_pvp;
    /* Derived */
    uint8_t ability; /* Its number. Above 0, the bullet has a shot. */
} bullet;

/* The rest of a named ability's bullet. It stands apart so that plain bullets stay small. */
typedef struct shot {
    int64_t id; /* The bullet's. */
    int64_t pierce, bounces;
    recent_ids pierced; /* Oldest first: a ship's id, or minus an actor's. */
    char ability[ORR_NAME_SIZE];
} shot;

typedef POOL_OF(shot) shot_pool; /* In id order. One whose bullet has gone stays until bullets next expire. */

typedef struct strike_list {
    bullet *items; /* Each starts at its place, and its velocity is its heading. */
    size_t count, capacity;
} strike_list;

typedef ROW_POOL(bullet) bullet_pool;

typedef struct actor {
    BODY;
    double drive_x, drive_y; /* Its own velocity, before the crowd pushes it. */
    double hp;               /* 0 once it has gone; the slot stays until actors are next swept, within the tick. */
    double max_hp, speed, goal_x, goal_y;
    int64_t team, target, tag, touch_tick, fire_tick, last_ship;
    char type[ORR_NAME_SIZE];
    /* Derived */
    uint32_t type_index;
    uint32_t effects, holdings[HELD_AMMO]; /* As for a ship. */
    uint32_t route;                        /* 1 + the slot of its route, or 0. It holds while actors move. */
} actor;

typedef ROW_POOL(actor) actor_pool;

typedef enum way_kind {
    WAY_ASLEEP,
    WAY_STRAIGHT, /* As if there were no terrain. */
    WAY_ROUND,    /* To a waypoint, and on from there. */
    WAY_LAST,     /* To the end of the way. */
    WAY_NONE,     /* It waits, and has a waypoint in view. */
    WAY_LOST,     /* It waits. */
    WAY_PENDING   /* It waits for the search to get this far, and has a waypoint in view or (0, 0). */
} way_kind;

typedef struct way {
    way_kind kind;
    double x, y;
} way;

typedef struct route {
    int64_t id; /* The actor's. */
    way way;
    int64_t shove_ticks;
} route;

typedef struct route_pool {
    pool pool;
    route *rows;   /* In id order. One whose actor has gone stays until actors next move. */
    int64_t reach; /* How many more waypoints a search for chasers may settle than it could at first. */
} route_pool;

/* A living ship, as the actors that cannot go straight to it know it. */
typedef struct mark {
    int64_t id, team;
    double x, y;
} mark;

typedef POOL_OF(mark) mark_pool; /* In id order. */

typedef struct zone {
    BODY;
    char name[ORR_NAME_SIZE];
    double hx, hy, circle; /* Either the first two are 0, or the last. */
    int64_t team;
    bool spawn, visible, actors, conceals;
    /* Where set_zone is taking it, and in how many more ticks. Each part is 0 once it is there. */
    int64_t place_ticks, size_ticks;
    double goal_x, goal_y, goal_hx, goal_hy, goal_circle;
    /* Derived */
    double from_hx, from_hy, from_circle; /* Its size when this tick's move began. */
} zone;

typedef ROW_POOL(zone) zone_pool;

/* The sprite that a command gave to one entity. Few have one, so it stands apart from their rows. */
typedef struct look {
    int64_t id; /* The entity's. */
    char sprite[ORR_NAME_SIZE];
    /* Derived */
    uint16_t number;
} look;

typedef POOL_OF(look) look_pool; /* In id order. */

enum { SHIP_LOOKS, ACTOR_LOOKS, TERRAIN_LOOKS, ZONE_LOOKS, LOOK_POOLS };

typedef struct occupant_list {
    struct occupant *items;
    size_t count, capacity;
} occupant_list;

/* XP this round: spawned = in live orbs + collected + compressed + dropped. */
typedef struct ledger {
    int64_t spawned, collected, compressed, dropped;
    int64_t overflows; /* Orbs that met a full pool. */
} ledger;

typedef struct orb_pool {
    pool pool;
    int64_t *id, *amount, *born_tick, *locked_to, *lock_ticks;
    double *x, *y, *vx, *vy, *radius, *pulled;
    ledger ledger;
    /* Derived */
    grid grid;
    double widest;     /* No orb has a greater radius. */
    uint32_t *nearest; /* 1 + the slot of the orb's ship while orbs move; otherwise 0. */
    uint32_t *active;  /* The slots that have something to do this tick. */
    struct merge_tree *merge_tree;
} orb_pool;

typedef struct arena_state {
    double x, y, half;  /* A half of 0 when open. */
    int64_t first_wall; /* The four walls have consecutive ids. */
} arena_state;

typedef struct terrain_tree {
    struct terrain_node *nodes;
    size_t count, capacity;
    uint32_t root, unused; /* The second starts a list of the nodes that can be used again. */
} terrain_tree;

#define TERRAIN_CHANGES_KEPT 64

typedef struct terrain_pool {
    pool pool;
    shape *rows; /* In id order. */
    arena_state arena;
    int64_t level_key;
    /* Derived */
    terrain_tree tree;
    size_t cover; /* Shapes that stop bullets. */
    size_t level_walls;
    uint64_t edits;
    uint64_t changes; /* Shapes that have come or gone. The bounds of the latest follow, in a ring. */
    orr_box changed[TERRAIN_CHANGES_KEPT];
    bool disturbed; /* A command may have left a ship or an actor inside terrain. */
} terrain_pool;

typedef struct map_object {
    int64_t id;
    bool solid, visible;
    orr_texts source; /* Owned. One text: its part of the level. */
    /* Derived */
    orr_object read;
    void *memory;       /* What `read` points into. */
    level_reader walls; /* At the first of them. */
} map_object;

typedef POOL_OF(map_object) object_pool; /* In id order. */

typedef struct roid {
    int64_t id;  /* 0 once broken; the slot stays until the ring is next tidied. */
    double x, y; /* x is the centre in the ring's own frame. */
    double radius, hp;
    bool talent;
} roid;

/* What a query reads of the roids: their edges, rounded to floats. */
typedef struct edge_columns {
    float *left, *right, *top, *bottom;
} edge_columns;

typedef struct ring_pool {
    pool pool;
    roid *rows;    /* In order of left edge, up to `sorted`. */
    int64_t phase; /* In steps of 1/RING_STEPS_PER_UNIT. */
    int64_t full_count, compress_ready_tick;
    double top, height, yield;
    /* Derived */
    edge_columns edges;
    size_t live, talents, sorted;
    double width, offset, moved; /* Of the world; the phase in units; this tick's advance. */
    double widest, min_y, max_y;
    uint32_t *bucket_starts; /* The first slot of each stretch of the ring, then the end. */
    size_t index_capacity;
    double buckets_per_unit;
    uint64_t edits;
} ring_pool;

typedef struct ripple_list {
    orr_ripple items[ORR_RIPPLES_MAX]; /* Oldest first. */
} ripple_list;

typedef struct pose_columns {
    double *x, *y, *z, *qx, *qy, *qz, *qw;
} pose_columns;

typedef struct asteroid_pool {
    pool pool;
    int64_t *id, *hits;
    pose_columns now;
    double *vx, *vy, *vz, *wx, *wy, *wz, *hx, *hy, *hz, *radius, *full_radius;
    int64_t full_count;
    /* Derived */
    pose_columns before; /* When this tick's move began. */
    double *bound;       /* From the centre to a corner. */
    uint8_t *ripple_count;
    ripple_list *ripples; /* Outside the pool, which would zero them, so that they are not resident until a hit. */
    grid grid;
    double widest, longest_move, sharpest_turn; /* Among the rocks that the grid holds as points. */
} asteroid_pool;

typedef struct vacancy {
    int64_t id, due_tick; /* The rock that is gone, and when another comes. */
} vacancy;

typedef POOL_OF(vacancy) vacancy_pool;

typedef struct body_rates {
    orr_body type;
    orr_flight_rules flight; /* Its arena is that of the last step. */
    orr_ability gun;
} body_rates;

/* Derived from the config, again after every `set`. */
typedef struct rates {
    double dt, orb_drag, log_lock_growth;
    double actor_drag[ACTOR_TYPES_MAX]; /* Velocity kept per tick, by type. */
    bool any_rolls, any_solid;          /* Of those types, and of the bodies. */
    orr_flight_rules flight;            /* For ship.body, with no arena. */
    int64_t ring_steps;                 /* What the phase gains each tick. */
    body_rates *bodies;                 /* By number, like the next. */
    orr_ability *abilities;
    orr_effect *effects;
    uint32_t shields; /* The bits of the effects that shield. */
    int8_t actor_weapons[ACTOR_TYPES_MAX];
    int64_t level_costs[LEVEL_MAX + 1]; /* Of leaving each level. */
} rates;

typedef struct event_list {
    orr_event *items;
    size_t count, capacity;
    size_t ability_hits; /* Those that got no event too. */
} event_list;

struct orr_world {
    orr_config *config;
    int64_t tick;
    round_state round;
    ship_pool ships;
    bullet_pool bullets;
    orb_pool orbs;
    terrain_pool terrain;
    object_pool objects;
    ring_pool ring;
    asteroid_pool asteroids;
    vacancy_pool vacancies;
    actor_pool actors;
    route_pool routes;
    mark_pool marks;
    zone_pool zones;
    outcome_state outcome;
    team_pool teams;
    id_range_pool retired_ids; /* Of ships that have left. */
    label_pool labels;
    question_pool questions;
    orr_camera camera; /* For whoever has none of their own. */
    holding_pool holdings[HOLDING_KINDS];
    shot_pool shots;
    look_pool looks[LOOK_POOLS];
    row_pool own[ORR_KIND_COUNT]; /* The rows of each kind that no other file reads. */
    /* Derived */
    const struct kind *const *kinds; /* By orr_kind. */
    rates rates;
    uint64_t config_edits, screen_edits, object_edits;
    size_t actors_gone;
    size_t open_ending; /* 1 + the index of a round_over event that this tick's commands may still change, or 0. */
    struct crowd *crowd;
    struct solids *solids;
    struct paths *paths;
    occupant_list occupants, next_occupants; /* Of zones, as the last step left them; and scratch. */
    strike_list strikes;                     /* That have yet to land, within a tick. */
    event_list events;
    arena event_memory; /* What this step's events point to. */
    sorter sorter;
    struct hasher *hasher;
};

static inline int64_t ticks_in(const orr_world *world, double seconds) {
    return round_int(seconds * (double)world->config->world.tick_rate);
}

static inline orr_box world_box(const orr_world *world) {
    return (orr_box){0, 0, (double)world->config->world.width, (double)world->config->world.height};
}

static inline void set_arena(const orr_world *world, orr_flight_rules *rules) {
    rules->arena_x = world->terrain.arena.x;
    rules->arena_y = world->terrain.arena.y;
    rules->arena_half = world->terrain.arena.half;
}

static inline orr_box view_box(const orr_world *world, vec2 centre, double margin) {
    return box_around(centre, world->config->world.view_width / 2 + margin,
                      world->config->world.view_height / 2 + margin);
}

/* What set_ship has raised above the maximum is not cut down. */
static inline void add_hit_points(double *hp, double amount, double max_hp) {
    *hp = most(*hp, least(*hp + amount, max_hp));
}

/* A pool that has never held anything has no rows, and C allows no arithmetic on NULL. */
#define FOR_EACH(row, entities)                                 \
    for (__typeof__(*(entities).rows) *(row) = (entities).rows; \
         (row) && (row) < (entities).rows + (entities).pool.count; (row)++)

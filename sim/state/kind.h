/* A kind of entity is one descriptor, in a file of sim/kinds/. The tick, the commands, views, saving and the hash know
 * a kind only through it. Any hook may be NULL. */
#pragma once

#include "sim/state/table.h"
#include "sim/support/sweep.h"

/* clang-format off */
#define LIST_OF(type) struct { const type *items; size_t count; }
/* clang-format on */

/* The rows that a kind, or the round, adds to the library's tables. */
typedef struct declarations {
    const char *system; /* Its part of the hash. */
    uint32_t since;     /* The rules revision that added it. Earlier rules refuse its commands. */
    LIST_OF(field) tunables;
    void (*default_lists)(orr_config *config); /* Defaults that do not fit in a row. */
    LIST_OF(table) tables;                     /* A kind's own entities are the first of these that is not single. */
    LIST_OF(command_def) commands;             /* By orr_command_type, with gaps. */
    LIST_OF(schema) events;                    /* By orr_event_type, with gaps. */
} declarations;

/* The first thing on a bullet's path so far. */
typedef struct target {
    double time; /* NEVER if there is none. */
    int64_t id;
    orr_kind kind;
    size_t slot;
    vec3 centre; /* At that time. */
} target;

/* Equal ids of different kinds go to the kind that is searched first. */
static inline bool comes_first(const target *first, double time, int64_t id) {
    return time < first->time || (time == first->time && id < first->id);
}

typedef struct hit {
    size_t slot;
    const bullet *bullet;
    vec3 point, normal;
} hit;

typedef struct kind {
    declarations declares;

    /* Storage. With a `row_size`, the pool is a row_pool, and rows.c does the work of the hooks marked "own". */
    size_t pool; /* Where the world keeps it. */
    size_t row_size;
    double cell_size;                              /* Of the rows' grid. */
    int64_t (*capacity)(const orr_config *config); /* NULL for a pool that grows. */
    bool lazy;                                     /* Its rows take no memory until the first is added. */
    double (*radius)(const orr_world *world, const void *row);

    void (*create)(orr_world *world);
    void (*destroy)(orr_world *world);
    /* Once every table is loaded: checks what ranges cannot, and rebuilds what is derived. */
    bool (*restored)(orr_world *world, orr_error *error);
    void (*new_round)(orr_world *world);
    void (*retuned)(orr_world *world, const orr_config *before);
    void (*remove)(orr_world *world, size_t slot); /* Own. */
    /* For a kind that leaves its removed rows in place until later in the tick. */
    bool (*has_gone)(const orr_world *world, const void *row);

    /* Adds to an entity what its body does not say. With storage of its own, it writes the body too. */
    void (*describe)(const orr_world *world, size_t slot, orr_entity *entity);
    size_t (*view)(const orr_world *world, orr_box box, uint32_t *slots); /* Own. */

    /* The phases of a tick, in the order of step.c. */
    void (*move)(orr_world *world);
    bool (*shootable)(const orr_world *world); /* NULL for always, if it has `take_hit`. */
    void (*search)(const orr_world *world, const bullet *bullet, target *first);  /* Own. */
    bool (*stops)(const orr_world *world, const void *row, const bullet *bullet); /* NULL for every row. */
    void (*take_hit)(orr_world *world, const hit *hit);
    void (*touch_all)(orr_world *world, ship *ship);          /* Own: all that a solid ship's path meets. */
    void (*touch)(orr_world *world, size_t slot, ship *ship); /* One row that it meets. */
    void (*expire)(orr_world *world);

    /* Ship ids are reused, so nothing may keep one past these. */
    void (*ship_died)(orr_world *world, const ship *ship);
    void (*ship_left)(orr_world *world, const ship *ship);
} kind;

static inline pool *kind_pool(const orr_world *world, const kind *kind) {
    return (pool *)((char *)world + kind->pool);
}

static inline row_pool *kind_rows(const orr_world *world, const kind *kind) {
    assert(kind->row_size > 0);
    return (row_pool *)kind_pool(world, kind);
}

/* Calls a hook of every kind that has it, in the order of orr_kind. */
#define CALL_KINDS(world, hook, ...)                     \
    for (size_t each = 0; each < ORR_KIND_COUNT; each++) \
        if ((world)->kinds[each]->hook) (world)->kinds[each]->hook(__VA_ARGS__)

static inline void describe_body(orr_entity *entity, int64_t id, vec3 place, vec3 velocity, double radius) {
    entity->id = id;
    entity->x = place.x;
    entity->y = place.y;
    entity->z = place.z;
    entity->vx = velocity.x;
    entity->vy = velocity.y;
    entity->vz = velocity.z;
    entity->radius = radius;
    entity->sprite = 0;
}

/* The storage that most kinds share: rows in id order, each a moving sphere followed by members of the kind's own. */
#pragma once

#include "sim/state/pool.h"
#include "sim/support/grid.h"

/* `radius` and `from`, where this tick's move began, are derived. */
#define BODY_MEMBERS            \
    int64_t id;                 \
    double x, y, z, vx, vy, vz; \
    double radius;              \
    vec3 from;

typedef struct body {
    BODY_MEMBERS
} body;

/* The first member of every row. */
#define BODY             \
    union {              \
        body body;       \
        struct {         \
            BODY_MEMBERS \
        };               \
    }

/* All after `rows` is derived. The grid holds every row's place, and `longest_move` is along either axis. */
#define ROW_POOL_MEMBERS(type) \
    pool pool;                 \
    type *rows;                \
    const struct kind *kind;   \
    grid grid;                 \
    double narrowest, widest, longest_move;

typedef struct row_pool {
    ROW_POOL_MEMBERS(void)
} row_pool;

/* The same, for code that knows the type of the rows. */
#define ROW_POOL(type)             \
    union {                        \
        row_pool any;              \
        struct {                   \
            ROW_POOL_MEMBERS(type) \
        };                         \
    }

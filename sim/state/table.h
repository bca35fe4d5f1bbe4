/* Tables of state fields, which hashing, saving and restoring walk. */
#pragma once

#include "sim/state/world.h"

typedef enum system_id {
    SYSTEM_CONFIG,
    SYSTEM_TERRAIN,
    SYSTEM_SHIPS,
    SYSTEM_ASTEROIDS,
    SYSTEM_RING,
    SYSTEM_DEBRIS,
    SYSTEM_BULLETS,
    SYSTEM_ORBS,
    SYSTEM_ROUND,
    SYSTEM_ABILITIES,
    SYSTEM_SCREEN
} system_id;

/* The parts of the hash. Each kind after those has one of its own. */
#define SYSTEM_OF(kind) (SYSTEM_SCREEN + (kind)-ORR_ROID)
#define SYSTEM_COUNT (SYSTEM_OF(ORR_KIND_COUNT - 1) + 1)
#define TABLES_PER_SYSTEM_MAX 6

typedef struct table {
    schema schema; /* First, so that a public schema leads back to its table. */
    size_t pool;   /* Where the world keeps it; unused by a single table. */
    size_t rows_max;
    bool cached; /* Its writers call pool_touch, so unchanged blocks need no hashing. */
} table;

static inline pool *table_pool(const orr_world *world, const table *table) {
    return (pool *)((char *)world + table->pool);
}

static inline size_t table_slots(const orr_world *world, const table *table) {
    return table->schema.info.single ? 1 : table_pool(world, table)->count;
}

static inline char *field_address(const orr_world *world, const field *field, size_t slot) {
    char *items = (char *)world;
    if (field->stride) memcpy(&items, (const char *)world + field->array, sizeof items);
    return items + slot * field->stride + field->offset;
}

/* 0 for an empty slot. */
static inline int64_t table_id(const orr_world *world, const table *table, size_t slot) {
    return *(const int64_t *)field_address(world, &table->schema.fields[0], slot);
}

/* The table of state fields, which hashing, saving and restoring walk. */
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
    SYSTEM_COUNT
} system_id;

typedef struct table {
    schema schema; /* First, so that a public schema leads back to its table. */
    size_t pool;   /* Where the world keeps it; unused by a single table. */
    size_t rows_max;
    bool cached; /* Its writers call pool_touch, so unchanged blocks need no hashing. */
} table;

extern const table state_tables[];
extern const size_t state_table_count;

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

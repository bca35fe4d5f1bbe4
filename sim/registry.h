/* Every kind, and the tables that their declarations add up to. */
#pragma once

#include "sim/state/kind.h"

/* By orr_kind. */
extern const kind *const all_kinds[ORR_KIND_COUNT];
/* The round's, then each kind's in the order of kinds.def; ends with NULL. */
extern const declarations *const all_declarations[];

/* NULL past the end. */
const field *tunable_at(size_t index);
size_t tunable_count(void);

/* NULL for the config, which has no tables. */
const declarations *system_declarations(size_t system);
/* Each table has a number of its own below this. They are not consecutive. */
#define TABLE_NUMBERS (SYSTEM_COUNT * TABLES_PER_SYSTEM_MAX)
size_t table_number(const table *table);
/* The table of a kind's entities. */
const table *kind_table(const kind *kind);

#define FOR_EACH_TABLE(each)                                                                                         \
    for (const declarations *const *owner = all_declarations; *owner; owner++)                                       \
        for (const table *(each) = (*owner)->tables.items; (each) < (*owner)->tables.items + (*owner)->tables.count; \
             (each)++)

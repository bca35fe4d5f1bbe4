/* Every kind, and the tables that their declarations add up to. */
#pragma once

#include "sim/state/kind.h"
#include "sim/tables/named.h"

/* By orr_kind. */
extern const kind *const all_kinds[ORR_KIND_COUNT];
/* The round's and the screen's, then each kind's in the order of kinds.def, then the abilities'; ends with NULL. */
extern const declarations *const all_declarations[];
/* Ends with NULL. */
extern const named_section *const all_named_sections[];

/* NULL unless a kind declares it. `since`, if not NULL, gets the rules revision that added that kind. */
const command_def *declared_command(orr_command_type type, uint32_t *since);

/* Each table has a number of its own below this. They are not consecutive. */
#define TABLE_NUMBERS (SYSTEM_COUNT * TABLES_PER_SYSTEM_MAX)
size_t table_number(const table *table);
/* The table of a kind's entities. */
const table *kind_table(const kind *kind);
/* The count of slots if there is none. */
size_t kind_slot_of(const orr_world *world, const kind *kind, int64_t id);

#define FOR_EACH_DECLARED(type, list, each)                                    \
    for (const declarations *const *owner = all_declarations; *owner; owner++) \
        for (const type *(each) = (*owner)->list.items;                        \
             (each) && (each) < (*owner)->list.items + (*owner)->list.count; (each)++)
#define FOR_EACH_TABLE(each) FOR_EACH_DECLARED(table, tables, each)
#define FOR_EACH_TUNABLE(each) FOR_EACH_DECLARED(field, tunables, each)

/* Encoded rows that each remember when they last changed, so that any number of clients can be told what is new to
 * them from one number. Starts as {0}. */
#pragma once

#include "proto/pack/pack.h"

typedef struct delta_table_rows {
    struct delta_table_row *items;
    size_t count, capacity;
} delta_table_rows;

typedef struct delta_table {
    uint64_t version; /* Counts the times that it has been rewritten. */
    buffer draft;     /* Write a row here, then put it. */
    delta_table_rows rows, earlier;
    size_t earlier_used;
} delta_table;

/* Rewrites the table. Put every row that still exists, by ascending key, and then end. */
void delta_table_begin(delta_table *table);
void delta_table_put(delta_table *table, int64_t key);
void delta_table_end(delta_table *table);

/* For a table that is a map with the same keys in the same order each time: puts the row before, if there is one,
 * and returns where the value goes. delta_table_end puts the last. */
buffer *delta_table_entry(delta_table *table, const char *name);

/* Adds the rows that changed after version `*known` to `list`, and brings `*known` up to date. 0 knows nothing. */
void delta_table_collect(const delta_table *table, uint64_t *known, pack_list *list);
void delta_table_free(delta_table *table);

/* orr_state: a world copied out as plain tables. */
#pragma once

#include "sim/registry.h"

typedef union cell {
    bool boolean;
    int64_t integer;
    double real;
    uint64_t bits;
    const char *text;       /* Owned, unless it is one of the field's choices. NULL when empty. */
    struct cell_list *list; /* Owned. NULL when empty. */
} cell;

typedef struct saved_table {
    size_t rows;
    cell *cells; /* Field by field. */
} saved_table;

struct orr_state {
    saved_table *tables; /* By table_number. */
};

/* Every table, rows in id order, values as the world holds them. */
orr_state *saved_copy_of(const orr_world *world);
/* The cells of one numeric field. */
cell *saved_column(orr_state *state, const char *table, const char *field);
/* Fills an empty world's tables, checking every range and that ids rise. Nothing derived is built. */
bool saved_load_into(orr_world *world, const orr_state *state, orr_error *error);

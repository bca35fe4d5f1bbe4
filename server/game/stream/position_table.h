/* Where every entity of one kind is, in 16 bits an axis. In a crowded room each entity is in many views, and one
 * vectorised scan of this table is then quicker than asking the world for each view. */
#pragma once

#include "sim/orrery.h"

/* Starts as {0}. */
typedef struct position_table {
    const orr_world *world;
    orr_kind kind;
    double scale;     /* From world units to the table's. */
    double widest;    /* Half the side of the largest bounding square. */
    uint16_t *x, *y;  /* By slot. */
    uint8_t *visible; /* By slot, from the last view. The caller may clear them. */
    size_t count, capacity;
} position_table;

/* Good until the world next steps. */
void position_table_fill(position_table *table, const orr_world *world, orr_kind kind);
void position_table_free(position_table *table);

/* Makes `visible` nonzero for just the slots that orr_world_view would give. */
void position_table_view(position_table *table, orr_box box);
/* The first slot from `slot` on that is `visible`, or else `count`. */
size_t position_table_next(const position_table *table, size_t slot);

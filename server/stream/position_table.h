/* Where every entity of one kind is, in 16 bits an axis. In a crowded room each entity is in many views, and one
 * vectorised scan of this table is then quicker than asking the world for each view. */
#pragma once

#include "sim/orrery.h"

/* Starts as {0}. */
typedef struct position_table {
    const orr_world *world;
    orr_kind kind;
    double scale;    /* From world units to the table's. */
    double widest;   /* Half the side of the largest bounding square. */
    uint16_t *x, *y; /* By slot. */
    uint8_t *near;   /* By slot, from the last scan; the caller may clear them. */
    size_t count, capacity;
} position_table;

/* A box in the table's units. */
typedef struct table_box {
    uint16_t left, top, width, height;
} table_box;

static inline bool table_box_holds(table_box box, uint16_t x, uint16_t y) {
    return ((uint16_t)(x - box.left) < box.width) & ((uint16_t)(y - box.top) < box.height);
}

/* Good until the world next steps. */
void position_table_fill(position_table *table, const orr_world *world, orr_kind kind);
void position_table_free(position_table *table);

/* Sets `near` for all that touch the box, and for a few just outside it. Returns a box that holds none of those few. */
table_box position_table_scan(position_table *table, orr_box box);
/* The first slot from `slot` on that is `near`, or else `count`. */
size_t position_table_next(const position_table *table, size_t slot);
/* Whether orr_world_view would give this slot. It reads the world. */
bool position_table_touches(const position_table *table, orr_box box, size_t slot);

/* What can be seen past cover from anywhere near one place. */
#pragma once

#include "sim/orrery.h"

/* Nodes along each side of a field. */
#define FIELD_SIDE 128

/* A level's cover, as the links that it cuts between the nodes of a square lattice. Starts as {0}. */
typedef struct lattice {
    const orr_world *world;
    double spacing, per_unit;
    uint64_t terrain_edits, version;
    struct chunk *chunks;
    uint32_t *slots;
    orr_box *boxes;
    size_t slot_capacity, box_capacity;
} lattice;

/* One bit for each node of a row, lowest x first. */
typedef __uint128_t node_row;

/* Starts as {0}. */
typedef struct field_of_view {
    uint64_t version;  /* The lattice's. */
    int64_t left, top; /* Its first node. */
    orr_point middle;
    double reach;   /* From the middle, of the places that it was lit from. */
    orr_box bounds; /* Nothing shows unless it touches this. */
    bool may_miss;  /* It has cover that could leave a slit between two lines of nodes. */
    /* Cells go by their first corner. These are the bands of four rows of cells with a lit node at most one cell away,
     * which settle most questions from little memory; and the cells that have a lit corner and no side cut. */
    node_row near[FIELD_SIDE / 4], open[FIELD_SIDE];
    node_row lit[FIELD_SIDE];
} field_of_view;

/* Call after every step, before the others. */
void lattice_update(lattice *lattice, const orr_world *world, uint64_t terrain_edits, double spacing);
void lattice_free(lattice *lattice);

/* Makes it hold all that is seen from within `reach` of `place`. It is lit from `slack` further, so that it will serve
 * for as long as the place moves by less. */
void field_update(field_of_view *field, lattice *lattice, orr_point place, double reach, double slack);
/* Whether any of a circle is in it. */
bool field_shows(const field_of_view *field, const lattice *lattice, double centre_x, double centre_y, double radius);

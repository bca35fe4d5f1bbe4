/* A spatial index of points in packed slots. Cells repeat across the plane, so the size of the world does not
 * matter, and a point that stays in its cell costs no relinking. */
#pragma once

#include "base/vector.h"

typedef struct grid_link {
    uint32_t bucket, previous, next;
} grid_link;

typedef struct grid {
    vec2 *points;
    grid_link *links;
    uint32_t *heads; /* One per cell, then one for the slots that are everywhere. */
    uint32_t *queue; /* Scratch for a query. */
    size_t count;
    uint32_t side; /* Cells each way; a power of two. It is 1 until the first point, so that no memory is touched. */
    uint32_t full_side;
    double cells_per_unit;
} grid;

/* Empties the grid, which may be {0}, and sizes it anew. */
void grid_reset(grid *grid, size_t capacity, double cell_size);
void grid_free(grid *grid);

/* Gives an empty grid all of its cells. */
void grid_expand(grid *grid);
void grid_relink(grid *grid, size_t slot, uint32_t bucket);

static inline uint32_t grid_cell(const grid *grid, double coordinate) {
    return (uint32_t)(int32_t)(clamp(coordinate * grid->cells_per_unit, -0x1p29, 0x1p29) + 0x1p30);
}

static inline uint32_t grid_bucket(const grid *grid, vec2 point) {
    uint32_t mask = grid->side - 1;
    return (grid_cell(grid, point.y) & mask) * grid->side + (grid_cell(grid, point.x) & mask);
}

/* Moves a slot, or adds the next one. */
static inline void grid_place(grid *grid, size_t slot, vec2 point) {
    if (grid->side < grid->full_side) grid_expand(grid);
    uint32_t bucket = grid_bucket(grid, point);
    grid->points[slot] = point;
    if (slot == grid->count || grid->links[slot].bucket != bucket) grid_relink(grid, slot, bucket);
}

/* Moves slots that follow each other. */
void grid_move_run(grid *grid, size_t first, size_t count, const vec2 *points);

/* For a thing too large or fast to stand as a point: every query returns it. */
void grid_place_everywhere(grid *grid, size_t slot);

static inline bool grid_is_everywhere(const grid *grid, size_t slot) {
    return grid->links[slot].bucket == grid->side * grid->side;
}

void grid_truncate(grid *grid, size_t count);
/* The last slot takes the place of `slot`. */
void grid_swap_remove(grid *grid, size_t slot);

/* box_holds for a point in memory, comparing both axes at once. */
static inline bool grid_box_holds(orr_box box, const vec2 *point) {
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    pair place = {point->x, point->y}, low = {box.min_x, box.min_y}, high = {box.max_x, box.max_y};
    __typeof__(low <= high) inside = (place >= low) & (place <= high);
    return inside[0] & inside[1] & 1;
}

/* The slots whose points lie in `box`, each once, in no set order. `slots` has room for them all. */
size_t grid_query(const grid *grid, orr_box box, uint32_t *slots);

typedef struct grid_pair {
    uint32_t box, slot;
} grid_pair;

/* Pairs each box with every slot in the cells that it touches, whether or not the point lies in the box. Returns how
 * many pairs there are, or `room` if they may not fit. */
size_t grid_pair_up(const grid *grid, const orr_box *boxes, size_t count, grid_pair *pairs, size_t room);

/* That it has `count` slots, each in the list of its point's cell. */
void grid_validate(const grid *grid, size_t count, int64_t tick);

static inline bool grid_has_at(const grid *grid, size_t slot, vec2 point) {
    return grid->points[slot].x == point.x && grid->points[slot].y == point.y;
}

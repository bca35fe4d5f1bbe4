/* What every kind that is stored as rows has: ids, a grid, views and removal. */
#pragma once

#include "sim/state/kind.h"

static inline body *rows_at(const row_pool *rows, size_t slot) {
    assert(slot < rows->pool.count);
    return (body *)((char *)rows->rows + slot * rows->kind->row_size);
}

void rows_create(orr_world *world, const kind *kind);
/* Gives a lazy kind its memory. */
void rows_allocate(const orr_world *world, row_pool *rows);
/* Copies a row to the end and returns its new id, or 0 if the pool is full. */
int64_t rows_add(const orr_world *world, row_pool *rows, const void *row);

/* These two renumber the later slots. */
void rows_remove(row_pool *rows, size_t first, size_t count);
void rows_remove_if(const orr_world *world, row_pool *rows, bool (*goes)(const orr_world *world, const void *row));

/* Works out every radius, and the grid, afresh. */
void rows_reindex(const orr_world *world, row_pool *rows);
/* Moves every row by its velocity for one tick. */
void rows_drift(const orr_world *world, row_pool *rows);

size_t rows_view(const row_pool *rows, orr_box box, uint32_t *slots);

/* Lists in the pool's `found` the rows that a sphere of `radius` might touch on its way during this tick. */
static inline size_t rows_near_path(const row_pool *rows, vec3 from, vec3 to, double radius) {
    if (rows->pool.count == 0) return 0;
    double reach = radius + rows->widest + rows->longest_move + 1;
    return grid_query(&rows->grid, box_grown(box_spanning(flatten(from), flatten(to)), reach), rows->pool.found);
}

/* When it first touches one of them, or NEVER. */
static inline double body_sweep(const body *body, vec3 from, vec3 to, double radius) {
    return sweep_sphere(sub3(from, body->from), sub3(to, PLACE3_OF(body)), body->radius + radius);
}

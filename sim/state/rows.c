#include "sim/state/rows.h"

void rows_allocate(const orr_world *world, row_pool *rows) {
    assert(rows->pool.capacity == 0);
    pool_reserve(&rows->pool, (size_t)rows->kind->capacity(world->config));
    grid_reset(&rows->grid, rows->pool.capacity, rows->kind->cell_size);
}

void rows_create(orr_world *world, const kind *kind) {
    row_pool *rows = kind_rows(world, kind);
    rows->kind = kind;
    rows->narrowest = INFINITY;
    if (kind->lazy)
        grid_reset(&rows->grid, 0, kind->cell_size);
    else
        rows_allocate(world, rows);
}

static void index_row(const orr_world *world, row_pool *rows, size_t slot) {
    body *row = rows_at(rows, slot);
    assert(slot == 0 || rows_at(rows, slot - 1)->id < row->id);
    row->radius = rows->kind->radius ? rows->kind->radius(world, row) : 0;
    rows->narrowest = least(rows->narrowest, row->radius);
    rows->widest = most(rows->widest, row->radius);
    grid_place(&rows->grid, slot, PLACE_OF(row));
}

int64_t rows_add(const orr_world *world, row_pool *rows, const void *row) {
    if (rows->pool.capacity == 0 && rows->kind->lazy) rows_allocate(world, rows);
    if (rows->pool.count == rows->pool.capacity) return 0;
    size_t slot = rows->pool.count++;
    body *added = memcpy(rows_at(rows, slot), row, rows->kind->row_size);
    added->id = rows->pool.next_id++;
    added->from = PLACE3_OF(added);
    index_row(world, rows, slot);
    return added->id;
}

static void place_from(row_pool *rows, size_t first) {
    for (size_t slot = first; slot < rows->pool.count; slot++)
        grid_place(&rows->grid, slot, PLACE_OF(rows_at(rows, slot)));
    grid_truncate(&rows->grid, rows->pool.count);
}

void rows_remove(row_pool *rows, size_t first, size_t count) {
    pool_remove(&rows->pool, first, count);
    place_from(rows, first);
}

void rows_remove_if(const orr_world *world, row_pool *rows, bool (*goes)(const orr_world *world, const void *row)) {
    size_t kept = 0, count = rows->pool.count, first_gap = count;
    for (size_t slot = 0; slot < count; slot++) {
        if (goes(world, rows_at(rows, slot))) {
            if (first_gap == count) first_gap = slot;
        } else if (kept++ != slot) {
            memcpy(rows_at(rows, kept - 1), rows_at(rows, slot), rows->kind->row_size);
        }
    }
    rows->pool.count = kept;
    place_from(rows, first_gap);
}

void rows_reindex(const orr_world *world, row_pool *rows) {
    rows->narrowest = INFINITY;
    rows->widest = 0;
    for (size_t slot = 0; slot < rows->pool.count; slot++) index_row(world, rows, slot);
    grid_truncate(&rows->grid, rows->pool.count);
}

void rows_drift(const orr_world *world, row_pool *rows) {
    rows->longest_move = 0;
    for (size_t slot = 0; slot < rows->pool.count; slot++) {
        body *row = rows_at(rows, slot);
        vec3 move = scale3(VELOCITY3_OF(row), world->rates.dt);
        row->from = PLACE3_OF(row);
        row->x += move.x;
        row->y += move.y;
        row->z += move.z;
        rows->longest_move = most(rows->longest_move, most(fabs(move.x), fabs(move.y)));
    }
    place_from(rows, 0);
}

size_t rows_view(const row_pool *rows, orr_box box, uint32_t *slots) {
    assert(rows->grid.count == rows->pool.count);
    size_t near = grid_query(&rows->grid, box_grown(box, rows->widest), slots), found = 0;
    if (rows->narrowest == rows->widest) return near;
    for (size_t i = 0; i < near; i++) {
        const body *row = rows_at(rows, slots[found] = slots[i]);
        found += box_holds(box_grown(box, row->radius), PLACE_OF(row));
    }
    return found;
}

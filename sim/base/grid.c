#include "sim/base/grid.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/alloc.h"

#define NO_SLOT UINT32_MAX

enum {
    SIDE_MIN = 32,
    POINTS_PER_CELL_VISIT = 3 /* Testing this many packed points costs about as much as looking into one cell. */
};

static uint32_t everywhere(const grid *grid) {
    return grid->side * grid->side;
}

void grid_reset(grid *grid, size_t capacity, double cell_size) {
    grid->count = 0;
    grid->cells_per_unit = 1 / cell_size;
    for (grid->side = SIDE_MIN; everywhere(grid) < 2 * capacity;) grid->side *= 2;
    grid->points = sim_resize(grid->points, capacity, sizeof *grid->points);
    grid->links = sim_resize(grid->links, capacity, sizeof *grid->links);
    grid->heads = sim_resize(grid->heads, everywhere(grid) + 1, sizeof *grid->heads);
    memset(grid->heads, 0xff, (everywhere(grid) + 1) * sizeof *grid->heads);
}

void grid_free(grid *grid) {
    free(grid->points);
    free(grid->links);
    free(grid->heads);
}

static void unlink_slot(grid *grid, size_t slot) {
    grid_link link = grid->links[slot];
    if (link.previous == NO_SLOT)
        grid->heads[link.bucket] = link.next;
    else
        grid->links[link.previous].next = link.next;
    if (link.next != NO_SLOT) grid->links[link.next].previous = link.previous;
}

void grid_relink(grid *grid, size_t slot, uint32_t bucket) {
    if (slot == grid->count)
        grid->count++;
    else
        unlink_slot(grid, slot);
    uint32_t head = grid->heads[bucket];
    grid->links[slot] = (grid_link){bucket, NO_SLOT, head};
    if (head != NO_SLOT) grid->links[head].previous = (uint32_t)slot;
    grid->heads[bucket] = (uint32_t)slot;
}

void grid_place_everywhere(grid *grid, size_t slot) {
    grid->points[slot] = (vec2){NAN, NAN}; /* In no box, so that a scan cannot report it twice. */
    grid_relink(grid, slot, everywhere(grid));
}

void grid_truncate(grid *grid, size_t count) {
    while (grid->count > count) unlink_slot(grid, --grid->count);
}

void grid_swap_remove(grid *grid, size_t slot) {
    size_t last = grid->count - 1;
    grid->points[slot] = grid->points[last];
    grid_relink(grid, slot, grid->links[last].bucket);
    grid_truncate(grid, last);
}

static uint32_t cells_spanned(const grid *grid, double low, double high) {
    uint32_t cells = grid_cell(grid, high) - grid_cell(grid, low) + 1;
    return cells < grid->side ? cells : grid->side;
}

size_t grid_query(const grid *grid, orr_box box, uint32_t *slots) {
    size_t found = 0;
    for (uint32_t slot = grid->heads[everywhere(grid)]; slot != NO_SLOT; slot = grid->links[slot].next)
        slots[found++] = slot;
    if (found == grid->count) return found;

    uint32_t columns = cells_spanned(grid, box.min_x, box.max_x), rows = cells_spanned(grid, box.min_y, box.max_y);
    if (grid->count <= (size_t)columns * rows * POINTS_PER_CELL_VISIT) {
        for (uint32_t slot = 0; slot < grid->count && found < grid->count; slot++) {
            slots[found] = slot;
            found += box_holds(box, grid->points[slot]);
        }
        return found;
    }

    uint32_t left = grid_cell(grid, box.min_x), top = grid_cell(grid, box.min_y), mask = grid->side - 1;
    for (uint32_t row = top; row < top + rows; row++) {
        const uint32_t *heads = &grid->heads[(size_t)(row & mask) * grid->side];
        for (uint32_t column = left; column < left + columns; column++) {
            for (uint32_t slot = heads[column & mask]; slot != NO_SLOT; slot = grid->links[slot].next) {
                slots[found] = slot;
                found += box_holds(box, grid->points[slot]);
            }
        }
    }
    return found;
}

#include "sim/support/grid.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/validation.h"

#define NO_SLOT UINT32_MAX

enum {
    SIDE_MIN = 32,
    GROUP = 4,     /* Read together before any is stored, since a load may wait for the addresses of earlier stores. */
    FEW_POINTS = 8 /* Quicker to test than to find their cells. */
};

static uint32_t everywhere(const grid *grid) {
    return grid->side * grid->side;
}

static void clear_cells(grid *grid, uint32_t side) {
    grid->side = side;
    memset(grid->heads, 0xff, (everywhere(grid) + 1) * sizeof *grid->heads);
}

void grid_reset(grid *grid, size_t capacity, double cell_size) {
    grid->count = 0;
    grid->cells_per_unit = 1 / cell_size;
    size_t side = capacity ? SIDE_MIN : 1;
    while (side * side < 2 * capacity) side *= 2;
    grid->full_side = (uint32_t)side;
    /* One allocation, since each would make a page resident even while the grid is empty. */
    size_t heads = side * side / 4 * 4 + 4; /* Rounded up, to align the points. */
    size_t bytes = (heads + capacity + 1) * sizeof(uint32_t) + capacity * (sizeof *grid->points + sizeof *grid->links);
    grid->heads = mem_resize(grid->heads, bytes, 1);
    grid->points = (vec2 *)(grid->heads + heads);
    grid->links = (grid_link *)(grid->points + capacity);
    grid->queue = (uint32_t *)(grid->links + capacity);
    clear_cells(grid, 1);
}

void grid_expand(grid *grid) {
    assert(grid->count == 0);
    clear_cells(grid, grid->full_side);
}

void grid_free(grid *grid) {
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
    assert(slot <= grid->count && bucket <= everywhere(grid));
    if (slot == grid->count)
        grid->count++;
    else
        unlink_slot(grid, slot);
    uint32_t head = grid->heads[bucket];
    grid->links[slot] = (grid_link){bucket, NO_SLOT, head};
    if (head != NO_SLOT) grid->links[head].previous = (uint32_t)slot;
    grid->heads[bucket] = (uint32_t)slot;
}

WIDEST_VECTORS static void find_buckets(const grid *grid, const vec2 *points, size_t count,
                                        uint32_t *restrict buckets) {
    for (size_t i = 0; i < count; i++) buckets[i] = grid_bucket(grid, points[i]);
}

void grid_move_run(grid *grid, size_t first, size_t count, const vec2 *points) {
    assert(first + count <= grid->count);
    uint32_t *buckets = grid->queue;
    find_buckets(grid, points, count, buckets);
    memcpy(grid->points + first, points, count * sizeof *points);
    for (size_t i = 0; i < count; i++)
        if (grid->links[first + i].bucket != buckets[i]) grid_relink(grid, first + i, buckets[i]);
}

void grid_place_everywhere(grid *grid, size_t slot) {
    if (grid->side < grid->full_side) grid_expand(grid);
    grid->points[slot] = (vec2){NAN, NAN}; /* In no box, so that a scan cannot report it twice. */
    grid_relink(grid, slot, everywhere(grid));
}

void grid_truncate(grid *grid, size_t count) {
    while (grid->count > count) unlink_slot(grid, --grid->count);
}

void grid_swap_remove(grid *grid, size_t slot) {
    assert(slot < grid->count);
    size_t last = grid->count - 1;
    grid->points[slot] = grid->points[last];
    grid_relink(grid, slot, grid->links[last].bucket);
    grid_truncate(grid, last);
}

static size_t scan_all(const grid *grid, orr_box box, uint32_t *slots, size_t found) {
    for (uint32_t slot = 0; slot < grid->count && found < grid->count; slot++) {
        slots[found] = slot;
        found += grid_box_holds(box, &grid->points[slot]);
    }
    return found;
}

/* The cells' lists are short, and a loop for each would mostly pay for its mispredicted end. So they are all walked
 * as one queue, with no branch but that loop's. */
static size_t walk_queue(const grid *grid, size_t queued, orr_box box, uint32_t *slots, size_t found) {
    uint32_t *restrict queue = grid->queue;
    const grid_link *links = grid->links;
    const vec2 *points = grid->points;
    size_t i = 0;
    for (; i + GROUP <= queued; i += GROUP) {
        uint32_t slot[GROUP], next[GROUP], inside[GROUP];
#pragma GCC unroll 4
        for (size_t j = 0; j < GROUP; j++) {
            slot[j] = queue[i + j];
            next[j] = links[slot[j]].next;
            inside[j] = grid_box_holds(box, &points[slot[j]]);
        }
#pragma GCC unroll 4
        for (size_t j = 0; j < GROUP; j++) {
            queue[queued] = next[j];
            queued += next[j] != NO_SLOT;
            slots[found] = slot[j];
            found += inside[j];
        }
    }
    for (; i < queued; i++) {
        uint32_t slot = queue[i], next = links[slot].next;
        queue[queued] = next;
        queued += next != NO_SLOT;
        slots[found] = slot;
        found += grid_box_holds(box, &points[slot]);
    }
    return found;
}

static size_t queue_heads(uint32_t *restrict queue, size_t queued, const uint32_t *heads, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        queue[queued] = heads[i];
        queued += heads[i] != NO_SLOT;
    }
    return queued;
}

size_t grid_query(const grid *grid, orr_box box, uint32_t *slots) {
    size_t found = 0, queued = 0;
    for (uint32_t slot = grid->heads[everywhere(grid)]; slot != NO_SLOT; slot = grid->links[slot].next)
        slots[found++] = slot;
    if (grid->count <= FEW_POINTS) return scan_all(grid, box, slots, found);

    uint32_t side = grid->side, left = grid_cell(grid, box.min_x), top = grid_cell(grid, box.min_y);
    uint32_t columns = grid_cell(grid, box.max_x) - left + 1, rows = grid_cell(grid, box.max_y) - top + 1;
    columns = columns < side ? columns : side;
    rows = rows < side ? rows : side;
    if (grid->count <= (size_t)columns * rows) return scan_all(grid, box, slots, found);

    left &= side - 1;
    uint32_t unwrapped = columns < side - left ? columns : side - left;
    for (uint32_t row = top; row < top + rows; row++) {
        const uint32_t *heads = &grid->heads[(size_t)(row & (side - 1)) * side];
        queued = queue_heads(grid->queue, queued, heads + left, unwrapped);
        queued = queue_heads(grid->queue, queued, heads, columns - unwrapped);
    }
    return walk_queue(grid, queued, box, slots, found);
}

/* The most that a span can touch wherever it lies, so that boxes of one size make loops of one length, which the
 * processor predicts. The fraction allows for grid_cell's rounding. */
static inline uint32_t cells_across(const grid *grid, double span) {
    return (uint32_t)least(span * grid->cells_per_unit + 2.001, grid->side);
}

size_t grid_pair_up(const grid *grid, const orr_box *boxes, size_t count, grid_pair *restrict pairs, size_t room) {
    size_t paired = 0;
    uint32_t side = grid->side, first_everywhere = grid->heads[everywhere(grid)];
    for (uint32_t box = 0; box < count; box++) {
        uint32_t left = grid_cell(grid, boxes[box].min_x),
                 columns = cells_across(grid, boxes[box].max_x - boxes[box].min_x);
        uint32_t top = grid_cell(grid, boxes[box].min_y),
                 rows = cells_across(grid, boxes[box].max_y - boxes[box].min_y);
        if (paired + (size_t)columns * rows + 1 >= room) return room;
        if (first_everywhere != NO_SLOT) pairs[paired++] = (grid_pair){box, first_everywhere};
        for (uint32_t row = top; row < top + rows; row++) {
            const uint32_t *heads = &grid->heads[(size_t)(row & (side - 1)) * side];
            for (uint32_t column = left; column < left + columns; column++) {
                uint32_t head = heads[column & (side - 1)];
                pairs[paired] = (grid_pair){box, head};
                paired += head != NO_SLOT;
            }
        }
    }
    for (size_t i = 0; i < paired && paired < room; i++) {
        uint32_t next = grid->links[pairs[i].slot].next;
        pairs[paired] = (grid_pair){pairs[i].box, next};
        paired += next != NO_SLOT;
    }
    return paired;
}

/* Returns its length. */
static size_t validate_list(const grid *grid, uint32_t bucket) {
    size_t length = 0;
    for (uint32_t slot = grid->heads[bucket], previous = NO_SLOT; slot != NO_SLOT; length++) {
        assert(slot < grid->count && grid->links[slot].previous == previous && grid->links[slot].bucket == bucket);
        vec2 point = grid->points[slot];
        assert(bucket == (isnan(point.x) ? everywhere(grid) : grid_bucket(grid, point)));
        previous = slot;
        slot = grid->links[slot].next;
    }
    return length;
}

void grid_validate(const grid *grid, size_t count, int64_t tick) {
    assert(grid->count == count);
    size_t listed = 0;
    for (size_t slot = 0; slot < count; slot++)
        if (grid->links[slot].previous == NO_SLOT) listed += validate_list(grid, grid->links[slot].bucket);
    assert(listed == count);
    if (!grid->heads || !validation_due(tick, everywhere(grid))) return;
    for (uint32_t bucket = 0; bucket <= everywhere(grid); bucket++) {
        uint32_t head = grid->heads[bucket];
        assert(head == NO_SLOT || (head < count && grid->links[head].bucket == bucket));
    }
}

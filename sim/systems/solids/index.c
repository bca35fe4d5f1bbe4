/* Each circle stands for its leg as a disc, in floats that are rounded outwards. The discs are counting-sorted into
 * cells twice as wide as the widest usual one, so that two which touch are in neighbouring cells. As in the crowd,
 * cells are numbered row by row modulo the size of the table, and a row of neighbours is one run of the columns.
 *
 * A disc keeps its centre for the tick, and grows to hold each new leg. One that is too wide for the cells, because its
 * circle is huge or fast, moves to a last run that every search reads.
 *
 * Circles on one spot would cost the square of their number, so all but a few of such a heap are scattered instead.
 * Apart from that, the index never changes an answer. */
#include "sim/systems/solids/index.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"

enum { CELLS_PER_CIRCLE = 2, CELLS_MIN = 64, BATCH_PAIRS = 64 };

#define WIDEST_OVER_MEAN 2.5F
#define ROOM_TO_GROW 1.1F

typedef struct disc {
    float x, y, radius;
    uint32_t slot;
} disc;

struct circle_index {
    contact_step *step;
    arena memory;
    size_t capacity;
    disc *discs;                /* By slot, like the next two. One that does not collide has no radius. */
    uint32_t *cell_of, *row_of; /* The second is its place in the columns. */
    /* By cell, and then the wide ones. A row that has been given up has an infinite x. */
    float *x, *y, *radius;
    uint32_t *slot;
    uint32_t sorted, rows;
    uint32_t *starts; /* Of each cell, then the end. */
    uint32_t cells, row_cells;
    float widest, cells_per_unit;
    uint32_t *found, *finder; /* Slots, in pairs. */
};

circle_index *circle_index_create(void) {
    return mem_alloc(1, sizeof(circle_index));
}

void circle_index_destroy(circle_index *index) {
    arena_free(&index->memory);
    free(index);
}

void circle_index_reserve(circle_index *index, size_t count) {
    if (count <= index->capacity) return;
    arena_free(&index->memory);
    size_t capacity = index->capacity = count, rows = 2 * capacity + LANES;
    index->discs = arena_alloc(&index->memory, capacity, sizeof *index->discs);
    index->cell_of = arena_alloc(&index->memory, capacity, sizeof *index->cell_of);
    index->row_of = arena_alloc(&index->memory, capacity, sizeof *index->row_of);
    index->x = arena_alloc(&index->memory, rows, sizeof *index->x);
    index->y = arena_alloc(&index->memory, rows, sizeof *index->y);
    index->radius = arena_alloc(&index->memory, rows, sizeof *index->radius);
    index->slot = arena_alloc(&index->memory, rows, sizeof *index->slot);
    index->starts =
        arena_alloc(&index->memory, doubled_until(CELLS_MIN, CELLS_PER_CIRCLE * count) + 2, sizeof *index->starts);
    index->found = arena_alloc(&index->memory, rows + BATCH_PAIRS, sizeof *index->found);
    index->finder = arena_alloc(&index->memory, rows + BATCH_PAIRS, sizeof *index->finder);
}

static vec2 leg_end(const circle *circle) {
    return circle_place_at(circle, least(circle->until, 1));
}

/* The margin allows for floats at the far side of the largest world. */
static float rounded_up(double radius) {
    return (float)radius * 1.0001F + 0.125F;
}

static disc disc_of(const circle *circle, uint32_t slot) {
    vec2 start = PLACE_OF(&circle->solid), half = scale2(sub2(leg_end(circle), start), 0.5);
    return (disc){(float)(start.x + half.x), (float)(start.y + half.y),
                  rounded_up(circle->solid.radius + fabs(half.x) + fabs(half.y)), slot};
}

/* Coordinates are inside the world, give or take a usual disc. */
static uint32_t cell_along(const circle_index *index, float coordinate) {
    return (uint32_t)(int32_t)(coordinate * index->cells_per_unit + 8);
}

static uint32_t cell_at(const circle_index *index, float x, float y) {
    return (cell_along(index, y) * index->row_cells + cell_along(index, x)) & (index->cells - 1);
}

static void put(circle_index *index, uint32_t row, disc disc) {
    index->x[row] = disc.x;
    index->y[row] = disc.y;
    index->radius[row] = disc.radius;
    index->slot[row] = disc.slot;
    index->row_of[disc.slot] = row;
}

static disc disc_in(const circle_index *index, uint32_t row) {
    return (disc){index->x[row], index->y[row], index->radius[row], index->slot[row]};
}

static void move_if_wide(circle_index *index, uint32_t row) {
    if (index->radius[row] <= index->widest || row >= index->sorted) return;
    put(index, index->rows++, disc_in(index, row));
    index->x[row] = INFINITY;
}

void circle_index_add(circle_index *index, const circle *circle, uint32_t slot) {
    assert(slot < index->capacity);
    index->discs[slot] = disc_of(circle, slot);
    if (!circle_collides(circle)) index->discs[slot].radius = 0;
}

/* Returns the radius of the widest. */
static float size_cells(circle_index *index) {
    size_t count = index->step->count;
    float widest = 0, total = 0;
    for (const disc *disc = index->discs; disc < index->discs + count; disc++) {
        widest = disc->radius > widest ? disc->radius : widest;
        total += disc->radius;
    }
    index->cells = (uint32_t)doubled_until(CELLS_MIN, CELLS_PER_CIRCLE * count);
    index->row_cells = 1U << __builtin_ctz(index->cells) / 2;
    index->widest = (float)least(ROOM_TO_GROW * widest, WIDEST_OVER_MEAN * total / (float)count);
    index->cells_per_unit = 1 / (2 * index->widest + 0.5F);
    return widest;
}

/* Returns how many the fullest cell holds. Within a cell they are in the order of their slots. */
static uint32_t sort_into_cells(circle_index *index) {
    uint32_t count = index->sorted = index->rows = (uint32_t)index->step->count, fullest = 0;
    uint32_t *starts = memset(index->starts, 0, (index->cells + 2) * sizeof *starts);
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t cell = index->cell_of[slot] = cell_at(index, index->discs[slot].x, index->discs[slot].y);
        uint32_t held = ++starts[cell + 2];
        fullest = held > fullest ? held : fullest;
    }
    for (uint32_t cell = 2, total = 0; cell < index->cells + 2; cell++) starts[cell] = total += starts[cell];
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t row = starts[index->cell_of[slot] + 1]++;
        put(index, row, index->discs[slot]);
        if (index->discs[slot].radius == 0) index->x[row] = INFINITY;
    }
    return fullest;
}

static bool is_deep_in(const circle *a, const circle *b) {
    double radius = least(a->solid.radius, b->solid.radius);
    return distance_squared(PLACE_OF(&a->solid), PLACE_OF(&b->solid)) < radius * radius;
}

static void scatter_heap(circle_index *index, uint32_t first, uint32_t end) {
    circle *circles = index->step->circles;
    uint32_t *kept = index->found, count = 0;
    for (uint32_t row = first; row < end; row++) {
        circle *circle = &circles[index->slot[row]];
        if (!circle_collides(circle)) continue;
        bool buried = false;
        for (uint32_t i = 0; i < count && count >= HEAP_KEPT && !buried; i++)
            buried = is_deep_in(circle, &circles[kept[i]]);
        if (buried) {
            contact_scatter(circle);
            index->x[row] = INFINITY;
        } else {
            kept[count++] = index->slot[row];
        }
    }
}

/* Adds to `found` the slots in a run whose discs touch this one. */
static inline size_t scan_run(const circle_index *index, disc disc, uint32_t first, uint32_t end, size_t found) {
    do {
        float_lanes dx = load_lanes(index->x + first) - disc.x, dy = load_lanes(index->y + first) - disc.y;
        float_lanes reach = load_lanes(index->radius + first) + disc.radius;
        int_lanes touches = (dx * dx + dy * dy <= reach * reach) & ((int_lanes){0, 1, 2, 3} < (int32_t)(end - first));
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < LANES; lane++) {
            index->found[found] = index->slot[first + lane];
            index->finder[found] = disc.slot;
            found += (size_t)(touches[lane] & 1);
        }
    } while ((first += LANES) < end);
    return found;
}

/* From a row of the columns to the start of a cell, which may be past the end of the table. */
static inline size_t scan_to_cell(const circle_index *index, disc disc, uint32_t first, uint32_t cell, size_t found) {
    if (cell <= index->cells) return scan_run(index, disc, first, index->starts[cell], found);
    found = scan_run(index, disc, first, index->sorted, found);
    return scan_run(index, disc, 0, index->starts[cell - index->cells], found);
}

static size_t scan_cells(const circle_index *index, disc disc) {
    float reach = disc.radius + index->widest;
    /* Runs that would overlap would give some twice. */
    if (2 * reach * index->cells_per_unit + 3 > (float)index->row_cells)
        return scan_run(index, disc, 0, index->sorted, 0);
    uint32_t left = cell_along(index, (float)most(disc.x - reach, 0)), right = cell_along(index, disc.x + reach);
    uint32_t top = cell_along(index, (float)most(disc.y - reach, 0)), bottom = cell_along(index, disc.y + reach);
    size_t found = 0;
    for (uint32_t row = top; row <= bottom; row++) {
        uint32_t cell = (row * index->row_cells + left) & (index->cells - 1);
        found = scan_to_cell(index, disc, index->starts[cell], cell + right - left + 1, found);
    }
    return found;
}

static double farthest_from(const circle *circle, disc disc) {
    vec2 centre = {disc.x, disc.y};
    return sqrt(most(distance_squared(PLACE_OF(&circle->solid), centre), distance_squared(leg_end(circle), centre))) +
           circle->solid.radius;
}

static slot_list search(void *context, uint32_t slot) {
    circle_index *index = context;
    const circle *circle = &index->step->circles[slot];
    uint32_t row = index->row_of[slot];
    index->radius[row] = rounded_up(farthest_from(circle, disc_in(index, row)));
    move_if_wide(index, row);
    disc leg = disc_of(circle, slot);
    return (slot_list){index->found, scan_run(index, leg, index->sorted, index->rows, scan_cells(index, leg))};
}

/* Circles that are neighbours lie far apart in memory, so a batch is fetched before any is read. */
static void pair_found(const circle_index *index, size_t found) {
    for (size_t i = 0; i < found; i++) {
        mem_prefetch(&index->step->circles[index->finder[i]], 0, sizeof(circle));
        mem_prefetch(&index->step->circles[index->found[i]], 0, sizeof(circle));
    }
    for (size_t i = 0; i < found; i++) contact_pair(index->step, index->finder[i], index->found[i]);
}

/* Each looks only at those after it: in its own cell, the next, and the three below. */
static void pair_usual(const circle_index *index) {
    size_t found = 0;
    for (uint32_t row = 0; row < index->sorted; row++) {
        disc disc = disc_in(index, row);
        if (disc.x == INFINITY) continue;
        uint32_t cell = index->cell_of[disc.slot], below = (cell + index->row_cells - 1) & (index->cells - 1);
        found = scan_to_cell(index, disc, row + 1, cell + 2, found);
        found = scan_to_cell(index, disc, index->starts[below], below + 3, found);
        if (found < BATCH_PAIRS) continue;
        pair_found(index, found);
        found = 0;
    }
    pair_found(index, found);
}

static void pair_wide(const circle_index *index) {
    for (uint32_t row = index->sorted; row < index->rows; row++) {
        disc disc = disc_in(index, row);
        pair_found(index, scan_run(index, disc, row + 1, index->rows, scan_cells(index, disc)));
    }
}

void circle_index_pair_up(circle_index *index, contact_step *step) {
    assert(step->count > 0);
    index->step = step;
    step->search = search;
    step->index = index;
    bool any_wide = size_cells(index) > index->widest, any_heap = sort_into_cells(index) > HEAP_KEPT;
    for (uint32_t cell = 0; any_heap && cell < index->cells; cell++)
        if (index->starts[cell + 1] - index->starts[cell] > HEAP_KEPT)
            scatter_heap(index, index->starts[cell], index->starts[cell + 1]);
    for (uint32_t row = 0; any_wide && row < index->sorted; row++)
        if (index->x[row] != INFINITY) move_if_wide(index, row);
    pair_usual(index);
    pair_wide(index);
}

void circle_index_validate(const circle_index *index) {
    size_t held = 0, colliding = 0;
    for (uint32_t row = 0; row < index->rows; row++) held += index->x[row] != INFINITY;
    for (uint32_t slot = 0; slot < index->step->count; slot++) {
        const circle *circle = &index->step->circles[slot];
        if (!circle_collides(circle)) continue;
        colliding++;
        uint32_t row = index->row_of[slot];
        disc disc = disc_in(index, row);
        assert(row < index->rows && index->slot[row] == slot && farthest_from(circle, disc) <= disc.radius);
        if (row >= index->sorted) continue;
        uint32_t cell = cell_at(index, disc.x, disc.y);
        assert(disc.radius <= index->widest && row >= index->starts[cell] && row < index->starts[cell + 1]);
    }
    assert(held == colliding && index->starts[index->cells] == index->sorted);
}

/* A circle of radius a that overlaps one of radius b is pushed straight away from it, by the depth of the overlap times
 * b / (a + b), so a small circle yields to a large one. Each push is cut to a whole number of steps before it is added,
 * so the sum does not depend on the order, and is exactly that of testing every pair.
 *
 * Each size class is counting-sorted into cells as wide as its widest circle, so that a giant does not coarsen the
 * cells of a horde. Cells are numbered row by row, modulo the size of the table, so a row of neighbouring cells is one
 * run of the sorted columns. A circle tests a run eight at a time, which for a crowd of one size is three runs of one
 * step each.
 *
 * In a heap, a few circles taken evenly from each cell do the pushing. All are pushed, so the heap bursts as before,
 * and the cost is O(n) for each class wherever they are. Members come in id order, so which push follows from the
 * state. */
#include "sim/systems/actors/crowd.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/validation.h"

enum { WIDTH = 8, CLASS_COUNT = 12, CELLS_PER_MEMBER = 4, CELLS_MIN = 64 };

typedef float floats __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t ints __attribute__((vector_size(WIDTH * sizeof(int32_t))));
typedef uint32_t sums __attribute__((vector_size(WIDTH * sizeof(uint32_t))));

struct crowd {
    crowd_member *members;
    uint32_t *listed, *cell_of; /* The members of the class in hand. */
    /* That class, by cell. The columns have room to read past their ends. */
    int32_t *x, *y;
    float *radius;
    uint32_t *starts; /* Of each cell, then the end. */
    uint32_t count, cells, row_cells;
    float widest;
    double cells_per_step;
};

uint8_t crowd_size_class(double radius) {
    uint8_t size_class = 0;
    while (radius > (double)(1 << size_class)) size_class++;
    assert(size_class < CLASS_COUNT);
    return size_class;
}

static uint32_t cells_for(size_t count) {
    uint32_t cells = CELLS_MIN;
    while (cells < CELLS_PER_MEMBER * count) cells *= 2;
    return cells;
}

crowd *crowd_create(size_t capacity) {
    crowd *made = mem_alloc(1, sizeof *made);
    made->members = mem_alloc(capacity, sizeof *made->members);
    made->listed = mem_alloc(capacity + 1, sizeof *made->listed);
    made->cell_of = mem_alloc(capacity, sizeof *made->cell_of);
    made->x = mem_alloc(capacity + WIDTH, sizeof *made->x);
    made->y = mem_alloc(capacity + WIDTH, sizeof *made->y);
    made->radius = mem_alloc(capacity + WIDTH, sizeof *made->radius);
    made->starts = mem_alloc(cells_for(capacity) + 1, sizeof *made->starts);
    return made;
}

void crowd_destroy(crowd *crowd) {
    if (!crowd) return;
    free(crowd->members);
    free(crowd->listed);
    free(crowd->cell_of);
    free(crowd->x);
    free(crowd->y);
    free(crowd->radius);
    free(crowd->starts);
    free(crowd);
}

crowd_member *crowd_members(crowd *crowd) {
    return crowd->members;
}

/* The offset keeps what is cut positive, so that it rounds down. */
static inline uint32_t cell_along(const crowd *crowd, int32_t place) {
    return (uint32_t)(int32_t)(place * crowd->cells_per_step + 0x1p20);
}

static inline uint32_t cell_at(const crowd *crowd, int32_t x, int32_t y) {
    return (cell_along(crowd, y) * crowd->row_cells + cell_along(crowd, x)) & (crowd->cells - 1);
}

static void list_class(crowd *crowd, size_t count, uint8_t size_class) {
    uint32_t listed = 0;
    float widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const crowd_member *member = &crowd->members[i];
        if (member->size_class != size_class) continue;
        crowd->listed[listed++] = i;
        widest = member->radius > widest ? member->radius : widest;
    }
    crowd->count = listed;
    crowd->widest = widest;
}

/* Returns how many the fullest cell holds. */
static uint32_t sort_into_cells(crowd *crowd) {
    uint32_t fullest = 0;
    uint32_t cells = crowd->cells = cells_for(crowd->count), *starts = crowd->starts;
    crowd->row_cells = (uint32_t)sqrt(cells);
    crowd->cells_per_step = 1 / (2.001 * crowd->widest + 8);
    memset(starts, 0, (cells + 1) * sizeof *starts);
    for (uint32_t i = 0; i < crowd->count; i++) {
        const crowd_member *member = &crowd->members[crowd->listed[i]];
        uint32_t held = ++starts[crowd->cell_of[i] = cell_at(crowd, member->x, member->y)];
        fullest = held > fullest ? held : fullest;
    }
    for (uint32_t cell = 0, total = 0; cell <= cells; cell++) starts[cell] = total += starts[cell];
    for (uint32_t i = 0; i < crowd->count; i++) {
        const crowd_member *member = &crowd->members[crowd->listed[i]];
        uint32_t place = --starts[crowd->cell_of[i]];
        crowd->x[place] = member->x;
        crowd->y[place] = member->y;
        crowd->radius[place] = member->radius;
    }
    return fullest;
}

static void thin_out_heaps(crowd *crowd, uint32_t pushers_max) {
    uint32_t kept = 0, *starts = crowd->starts;
    for (uint32_t cell = 0; cell < crowd->cells; cell++) {
        uint32_t first = starts[cell], held = starts[cell + 1] - first, taken = held < pushers_max ? held : pushers_max;
        starts[cell] = kept;
        for (uint64_t i = 0; i < taken; i++, kept++) {
            uint64_t from = first + i * held / taken;
            crowd->x[kept] = crowd->x[from];
            crowd->y[kept] = crowd->y[from];
            crowd->radius[kept] = crowd->radius[from];
        }
    }
    crowd->count = starts[crowd->cells] = kept;
}

static void validate_cells(const crowd *crowd) {
    assert(crowd->starts[0] == 0 && crowd->starts[crowd->cells] == crowd->count);
    for (uint32_t cell = 0; cell < crowd->cells; cell++) {
        assert(crowd->starts[cell] <= crowd->starts[cell + 1]);
        for (uint32_t i = crowd->starts[cell]; i < crowd->starts[cell + 1]; i++)
            assert(cell_at(crowd, crowd->x[i], crowd->y[i]) == cell && crowd->radius[i] <= crowd->widest);
    }
}

typedef struct totals {
    sums x, y, ahead;
} totals;

/* A member meets itself in some run. One step is added to every distance that divides, so that it then adds 0. */
static inline void add_run(const crowd *crowd, const crowd_member *member, uint32_t first, uint32_t end,
                           totals *total) {
    for (; first < end; first += WIDTH) {
        ints x, y;
        floats radius;
        memcpy(&x, crowd->x + first, sizeof x);
        memcpy(&y, crowd->y + first, sizeof y);
        memcpy(&radius, crowd->radius + first, sizeof radius);
        floats dx = __builtin_convertvector(member->x - x, floats), dy = __builtin_convertvector(member->y - y, floats);
        floats reach = member->radius + radius, distance = dx * dx + dy * dy;
        for (size_t lane = 0; lane < WIDTH; lane++) distance[lane] = sqrtf(distance[lane]);
        floats depth = reach - distance;
        /* Signs are spread by shifting, since compilers split a comparison wider than the machine into scalars. */
        ints counted = (((ints){0, 1, 2, 3, 4, 5, 6, 7} - (int32_t)(end - first)) & ~(ints)depth) >> 31;
        floats share = (floats)((ints)(depth * radius / (reach * (distance + 1))) & counted);
        floats push_x = dx * share, push_y = dy * share;
        ints opposed = __builtin_convertvector(-(push_x * member->heading_x + push_y * member->heading_y), ints);
        total->x += (sums) __builtin_convertvector(push_x, ints);
        total->y += (sums) __builtin_convertvector(push_y, ints);
        total->ahead += (sums)(opposed & ~(opposed >> 31));
    }
}

static inline void add_neighbours(const crowd *crowd, const crowd_member *member, totals *total) {
    /* The margin allows for the rounding of floats. */
    int32_t reach = (int32_t)((member->radius + crowd->widest) * 1.0001F) + 2;
    uint32_t left = cell_along(crowd, member->x - reach), columns = cell_along(crowd, member->x + reach) - left + 1;
    uint32_t top = cell_along(crowd, member->y - reach), rows = cell_along(crowd, member->y + reach) - top + 1;
    /* Runs that would overlap would count some twice. */
    if (crowd->count <= WIDTH || columns > crowd->row_cells || rows > crowd->row_cells) {
        add_run(crowd, member, 0, crowd->count, total);
        return;
    }
    for (uint32_t row = top; row < top + rows; row++) {
        uint32_t first = (row * crowd->row_cells + left) & (crowd->cells - 1), end = first + columns;
        if (end > crowd->cells) {
            add_run(crowd, member, 0, crowd->starts[end - crowd->cells], total);
            end = crowd->cells;
        }
        add_run(crowd, member, crowd->starts[first], crowd->starts[end], total);
    }
}

/* By halves, since compilers take out the lanes of a plain loop one by one. */
static inline uint32_t sum_of_lanes(const sums *lanes) {
    typedef uint32_t half __attribute__((vector_size(sizeof(sums) / 2)));
    sums all = *lanes;
    half sum = (half){all[0], all[1], all[2], all[3]} + (half){all[4], all[5], all[6], all[7]};
    sum += (half){sum[2], sum[3], sum[0], sum[1]};
    sum += (half){sum[1], sum[0], sum[3], sum[2]};
    return sum[0];
}

WIDEST_VECTORS static void push_by_class(const crowd *crowd, size_t count) {
    for (crowd_member *member = crowd->members; member < crowd->members + count; member++) {
        if (!member->yields) continue;
        totals total = {{0}};
        add_neighbours(crowd, member, &total);
        member->push_x += sum_of_lanes(&total.x);
        member->push_y += sum_of_lanes(&total.y);
        member->ahead += sum_of_lanes(&total.ahead);
    }
}

void crowd_push(crowd *crowd, size_t count, uint32_t pushers_max) {
    uint32_t classes = 0;
    bool any_yields = false;
    for (const crowd_member *member = crowd->members; member < crowd->members + count; member++) {
        if (member->size_class != CROWD_APART) classes |= 1U << member->size_class;
        any_yields |= member->yields;
    }
    for (; classes && any_yields; classes &= classes - 1) {
        list_class(crowd, count, (uint8_t)__builtin_ctz(classes));
        if (sort_into_cells(crowd) > pushers_max) thin_out_heaps(crowd, pushers_max);
        if (VALIDATING) validate_cells(crowd);
        push_by_class(crowd, count);
    }
}

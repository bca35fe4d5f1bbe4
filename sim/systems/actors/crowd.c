/* A circle of radius a that overlaps one of radius b is pushed straight away from it, by the depth of the overlap times
 * b / (a + b), so a small circle yields to a large one. Each push is cut to a whole number of steps before it is added,
 * so the sum does not depend on the order, and is exactly that of testing every pair.
 *
 * Each size class is counting-sorted into cells as wide as its widest circle, so that a giant does not coarsen the
 * cells of a horde. Cells are numbered row by row, modulo the size of the table, so a row of neighbouring cells is one
 * run of the sorted columns. A circle of another class tests each of its runs eight at a time.
 *
 * Within a class, a group of circles that follow each other in the columns are pushed together, one in each lane. Each
 * has its neighbours at about the same offsets from itself, so one load at each of those offsets serves the whole
 * group. A lane thereby meets some circles that are out of its reach, and they add 0.
 *
 * In a heap, a few circles taken evenly from each cell do the pushing. All are pushed, one at a time, so the heap
 * bursts, and the cost is O(n) for each class wherever they are. Members come in id order, so which push follows from
 * the state. */
#include "sim/systems/actors/crowd.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/validation.h"

enum { GROUP = 16, RUN_STEP = 8, CLASS_COUNT = 12, CELLS_PER_MEMBER = 4, CELLS_MIN = 64 };

struct crowd {
    arena memory;
    crowd_members members;
    uint32_t *listed, *member_cells; /* The members of the class in hand, and the cell of every member. */
    /* That class, by cell. The cells wrap round, so each column goes on past its end with its first group again. */
    crowd_circles sorted;
    uint32_t *sorted_members, *sorted_cells;
    uint32_t *starts; /* Of each cell, then the end. It goes on likewise, for a margin on either side. */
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

/* From a cell to beyond the farthest of its neighbours. */
static uint32_t margin_for(uint32_t cells) {
    return (uint32_t)sqrt(cells) + 3;
}

static void *column(crowd *crowd, size_t capacity, size_t size) {
    return arena_alloc(&crowd->memory, capacity + GROUP, size);
}

static crowd_circles circles_for(crowd *crowd, size_t capacity) {
    void *words[8];
    for (size_t i = 0; i < 8; i++) words[i] = column(crowd, capacity, sizeof(uint32_t));
    return (crowd_circles){words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]};
}

crowd *crowd_create(size_t capacity) {
    crowd *made = mem_alloc(1, sizeof *made);
    made->members = (crowd_members){circles_for(made, capacity), column(made, capacity, 1), column(made, capacity, 1),
                                    column(made, capacity, sizeof(double)), column(made, capacity, sizeof(double))};
    made->listed = column(made, capacity, sizeof *made->listed);
    made->member_cells = column(made, capacity, sizeof *made->member_cells);
    made->sorted = circles_for(made, capacity);
    made->sorted_members = column(made, capacity, sizeof *made->sorted_members);
    made->sorted_cells = column(made, capacity, sizeof *made->sorted_cells);
    size_t cells = doubled_until(CELLS_MIN, CELLS_PER_MEMBER * capacity), margin = margin_for((uint32_t)cells);
    made->starts = (uint32_t *)arena_alloc(&made->memory, cells + 2 * margin, sizeof *made->starts) + margin;
    return made;
}

void crowd_destroy(crowd *crowd) {
    if (crowd) arena_free(&crowd->memory);
    free(crowd);
}

crowd_members crowd_columns(crowd *crowd) {
    return crowd->members;
}

/* ---- Sorting a class ---- */

/* The offset keeps what is cut positive, so that it rounds down. */
static inline uint32_t cell_along(const crowd *crowd, int32_t place) {
    return (uint32_t)(int32_t)(place * crowd->cells_per_step + 0x1p20);
}

static inline uint32_t cell_at(const crowd *crowd, int32_t x, int32_t y) {
    return (cell_along(crowd, y) * crowd->row_cells + cell_along(crowd, x)) & (crowd->cells - 1);
}

static void list_class(crowd *crowd, size_t count, uint8_t size_class) {
    const uint8_t *size_classes = crowd->members.size_class;
    const float *radius = crowd->members.circles.radius;
    uint32_t listed = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits; /* Positive floats are ordered as their bits are, and only integers' maxima are vectorised. */
        memcpy(&bits, &radius[i], sizeof bits);
        bits &= -(uint32_t)(size_classes[i] == size_class);
        widest = bits > widest ? bits : widest;
    }
    for (uint32_t i = 0; i < count; i++) {
        crowd->listed[listed] = i;
        listed += size_classes[i] == size_class;
    }
    crowd->count = listed;
    memcpy(&crowd->widest, &widest, sizeof widest);
}

/* One column at a time, so that what is read at random stays in the cache. */
static void gather(void *restrict to, const void *from, const uint32_t *slots, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) memcpy((uint32_t *)to + i, (const uint32_t *)from + slots[i], sizeof(uint32_t));
}

static void find_cells(const crowd *crowd, const crowd_circles *circles, size_t count, uint32_t *restrict cells) {
    for (size_t i = 0; i < count; i++) cells[i] = cell_at(crowd, circles->x[i], circles->y[i]);
}

/* Returns how many the fullest cell holds. */
static uint32_t sort_into_cells(crowd *crowd, size_t members) {
    uint32_t count = crowd->count, fullest = 0;
    uint32_t cells = crowd->cells = (uint32_t)doubled_until(CELLS_MIN, CELLS_PER_MEMBER * (size_t)count);
    uint32_t *starts = crowd->starts, *order = crowd->sorted_members;
    const uint32_t *listed = crowd->listed, *cell_of = crowd->member_cells;
    crowd->row_cells = (uint32_t)sqrt(cells);
    crowd->cells_per_step = 1 / (2.001 * crowd->widest + 8);
    find_cells(crowd, &crowd->members.circles, members, crowd->member_cells);
    memset(starts, 0, cells * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t held = ++starts[cell_of[listed[i]]];
        fullest = held > fullest ? held : fullest;
    }
    for (uint32_t cell = 0, total = 0; cell < cells; cell++) starts[cell] = total += starts[cell];
    for (uint32_t i = 0; i < count; i++) order[--starts[cell_of[listed[i]]]] = listed[i];

    for (uint32_t i = 0; i < GROUP; i++) order[count + i] = order[i];
    for (uint32_t i = 0, margin = margin_for(cells); i < margin; i++) {
        starts[cells + i] = starts[i] + count;
        *(starts - 1 - i) = starts[cells - 1 - i] - count;
    }
    const crowd_circles *from = &crowd->members.circles, *to = &crowd->sorted;
    gather(to->x, from->x, order, count + GROUP);
    gather(to->y, from->y, order, count + GROUP);
    gather(to->radius, from->radius, order, count + GROUP);
    gather(to->heading_x, from->heading_x, order, count + GROUP);
    gather(to->heading_y, from->heading_y, order, count + GROUP);
    find_cells(crowd, to, count, crowd->sorted_cells);
    return fullest;
}

/* Keeps only what push_one_by_one reads. */
static void thin_out_heaps(crowd *crowd, uint32_t pushers_max) {
    const crowd_circles *sorted = &crowd->sorted;
    uint32_t kept = 0, *starts = crowd->starts;
    for (uint32_t cell = 0; cell < crowd->cells; cell++) {
        uint32_t first = starts[cell], held = starts[cell + 1] - first, taken = held < pushers_max ? held : pushers_max;
        starts[cell] = kept;
        for (uint64_t i = 0; i < taken; i++, kept++) {
            uint64_t from = first + i * held / taken;
            sorted->x[kept] = sorted->x[from];
            sorted->y[kept] = sorted->y[from];
            sorted->radius[kept] = sorted->radius[from];
        }
    }
    crowd->count = starts[crowd->cells] = kept;
}

static void validate_cells(const crowd *crowd) {
    const crowd_circles *sorted = &crowd->sorted;
    assert(crowd->starts[0] == 0 && crowd->starts[crowd->cells] == crowd->count);
    for (uint32_t cell = 0; cell < crowd->cells; cell++) {
        assert(crowd->starts[cell] <= crowd->starts[cell + 1]);
        for (uint32_t i = crowd->starts[cell]; i < crowd->starts[cell + 1]; i++)
            assert(cell_at(crowd, sorted->x[i], sorted->y[i]) == cell && sorted->radius[i] <= crowd->widest);
    }
}

/* ---- Pushing ---- */

typedef struct totals {
    uint32_t x[GROUP], y[GROUP], ahead[GROUP];
} totals;

/* Adds the push on one circle by a sorted one, if it `counts`. A circle may meet itself: one step is added to every
 * distance that divides, so that it then adds 0. */
static inline void add_push(const crowd_circles *on, size_t i, const crowd_circles *by, size_t j, bool counts,
                            totals *total, size_t lane) {
    float dx = (float)(on->x[i] - by->x[j]), dy = (float)(on->y[i] - by->y[j]);
    float reach = on->radius[i] + by->radius[j], distance = sqrtf(dx * dx + dy * dy);
    float share = (reach - distance) * by->radius[j] / (reach * (distance + 1));
    share = (counts & (distance < reach)) ? share : 0;
    float x = dx * share, y = dy * share;
    int32_t along = (int32_t)(x * on->heading_x[i] + y * on->heading_y[i]);
    total->x[lane] += (uint32_t)(int32_t)x;
    total->y[lane] += (uint32_t)(int32_t)y;
    total->ahead[lane] -= (uint32_t)(along < 0 ? along : 0);
}

typedef struct span {
    int32_t first, end;
} span;

/* For each of three rows of cells, the offsets at which any circle of a group has a neighbour. */
static inline void find_offsets(const crowd *crowd, uint32_t first, uint32_t end, span rows[3]) {
    for (int row = 0; row < 3; row++) {
        const int32_t *starts = (const int32_t *)crowd->starts + (row - 1) * (ptrdiff_t)crowd->row_cells;
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (uint32_t i = first; i < end; i++) {
            const int32_t *around = starts + crowd->sorted_cells[i];
            int32_t before = around[-1] - (int32_t)i, after = around[2] - (int32_t)i;
            low = before < low ? before : low;
            high = after > high ? after : high;
        }
        rows[row] = (span){low, high};
    }
    /* No circle may be met twice, so the spans must neither overlap nor together go more than once round. */
    int32_t round = (int32_t)crowd->count;
    rows[0].end = (int32_t)most_int(rows[0].end, rows[2].end - round);
    for (int row = 0; row < 3; row++) {
        rows[row].end = (int32_t)least_int(rows[row].end, rows[0].first + round);
        if (row > 0) rows[row].first = (int32_t)most_int(rows[row].first, rows[row - 1].end);
    }
}

static void push_in_groups(const crowd *crowd) {
    const crowd_circles sorted = crowd->sorted;
    uint32_t count = crowd->count;
    for (uint32_t first = 0; first < count; first += GROUP) {
        span rows[3];
        find_offsets(crowd, first, first + GROUP < count ? first + GROUP : count, rows);
        totals total = {{0}};
        for (const span *row = rows; row < rows + 3; row++) {
            if (row->first >= row->end) continue;
            size_t other = (first + (uint32_t)row->first + 2 * count) % count;
            size_t end = (first + (uint32_t)row->end + 2 * count) % count;
            do { /* GCC would merge the turns of a loop that it could count, and then vectorise neither loop. */
                EACH_LANE
                for (size_t lane = 0; lane < GROUP; lane++)
                    add_push(&sorted, first + lane, &sorted, other + lane, true, &total, lane);
                other = other + 1 == count ? 0 : other + 1;
            } while (other != end);
        }
        memcpy(sorted.push_x + first, total.x, sizeof total.x);
        memcpy(sorted.push_y + first, total.y, sizeof total.y);
        memcpy(sorted.ahead + first, total.ahead, sizeof total.ahead);
    }
}

static void scatter_sum(uint32_t *restrict to, const uint32_t *from, const uint32_t *slots, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) to[slots[i]] += from[i];
}

static void push_within_class(const crowd *crowd) {
    const crowd_circles *from = &crowd->sorted, *to = &crowd->members.circles;
    push_in_groups(crowd);
    scatter_sum(to->push_x, from->push_x, crowd->sorted_members, crowd->count);
    scatter_sum(to->push_y, from->push_y, crowd->sorted_members, crowd->count);
    scatter_sum(to->ahead, from->ahead, crowd->sorted_members, crowd->count);
}

static inline void add_run(const crowd *crowd, size_t member, uint32_t first, uint32_t end, totals *total) {
    for (; first < end; first += RUN_STEP) {
        EACH_LANE
        for (size_t lane = 0; lane < RUN_STEP; lane++)
            add_push(&crowd->members.circles, member, &crowd->sorted, first + lane,
                     (int32_t)lane < (int32_t)(end - first), total, lane);
    }
}

static inline void add_neighbours(const crowd *crowd, size_t member, totals *total) {
    const crowd_circles *circles = &crowd->members.circles;
    /* The margin allows for the rounding of floats. */
    int32_t reach = (int32_t)((circles->radius[member] + crowd->widest) * 1.0001F) + 2;
    int32_t x = circles->x[member], y = circles->y[member];
    uint32_t left = cell_along(crowd, x - reach), columns = cell_along(crowd, x + reach) - left + 1;
    uint32_t top = cell_along(crowd, y - reach), rows = cell_along(crowd, y + reach) - top + 1;
    /* Runs that would overlap would count some twice. */
    if (crowd->count <= RUN_STEP || columns > crowd->row_cells || rows > crowd->row_cells) {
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

static void push_one_by_one(const crowd *crowd, size_t count, uint8_t spared_class) {
    const crowd_members *members = &crowd->members;
    for (size_t member = 0; member < count; member++) {
        if (!members->yields[member] || members->size_class[member] == spared_class) continue;
        totals total;
        for (size_t lane = 0; lane < RUN_STEP; lane++) total.x[lane] = total.y[lane] = total.ahead[lane] = 0;
        add_neighbours(crowd, member, &total);
        uint32_t x = 0, y = 0, ahead = 0;
        for (size_t lane = 0; lane < RUN_STEP; lane++) {
            x += total.x[lane];
            y += total.y[lane];
            ahead += total.ahead[lane];
        }
        members->circles.push_x[member] += x;
        members->circles.push_y[member] += y;
        members->circles.ahead[member] += ahead;
    }
}

/* A group pushes all of its circles, whether they yield or not. */
static void clear_unyielding(const crowd_circles *circles, const uint8_t *yields, size_t count) {
    uint32_t *restrict x = circles->push_x, *restrict y = circles->push_y, *restrict ahead = circles->ahead;
    INDEPENDENT_ITERATIONS
    for (size_t i = 0; i < count; i++) {
        x[i] *= yields[i];
        y[i] *= yields[i];
        ahead[i] *= yields[i];
    }
}

WIDEST_VECTORS static void push_by_classes(crowd *crowd, size_t count, uint32_t pushers_max) {
    const crowd_members *members = &crowd->members;
    uint32_t classes = 0, any_yields = 0;
    for (size_t i = 0; i < count; i++) {
        classes |= (uint32_t)(members->size_class[i] != CROWD_APART) << (members->size_class[i] & 31);
        any_yields |= members->yields[i];
    }
    for (; classes && any_yields; classes &= classes - 1) {
        uint8_t size_class = (uint8_t)__builtin_ctz(classes);
        list_class(crowd, count, size_class);
        bool heaped = sort_into_cells(crowd, count) > pushers_max;
        if (heaped) thin_out_heaps(crowd, pushers_max);
        if (VALIDATING) validate_cells(crowd);
        if (!heaped) push_within_class(crowd);
        if (crowd->count < count) push_one_by_one(crowd, count, heaped ? CROWD_APART : size_class);
    }
    clear_unyielding(&members->circles, members->yields, count);
}

void crowd_push(crowd *crowd, size_t count, uint32_t pushers_max) {
    const crowd_circles *circles = &crowd->members.circles;
    memset(circles->push_x, 0, count * sizeof *circles->push_x);
    memset(circles->push_y, 0, count * sizeof *circles->push_y);
    memset(circles->ahead, 0, count * sizeof *circles->ahead);
    push_by_classes(crowd, count, pushers_max);
}

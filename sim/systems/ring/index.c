/* The rows are sorted by left edge. No roid is wider than `widest`, so those that touch a box form one run, which
 * begins at the box's left less that width and ends at the first left edge past its right. Even buckets along the ring
 * give the run's start at once; a crowded bucket is searched by halves.
 *
 * The run is tested four roids at a time, against copies of their edges as floats. Rounding keeps order, so the floats
 * decide unless two are equal, and only then are the doubles read. A broken roid keeps its slot, with edges that touch
 * nothing, until the next rebuild. A box near the seam is searched once more, a lap away.
 *
 * A query costs O(1) plus the length of its run. A rebuild sorts only the roids added since the last, and merges them
 * in. */
#include "sim/systems/ring/ring.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"

/* Keeps the start of a search on the safe side of any rounding. */
#define SLACK (1.0 / 1024)
/* A fuller bucket is a clump, and is searched by halves. */
#define WALK_MAX 8
/* A search of a dense ring is over before the processor would notice the stream by itself. */
#define PREFETCH_SLOTS 128

static double left_edge(const roid *roid) {
    return roid->x - roid->radius;
}

static orr_box square_of(const roid *roid) {
    return box_around(PLACE_OF(roid), roid->radius, roid->radius);
}

/* `left` is at most the ring's width. */
static inline size_t bucket_at(const ring_pool *ring, double left) {
    return (size_t)(int64_t)(most(left, 0) * ring->buckets_per_unit);
}

/* Merges the live newcomers into the first `kept` rows, from the back. */
static void merge_newcomers(ring_pool *ring, size_t kept, sorter *sorter) {
    size_t arrivals = ring->pool.count - ring->sorted;
    roid *newcomers = mem_copy(ring->rows + ring->sorted, arrivals, sizeof *newcomers);
    sorter_begin(sorter, arrivals);
    for (size_t i = 0; i < arrivals; i++)
        if (newcomers[i].id) sorter_add(sorter, lowest_real_first(left_edge(&newcomers[i])), i);
    sorter_sort(sorter);

    for (size_t waiting = sorter->count; waiting > 0;) {
        const roid *newcomer = &newcomers[sorter->items[waiting - 1].slot];
        roid *place = &ring->rows[kept + waiting - 1];
        if (kept > 0 && left_edge(&ring->rows[kept - 1]) > left_edge(newcomer)) {
            *place = ring->rows[--kept];
        } else {
            *place = *newcomer;
            waiting--;
        }
    }
    free(newcomers);
}

static void reserve(ring_pool *ring) {
    if (ring->bucket_starts && ring->pool.count <= ring->index_capacity) return;
    ring->index_capacity = ring->pool.capacity;
    size_t column = ring->index_capacity + LANES;
    float *edges = mem_resize(ring->edges.left, 4 * column, sizeof *edges);
    ring->edges = (edge_columns){edges, edges + column, edges + 2 * column, edges + 3 * column};
    ring->bucket_starts = mem_resize(ring->bucket_starts, ring->index_capacity + 3, sizeof *ring->bucket_starts);
}

void ring_destroy(orr_world *world) {
    free(world->ring.edges.left);
    free(world->ring.bucket_starts);
}

static void set_edges(const edge_columns *edges, size_t slot, orr_box square) {
    edges->left[slot] = (float)square.min_x;
    edges->right[slot] = (float)square.max_x;
    edges->top[slot] = (float)square.min_y;
    edges->bottom[slot] = (float)square.max_y;
}

static void measure(ring_pool *ring) {
    ring->widest = 0;
    ring->min_y = INFINITY;
    ring->max_y = -INFINITY;
    for (size_t slot = 0; slot < ring->sorted; slot++) {
        orr_box square = square_of(&ring->rows[slot]);
        set_edges(&ring->edges, slot, square);
        ring->widest = most(ring->widest, 2 * ring->rows[slot].radius + SLACK);
        ring->min_y = least(ring->min_y, square.min_y);
        ring->max_y = most(ring->max_y, square.max_y);
    }
    /* Past the end, lanes that touch nothing and stop a search. */
    for (size_t lane = 0; lane < LANES; lane++)
        set_edges(&ring->edges, ring->sorted + lane, (orr_box){NAN, NAN, NAN, NAN});
}

static void fill_buckets(ring_pool *ring) {
    size_t buckets = ring->sorted + 1, slot = 0;
    ring->buckets_per_unit = (double)buckets / ring->width;
    for (size_t bucket = 0; bucket <= buckets + 1; bucket++) {
        while (slot < ring->sorted && bucket_at(ring, left_edge(&ring->rows[slot])) < bucket) slot++;
        ring->bucket_starts[bucket] = (uint32_t)slot;
    }
}

void ring_index_rebuild(ring_pool *ring, sorter *sorter) {
    pool_touch_from(&ring->pool, 0);
    size_t kept = 0;
    for (size_t slot = 0; slot < ring->sorted; slot++)
        if (ring->rows[slot].id) ring->rows[kept++] = ring->rows[slot];
    if (ring->sorted < ring->pool.count) merge_newcomers(ring, kept, sorter);
    ring->pool.count = ring->sorted = ring->live;
    reserve(ring);
    measure(ring);
    fill_buckets(ring);
    ring->edits++;
}

void ring_index_hide(ring_pool *ring, size_t slot) {
    if (slot < ring->sorted) ring->edges.top[slot] = NAN;
}

/* At or a little before the first slot whose left edge is at least `left`. */
static inline size_t slot_near(const ring_pool *ring, double left) {
    size_t bucket = bucket_at(ring, left), low = ring->bucket_starts[bucket], high = ring->bucket_starts[bucket + 1];
    while (high - low > WALK_MAX) {
        size_t middle = (low + high) / 2;
        if (left_edge(&ring->rows[middle]) < left)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Adds those of four slots that touch `box`, by their exact edges. */
__attribute__((noinline)) static size_t add_exactly(const ring_pool *ring, orr_box box, size_t first, uint32_t *slots,
                                                    size_t found) {
    for (size_t slot = first; slot < first + LANES && slot < ring->sorted; slot++)
        if (ring->rows[slot].id && boxes_touch(square_of(&ring->rows[slot]), box)) slots[found++] = (uint32_t)slot;
    return found;
}

/* Adds the slots whose bits are set, without a branch. It writes four, whatever it adds. */
static inline size_t add_lanes(unsigned bits, size_t first, uint32_t *slots, size_t found) {
    static const int_lanes lanes_set[1 << LANES] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                                    {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                                    {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t bits_set[1 << LANES] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    int_lanes added = lanes_set[bits] + (int32_t)first;
    memcpy(slots + found, &added, sizeof added);
    return found + bits_set[bits];
}

static inline void prefetch_edges(const edge_columns *edges, size_t slot) {
    __builtin_prefetch(edges->left + slot);
    __builtin_prefetch(edges->right + slot);
    __builtin_prefetch(edges->top + slot);
    __builtin_prefetch(edges->bottom + slot);
}

typedef struct lane_test {
    unsigned touching; /* A bit for each slot. */
    bool certain, last;
} lane_test;

/* Rounding keeps order, so floats that differ give the exact answer, and only equal ones need the doubles. */
static inline lane_test test_lanes(const edge_columns *edges, size_t slot, orr_box box) {
    float min_x = (float)box.min_x, max_x = (float)box.max_x, min_y = (float)box.min_y, max_y = (float)box.max_y;
    float_lanes left = load_lanes(edges->left + slot), right = load_lanes(edges->right + slot);
    float_lanes top = load_lanes(edges->top + slot), bottom = load_lanes(edges->bottom + slot);
    unsigned maybe = lane_bits((left <= max_x) & (right >= min_x) & (top <= max_y) & (bottom >= min_y));
    unsigned surely = lane_bits((left < max_x) & (right > min_x) & (top < max_y) & (bottom > min_y));
    return (lane_test){surely, maybe == surely, lane_bits(left <= max_x) >> (LANES - 1) == 0};
}

/* Adds to the `found` slots, and returns their new number. `box` is in the ring's frame. */
static inline size_t search_lap(const ring_pool *ring, orr_box box, uint32_t *slots, size_t found) {
    const edge_columns edges = ring->edges;
    size_t count = ring->sorted;
    for (size_t slot = slot_near(ring, box.min_x - ring->widest);; slot += LANES) {
        lane_test test = test_lanes(&edges, slot, box);
        bool quick = test.certain && found + LANES <= count;
        found = quick ? add_lanes(test.touching, slot, slots, found) : add_exactly(ring, box, slot, slots, found);
        if (test.last) return found;
        if (slot + PREFETCH_SLOTS < count) prefetch_edges(&edges, slot + PREFETCH_SLOTS);
    }
}

/* For a box so wide that two laps could report the same roid. */
static size_t search_all(const ring_pool *ring, orr_box box, uint32_t *slots) {
    size_t found = 0;
    for (size_t slot = 0; slot < ring->sorted; slot++) {
        orr_box square = square_of(&ring->rows[slot]);
        double shift = floor((square.max_x - box.min_x) / ring->width) * ring->width;
        if (ring->rows[slot].id && square.min_x <= box.max_x + shift && square.min_y <= box.max_y &&
            square.max_y >= box.min_y)
            slots[found++] = (uint32_t)slot;
    }
    return found;
}

static inline orr_box in_ring_frame(const ring_pool *ring, const orr_box *box) {
    return box_shifted(*box, box->min_x < ring->offset ? ring->width - ring->offset : -ring->offset);
}

__attribute__((noinline)) static size_t search_every_lap(const ring_pool *ring, const orr_box *in_world,
                                                         uint32_t *slots) {
    if (ring->live == 0) return 0;
    orr_box box = in_ring_frame(ring, in_world);
    if (box.max_x - box.min_x + 2 * ring->widest >= ring->width) return search_all(ring, box, slots);
    if (box.min_x < 0 || box.min_x >= ring->width)
        box = box_shifted(box, -floor(box.min_x / ring->width) * ring->width);
    size_t found = search_lap(ring, box, slots, 0);
    if (box.max_x + ring->widest >= ring->width) found = search_lap(ring, box_shifted(box, -ring->width), slots, found);
    if (box.min_x < ring->widest) found = search_lap(ring, box_shifted(box, ring->width), slots, found);
    return found;
}

/* Most boxes are clear of the seam and settled by four roids, which takes no loop and no stack. */
size_t ring_query(const ring_pool *ring, const orr_box *in_world, uint32_t *slots) {
    if (in_world->max_y < ring->min_y || in_world->min_y > ring->max_y) return 0;
    orr_box box = in_ring_frame(ring, in_world);
    if (box.min_x > ring->widest && box.max_x + ring->widest < ring->width && ring->sorted >= LANES) {
        size_t slot = ring->bucket_starts[bucket_at(ring, box.min_x - ring->widest)];
        lane_test test = test_lanes(&ring->edges, slot, box);
        if (test.certain && test.last) return add_lanes(test.touching, slot, slots, 0);
    }
    return search_every_lap(ring, in_world, slots);
}

static void validate_slot(const ring_pool *ring, size_t slot) {
    const roid *roid = &ring->rows[slot];
    const edge_columns *edges = &ring->edges;
    orr_box square = square_of(roid);
    size_t bucket = bucket_at(ring, left_edge(roid));
    assert(slot == 0 || left_edge(roid - 1) <= left_edge(roid));
    assert(ring->bucket_starts[bucket] <= slot && slot < ring->bucket_starts[bucket + 1]);
    assert(edges->left[slot] == (float)square.min_x && edges->right[slot] == (float)square.max_x);
    assert(roid->id ? edges->top[slot] == (float)square.min_y : isnan(edges->top[slot]));
    assert(edges->bottom[slot] == (float)square.max_y);
    assert(2 * roid->radius < ring->widest && square.min_y >= ring->min_y && square.max_y <= ring->max_y);
}

void ring_index_validate(const ring_pool *ring) {
    size_t live = 0, talents = 0;
    FOR_EACH (roid, *ring) {
        live += roid->id != 0;
        talents += roid->id != 0 && roid->talent;
    }
    assert(live == ring->live && talents == ring->talents && ring->sorted <= ring->pool.count);
    for (size_t slot = 0; slot < ring->sorted; slot++) validate_slot(ring, slot);
    for (size_t bucket = 0; bucket < ring->sorted + 2; bucket++)
        assert(ring->bucket_starts[bucket] <= ring->bucket_starts[bucket + 1]);
    for (size_t lane = 0; lane < LANES; lane++) assert(isnan(ring->edges.left[ring->sorted + lane]));
}

#include "sim/systems/ring/index.h"

#include <stdlib.h>

#include "sim/base/alloc.h"

/* Keeps the start of a search on the safe side of any rounding. */
#define SLACK (1.0 / 1024)
/* A fuller bucket is a clump, and is searched by halves. */
#define WALK_MAX 8

static double left_edge(const roid *roid) {
    return roid->x - roid->radius;
}

static inline size_t bucket_at(const ring_pool *ring, double left) {
    return (size_t)(int64_t)clamp(left * ring->buckets_per_unit, 0, (double)(int64_t)(ring->bucket_count - 1));
}

/* Merges the live newcomers into the first `kept` rows, from the back. */
static void merge_newcomers(ring_pool *ring, size_t kept, sorter *sorter) {
    size_t arrivals = ring->pool.count - ring->sorted;
    roid *newcomers = sim_copy(ring->rows + ring->sorted, arrivals, sizeof *newcomers);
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

static void measure(ring_pool *ring) {
    ring->widest = 0;
    ring->min_y = INFINITY;
    ring->max_y = -INFINITY;
    for (size_t slot = 0; slot < ring->pool.count; slot++) {
        const roid *roid = &ring->rows[slot];
        roid_bounds bounds = {left_edge(roid), roid->x + roid->radius, roid->y - roid->radius, roid->y + roid->radius};
        ring->bounds[slot] = bounds;
        ring->widest = most(ring->widest, 2 * roid->radius + SLACK);
        ring->min_y = least(ring->min_y, bounds.top);
        ring->max_y = most(ring->max_y, bounds.bottom);
    }
}

static void fill_buckets(ring_pool *ring) {
    size_t wanted = ring->pool.count + 1;
    if (wanted > ring->bucket_count)
        ring->bucket_starts = sim_resize(ring->bucket_starts, wanted + 1, sizeof(uint32_t));
    ring->bucket_count = wanted;
    ring->buckets_per_unit = (double)wanted / ring->width;

    size_t slot = 0;
    for (size_t bucket = 0; bucket <= ring->bucket_count; bucket++) {
        while (slot < ring->pool.count && bucket_at(ring, ring->bounds[slot].left) < bucket) slot++;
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
    measure(ring);
    fill_buckets(ring);
    ring->edits++;
}

void ring_index_hide(ring_pool *ring, size_t slot) {
    ring->bounds[slot].top = INFINITY;
}

/* At or a little before the first slot whose left edge is at least `left`. */
static inline size_t slot_near(const ring_pool *ring, double left) {
    size_t bucket = bucket_at(ring, left), low = ring->bucket_starts[bucket], high = ring->bucket_starts[bucket + 1];
    while (high - low > WALK_MAX) {
        size_t middle = (low + high) / 2;
        if (ring->bounds[middle].left < left)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* `box` is in the ring's frame. */
static inline size_t search_lap(const ring_pool *ring, orr_box box, uint32_t *slots) {
    const roid_bounds *bounds = ring->bounds;
    size_t found = 0, count = ring->pool.count;
    for (size_t slot = slot_near(ring, box.min_x - ring->widest); slot < count && bounds[slot].left <= box.max_x;
         slot++)
        if ((bounds[slot].right >= box.min_x) & (bounds[slot].top <= box.max_y) & (bounds[slot].bottom >= box.min_y))
            slots[found++] = (uint32_t)slot;
    return found;
}

/* For a box so wide that two laps could report the same roid. */
static size_t search_all(const ring_pool *ring, orr_box box, uint32_t *slots) {
    size_t found = 0;
    for (size_t slot = 0; slot < ring->pool.count; slot++) {
        roid_bounds bounds = ring->bounds[slot];
        double shift = floor((bounds.right - box.min_x) / ring->width) * ring->width;
        if (bounds.left <= box.max_x + shift && bounds.top <= box.max_y && bounds.bottom >= box.min_y)
            slots[found++] = (uint32_t)slot;
    }
    return found;
}

static inline orr_box shifted(orr_box box, double by) {
    return (orr_box){box.min_x + by, box.min_y, box.max_x + by, box.max_y};
}

size_t ring_query(const ring_pool *ring, orr_box box, uint32_t *slots) {
    if (box.max_y < ring->min_y || box.min_y > ring->max_y) return 0;
    box = shifted(box, -ring->offset);
    if (box.max_x - box.min_x + 2 * ring->widest >= ring->width) return search_all(ring, box, slots);

    if (box.min_x < 0) box = shifted(box, ring->width);
    if (box.min_x < 0 || box.min_x >= ring->width) box = shifted(box, -floor(box.min_x / ring->width) * ring->width);
    size_t found = search_lap(ring, box, slots);
    if (box.max_x + ring->widest >= ring->width) found += search_lap(ring, shifted(box, -ring->width), slots + found);
    if (box.min_x <= ring->widest) found += search_lap(ring, shifted(box, ring->width), slots + found);
    return found;
}

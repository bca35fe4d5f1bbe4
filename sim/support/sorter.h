/* A stable sort of slots by key. qsort is neither stable nor free of allocation. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct sort_item {
    uint64_t key;
    uint32_t slot;
} sort_item;

/* Starts as {0}. To sort by two keys, sort by the minor one, rewrite the keys, and sort again. */
typedef struct sorter {
    sort_item *items, *spare;
    size_t count, capacity;
} sorter;

/* Empties it, with room for `capacity` items. Allocates only if it never had that many. */
void sorter_begin(sorter *sorter, size_t capacity);
void sorter_sort(sorter *sorter);
void sorter_free(sorter *sorter);

static inline void sorter_add(sorter *sorter, uint64_t key, size_t slot) {
    sorter->items[sorter->count++] = (sort_item){key, (uint32_t)slot};
}

/* For whole numbers that are not negative. */
static inline uint64_t lowest_first(int64_t value) {
    return (uint64_t)value;
}

static inline uint64_t highest_first(int64_t value) {
    return ~(uint64_t)value;
}

static inline uint64_t lowest_real_first(double value) {
    value += 0.0; /* Makes -0 into 0. */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Sorts a list of slots in place, lowest first. */
static inline void sorter_order_slots(sorter *sorter, uint32_t *slots, size_t count) {
    sorter_begin(sorter, count);
    for (size_t i = 0; i < count; i++) sorter_add(sorter, slots[i], slots[i]);
    sorter_sort(sorter);
    for (size_t i = 0; i < count; i++) slots[i] = sorter->items[i].slot;
}

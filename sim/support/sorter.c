#include "sim/support/sorter.h"

#include <stdlib.h>

#include "base/memory.h"

enum { INSERTION_SORT_MAX = 32 };

void sorter_begin(sorter *sorter, size_t capacity) {
    sorter->count = 0;
    if (capacity <= sorter->capacity) return;
    sorter->items = mem_resize(sorter->items, capacity, sizeof *sorter->items);
    sorter->spare = mem_resize(sorter->spare, capacity, sizeof *sorter->spare);
    sorter->capacity = capacity;
}

static void insertion_sort(sort_item *items, size_t count) {
    for (size_t next = 1; next < count; next++) {
        sort_item item = items[next];
        size_t place = next;
        for (; place > 0 && items[place - 1].key > item.key; place--) items[place] = items[place - 1];
        items[place] = item;
    }
}

static void sort_by_byte(sorter *sorter, unsigned shift) {
    sort_item *from = sorter->items, *to = sorter->spare;
    uint32_t starts[256] = {0}, total = 0;
    for (size_t i = 0; i < sorter->count; i++) starts[from[i].key >> shift & 255]++;
    for (size_t digit = 0; digit < 256; digit++) {
        uint32_t count = starts[digit];
        starts[digit] = total;
        total += count;
    }
    for (size_t i = 0; i < sorter->count; i++) to[starts[from[i].key >> shift & 255]++] = from[i];
    sorter->items = to;
    sorter->spare = from;
}

void sorter_sort(sorter *sorter) {
    if (sorter->count <= INSERTION_SORT_MAX) {
        insertion_sort(sorter->items, sorter->count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < sorter->count; i++) varying |= sorter->items[i].key ^ sorter->items[0].key;
    for (unsigned shift = 0; shift < 64; shift += 8)
        if (varying >> shift & 255) sort_by_byte(sorter, shift);
}

void sorter_free(sorter *sorter) {
    free(sorter->items);
    free(sorter->spare);
    *sorter = (struct sorter){0};
}

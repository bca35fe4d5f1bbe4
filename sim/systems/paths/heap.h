/* A binary heap, lowest key first. Equal keys come out in an order that depends only on the keys that went in. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

typedef struct heap_entry {
    int64_t key;
    uint32_t item;
} heap_entry;

/* Starts as {0}. */
typedef struct heap {
    heap_entry *entries;
    size_t count, capacity;
} heap;

static inline void heap_push(heap *heap, int64_t key, uint32_t item) {
    if (heap->count == heap->capacity)
        heap->entries = mem_grow(heap->entries, &heap->capacity, heap->count + 1, sizeof *heap->entries);
    heap_entry *entries = heap->entries;
    size_t at = heap->count++;
    for (; at > 0 && key < entries[(at - 1) / 2].key; at = (at - 1) / 2) entries[at] = entries[(at - 1) / 2];
    entries[at] = (heap_entry){key, item};
}

static inline uint32_t heap_pop(heap *heap) {
    heap_entry *entries = heap->entries, first = entries[0], last = entries[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += entries[child + 1].key < entries[child].key;
        if (entries[child].key >= last.key) break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return first.item;
}

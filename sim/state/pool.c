#include "sim/state/pool.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* memcpy, because the owner is a pointer to some other type. */
static char *items_of(pool_array array) {
    char *items;
    memcpy(&items, array.owner, sizeof items);
    return items;
}

void pool_adopt(pool *pool, void *owner, size_t item_size) {
    for (size_t i = 0; i < pool->array_count; i++)
        if (pool->arrays[i].owner == owner) return;
    assert(pool->capacity == 0);
    pool->arrays = mem_resize(pool->arrays, pool->array_count + 1, sizeof *pool->arrays);
    pool->arrays[pool->array_count++] = (pool_array){owner, item_size};
}

/* The spare line keeps the items of one slot from all competing for one set of the cache. */
static size_t array_bytes(size_t capacity, size_t item_size) {
    enum { LINE = 64 };
    return (capacity * item_size / LINE + 2) * LINE;
}

/* One allocation, `found` first, since each would make a page resident even while the pool is empty. */
static void move_arrays(pool *pool, size_t capacity) {
    size_t offset = array_bytes(capacity, sizeof *pool->found), total = offset;
    for (size_t i = 0; i < pool->array_count; i++) total += array_bytes(capacity, pool->arrays[i].item_size);
    void *block = mem_resize(NULL, total, 1);
    if (pool->found) memcpy(block, pool->found, pool->capacity * sizeof *pool->found);
    for (const pool_array *array = pool->arrays; array < pool->arrays + pool->array_count; array++) {
        char *items = (char *)block + offset;
        if (pool->capacity > 0) memcpy(items, items_of(*array), pool->capacity * array->item_size);
        memcpy(array->owner, &items, sizeof items);
        offset += array_bytes(capacity, array->item_size);
    }
    free(pool->found);
    pool->found = block;
    pool->capacity = capacity;
}

bool pool_reserve(pool *pool, size_t capacity) {
    assert(pool->count <= pool->capacity && capacity <= UINT32_MAX);
    if (pool->found && capacity <= pool->capacity) return false;
    if (capacity < pool->capacity + pool->capacity / 2) capacity = pool->capacity + pool->capacity / 2;
    move_arrays(pool, capacity);

    free(pool->block_hashes);
    free(pool->stale_blocks);
    pool->block_hashes = mem_alloc(capacity / HASH_BLOCK_SLOTS + 1, sizeof *pool->block_hashes);
    pool->stale_blocks = mem_alloc(pool_stale_words(capacity), sizeof *pool->stale_blocks);
    pool->hash = 0;
    pool_touch_from(pool, 0);
    return true;
}

void pool_free(pool *pool) {
    free(pool->arrays);
    free(pool->found);
    free(pool->block_hashes);
    free(pool->stale_blocks);
}

size_t pool_push(pool *pool) {
    assert(pool->count < pool->capacity);
    size_t slot = pool->count++;
    for (const pool_array *array = pool->arrays; array < pool->arrays + pool->array_count; array++)
        memset(items_of(*array) + slot * array->item_size, 0, array->item_size);
    pool_touch(pool, slot);
    return slot;
}

void pool_swap_remove(pool *pool, size_t slot) {
    assert(slot < pool->count);
    size_t last = --pool->count;
    for (const pool_array *array = pool->arrays; array < pool->arrays + pool->array_count; array++)
        memmove(items_of(*array) + slot * array->item_size, items_of(*array) + last * array->item_size,
                array->item_size);
    pool_touch(pool, slot);
    pool_touch(pool, last);
}

void pool_clear(pool *pool) {
    pool_touch_from(pool, 0);
    pool->count = 0;
}

void pool_touch_from(pool *pool, size_t first_slot) {
    for (size_t slot = first_slot - first_slot % HASH_BLOCK_SLOTS; slot < pool->count; slot += HASH_BLOCK_SLOTS)
        pool_touch(pool, slot);
}

static int64_t *row_at(const pool *pool, size_t slot) {
    return (void *)(items_of(pool->arrays[0]) + slot * pool->arrays[0].item_size);
}

size_t pool_slot_for(const pool *pool, int64_t id) {
    size_t low = 0, high = pool->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (*row_at(pool, middle) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *pool_find(const pool *pool, int64_t id) {
    size_t slot = pool_slot_for(pool, id);
    return slot < pool->count && *row_at(pool, slot) == id ? row_at(pool, slot) : NULL;
}

void *pool_insert(pool *pool, size_t slot) {
    assert(slot <= pool->count);
    pool_reserve(pool, pool->count + 1);
    size_t later = pool->count++ - slot;
    if (later > 0) memmove(row_at(pool, slot + 1), row_at(pool, slot), later * pool->arrays[0].item_size);
    return row_at(pool, slot);
}

void pool_remove(pool *pool, size_t first, size_t count) {
    assert(first + count <= pool->count);
    pool->count -= count;
    size_t later = pool->count - first;
    if (later > 0) memmove(row_at(pool, first), row_at(pool, first + count), later * pool->arrays[0].item_size);
}

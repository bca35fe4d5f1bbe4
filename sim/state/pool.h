/* The parallel arrays that hold one kind of entity, live ones packed at the front. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define POOL_ARRAYS_MAX 40
#define HASH_BLOCK_SLOTS 32

typedef struct pool_array {
    void *owner; /* The address of the pointer to the array. */
    size_t item_size;
} pool_array;

typedef struct pool {
    size_t count, capacity;
    uint32_t *found; /* Room for the answer to one query. */

    /* The hash is kept per block of slots, so that what did not change is not hashed again. */
    uint64_t hash, *block_hashes;
    uint64_t *stale_blocks; /* One bit each. */
    bool stale;

    pool_array arrays[POOL_ARRAYS_MAX];
    size_t array_count;
} pool;

/* Makes an array grow, move and be freed with the pool. Arrays of state fields are adopted from their table. */
void pool_adopt(pool *pool, void *owner, size_t item_size);
#define POOL_ADOPT(pool, array) pool_adopt(pool, &(array), sizeof *(array))

/* Makes room for `capacity` slots. True if the arrays moved. */
bool pool_reserve(pool *pool, size_t capacity);
void pool_free(pool *pool);

/* Adds a slot of zeros at the end. There must be room. */
size_t pool_push(pool *pool);
/* The last slot takes the place of `slot`. */
void pool_swap_remove(pool *pool, size_t slot);
void pool_clear(pool *pool);

/* Whoever writes to a pool whose table is `.cached` must say so with one of these. */
static inline void pool_touch(pool *pool, size_t slot) {
    size_t block = slot / HASH_BLOCK_SLOTS;
    pool->stale_blocks[block / 64] |= UINT64_C(1) << block % 64;
    pool->stale = true;
}

void pool_touch_from(pool *pool, size_t first_slot);

static inline size_t pool_stale_words(size_t capacity) {
    return capacity / HASH_BLOCK_SLOTS / 64 + 1;
}

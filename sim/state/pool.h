/* The parallel arrays that hold one kind of entity, live ones packed at the front.
 *
 * Every adopted array has `capacity` items, of which the first `count` are in use, and a slot is the same index into
 * each. A block of slots whose stale bit is clear has not been written since its hash was taken. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HASH_BLOCK_SLOTS 32

typedef struct pool_array {
    void *owner; /* The address of the pointer to the array. */
    size_t item_size;
} pool_array;

typedef struct pool {
    size_t count, capacity;
    int64_t next_id; /* State, like the next, where the kind gives them rows. */
    uint64_t random; /* The kind's own random stream. */
    uint32_t *found; /* Room for the answer to one query. */

    /* The hash is kept per block of slots, so that what did not change is not hashed again. */
    uint64_t hash, *block_hashes;
    uint64_t *stale_blocks; /* One bit each. */
    bool stale;

    pool_array *arrays;
    size_t array_count;
} pool;

/* clang-format off */
#define POOL_OF(type) struct { pool pool; type *rows; }
/* clang-format on */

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

/* These are for a pool of rows in id order. Its first array is the rows, and each starts with its id. */

/* Where the row of this id is, or would go. */
size_t pool_slot_for(const pool *pool, int64_t id);
/* NULL if there is none. */
void *pool_find(const pool *pool, int64_t id);
/* Opens a slot, growing the pool if it must, and returns the row for the caller to fill in. */
void *pool_insert(pool *pool, size_t slot);
/* Closes up the rows after those that go. */
void pool_remove(pool *pool, size_t first, size_t count);

/* Whoever writes to a pool whose table is `.cached` must say so with one of these. */
static inline void pool_touch(pool *pool, size_t slot) {
    assert(slot < pool->capacity);
    size_t block = slot / HASH_BLOCK_SLOTS;
    pool->stale_blocks[block / 64] |= UINT64_C(1) << block % 64;
    pool->stale = true;
}

void pool_touch_from(pool *pool, size_t first_slot);

static inline size_t pool_stale_words(size_t capacity) {
    return capacity / HASH_BLOCK_SLOTS / 64 + 1;
}

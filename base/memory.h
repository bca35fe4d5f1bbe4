/* Allocation that aborts rather than fails. Sizes from outside are checked against a limit before they get here. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed, and never NULL. */
void *mem_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Returns `items` with room for `needed`, doubling `*capacity` as it must. New items are not zeroed. */
void *mem_grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));
void *mem_copy(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *mem_text(const char *text) __attribute__((returns_nonnull));
char *mem_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Many small allocations with one lifetime. Starts as {0}. */
typedef struct arena {
    struct arena_block *newest;
} arena;

void *arena_alloc(arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* Copies `length` bytes and adds a terminator. */
char *arena_text(arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
/* Frees everything; the arena can be used again. */
void arena_free(arena *arena);

/* Starts loading the bytes that lie `ahead` of `base`, perhaps beyond its array. GCC drops a function that does only
 * this, unless it is inlined. */
static inline __attribute__((always_inline)) void mem_prefetch(const void *base, size_t ahead, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t line = 0; line < size; line += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)base + ahead + line)); /* NOLINT(performance-no-int-to-ptr) */
}

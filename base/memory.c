#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *older;
    max_align_t bytes[];
};

static void *or_abort(void *memory) {
    if (memory) return memory;
    fputs("orrery: out of memory\n", stderr);
    abort();
}

static size_t bytes_for(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) or_abort(NULL);
    return bytes ? bytes : 1;
}

void *mem_alloc(size_t count, size_t size) {
    return or_abort(calloc(1, bytes_for(count, size)));
}

void *mem_resize(void *items, size_t count, size_t size) {
    return or_abort(realloc(items, bytes_for(count, size)));
}

void *mem_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity) return items;
    size_t doubled = *capacity < 8 ? 16 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    return mem_resize(items, *capacity, size);
}

void *mem_copy(const void *items, size_t count, size_t size) {
    void *copy = mem_alloc(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *mem_text(const char *text) {
    return or_abort(strdup(text));
}

char *mem_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_abort(length < 0 ? NULL : text);
}

void *arena_alloc(arena *arena, size_t count, size_t size) {
    struct arena_block *block = mem_alloc(1, sizeof *block + bytes_for(count, size));
    block->older = arena->newest;
    arena->newest = block;
    return block->bytes;
}

char *arena_text(arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    if (length) memcpy(copy, text, length);
    return copy;
}

void arena_free(arena *arena) {
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

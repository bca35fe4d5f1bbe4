/* What the core takes from the C library in place of wasi-libc's own, which would be an eighth of the module. With
 * these it imports nothing. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE_BYTES 65536
#define BLOCK_MAX (1U << 30)

/* Blocks come in four sizes to each doubling, and a freed one waits for the next request of its size. */
typedef struct block {
    _Alignas(16) struct block *next_free;
    unsigned size_class;
} block;

static block *free_blocks[100];
static size_t fresh, fresh_end;

static size_t size_of_class(unsigned size_class) {
    return (4 + size_class % 4) * sizeof(block) << size_class / 4;
}

void *malloc(size_t size) {
    if (size > BLOCK_MAX) return NULL;
    unsigned size_class = 0;
    while (size_of_class(size_class) < sizeof(block) + size) size_class++;
    block *taken = free_blocks[size_class];
    if (taken) {
        free_blocks[size_class] = taken->next_free;
        return taken + 1;
    }
    size = size_of_class(size_class);
    if (size > fresh_end - fresh) {
        size_t pages = size / PAGE_BYTES + 1, before = __builtin_wasm_memory_grow(0, pages);
        if (before == SIZE_MAX) return NULL;
        if (fresh == 0) fresh = before * PAGE_BYTES;
        fresh_end = (before + pages) * PAGE_BYTES;
    }
    taken = (block *)fresh;
    taken->size_class = size_class;
    fresh += size;
    return taken + 1;
}

void free(void *memory) {
    if (!memory) return;
    block *freed = (block *)memory - 1;
    freed->next_free = free_blocks[freed->size_class];
    free_blocks[freed->size_class] = freed;
}

void *calloc(size_t count, size_t size) {
    void *memory = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
    return memory ? __builtin_memset(memory, 0, size) : NULL;
}

void *realloc(void *memory, size_t size) {
    size_t had = memory ? size_of_class(((block *)memory - 1)->size_class) - sizeof(block) : 0;
    if (memory && size <= had) return memory;
    void *moved = malloc(size);
    if (!moved || !memory) return moved;
    __builtin_memcpy(moved, memory, had);
    free(memory);
    return moved;
}

static void put(char *text, size_t size, size_t *length, char letter) {
    if (++*length < size) text[*length - 1] = letter;
}

static void put_number(char *text, size_t size, size_t *length, uint64_t number) {
    if (number >= 10) put_number(text, size, length, number / 10);
    put(text, size, length, (char)('0' + number % 10));
}

/* It knows %s and %.*s, and %d and %u with their lengths. Any other traps. */
int vsnprintf(char *text, size_t size, const char *format, va_list values) {
    size_t length = 0;
    for (; *format; format++) {
        if (*format != '%') {
            put(text, size, &length, *format);
            continue;
        }
        size_t most = SIZE_MAX;
        if (format[1] == '.' && format[2] == '*') {
            most = (size_t)va_arg(values, int);
            format += 2;
        }
        bool wide = format[1] == 'l' && format[2] == 'l';
        while (*++format == 'l' || *format == 'z') continue;
        if (*format == 's') {
            const char *word = va_arg(values, const char *);
            for (size_t i = 0; i < most && word[i]; i++) put(text, size, &length, word[i]);
        } else if (*format == 'd' || *format == 'u') {
            int64_t number = wide ? va_arg(values, int64_t) : va_arg(values, int);
            bool negative = number < 0 && *format == 'd';
            if (negative) put(text, size, &length, '-');
            put_number(text, size, &length, negative ? -(uint64_t)number : wide ? (uint64_t)number : (uint32_t)number);
        } else {
            __builtin_trap();
        }
    }
    if (size > 0) text[length < size ? length : size - 1] = '\0';
    return (int)length;
}

int snprintf(char *text, size_t size, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, size, format, values);
    va_end(values);
    return length;
}

/* Only the reason for an abort is ever written, and there is nowhere to write it. */
FILE *const stderr = NULL;

int fputs(const char *text, FILE *file) {
    (void)text, (void)file;
    return EOF;
}

_Noreturn void __assert_fail(const char *test, const char *file, int line, const char *function) {
    (void)test, (void)file, (void)line, (void)function;
    __builtin_trap();
}

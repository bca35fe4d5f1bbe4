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

typedef struct output {
    char *text;
    size_t size, length;
} output;

static void put(output *out, char letter) {
    if (++out->length < out->size) out->text[out->length - 1] = letter;
}

static void put_number(output *out, uint64_t number, unsigned base, int digits) {
    if (number >= base || digits > 1) put_number(out, number / base, base, digits - 1);
    put(out, "0123456789abcdef"[number % base]);
}

/* To the nearest thousandth, which is enough for a message. */
static void put_real(output *out, double real) {
    double size = __builtin_fabs(real);
    if (real < 0) put(out, '-');
    if (!(size < 1e15)) {
        put(out, '?');
        return;
    }
    uint64_t thousandths = (uint64_t)(size * 1000 + 0.5);
    put_number(out, thousandths / 1000, 10, 1);
    if (thousandths % 1000 == 0) return;
    put(out, '.');
    put_number(out, thousandths % 1000, 10, 3);
}

/* Reads a width or a precision. */
static int read_count(const char **format, va_list *values) {
    int count = 0;
    if (**format == '*') return ++*format, va_arg(*values, int);
    while (**format >= '0' && **format <= '9') count = 10 * count + *(*format)++ - '0';
    return count;
}

/* It takes any format, so that no message can stop a page. It pads only with zeros, and it has one form for reals. */
int vsnprintf(char *text, size_t size, const char *format, va_list values) {
    output out = {text, size};
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            put(&out, *format);
            continue;
        }
        bool zeros = false;
        for (; *format && strchr("0-+ #'", *format); format++) zeros |= *format == '0';
        int width = read_count(&format, &values), precision = -1, longs = 0;
        if (*format == '.') precision = (format++, read_count(&format, &values));
        for (; *format && strchr("hlzjt", *format); format++) longs += *format == 'j' ? 2 : *format == 'l';
        if (!*format) break;
        if (*format == 's') {
            const char *word = va_arg(values, const char *);
            for (size_t i = 0; i < (size_t)precision && word[i]; i++) put(&out, word[i]);
        } else if (*format == 'c') {
            put(&out, (char)va_arg(values, int));
        } else if (strchr("aefg", *format | ' ')) {
            put_real(&out, va_arg(values, double));
        } else {
            int64_t number = longs > 1 ? va_arg(values, int64_t) : va_arg(values, int);
            bool negative = number < 0 && strchr("di", *format);
            if (negative) put(&out, '-');
            put_number(&out,
                       negative    ? -(uint64_t)number
                       : longs > 1 ? (uint64_t)number
                                   : (uint32_t)number,
                       strchr("xXp", *format) ? 16
                       : *format == 'o'       ? 8
                                              : 10,
                       zeros ? width - negative : precision);
        }
    }
    if (size > 0) text[out.length < size ? out.length : size - 1] = '\0';
    return (int)out.length;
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

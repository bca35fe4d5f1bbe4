/* Growable bytes. Starts as {0}; setting `size` to 0 empties it and keeps the memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
} buffer;

/* Makes room for `extra` more bytes and returns where they go. `size` is the caller's to advance. */
uint8_t *buffer_reserve(buffer *buffer, size_t extra) __attribute__((returns_nonnull));

static inline void buffer_append(buffer *buffer, const void *bytes, size_t size) {
    if (size == 0) return;
    if (buffer->capacity - buffer->size < size) buffer_reserve(buffer, size);
    memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
}

/* A loop, because it mostly compares a few bytes that were just written one at a time, which would stall memcmp's wide
 * loads. */
static inline bool buffer_equal(const buffer *a, const buffer *b) {
    if (a->size != b->size) return false;
    for (size_t i = 0; i < a->size; i++) {
        if (a->data[i] != b->data[i]) return false;
    }
    return true;
}

void buffer_append_text(buffer *buffer, const char *text);
void buffer_format(buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The contents as a C string, until the next change. */
const char *buffer_text(buffer *buffer);
/* Drops the first `size` bytes. */
void buffer_consume(buffer *buffer, size_t size);
void buffer_free(buffer *buffer);

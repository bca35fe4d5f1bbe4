#include "base/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

uint8_t *buffer_reserve(buffer *buffer, size_t extra) {
    buffer->data = mem_grow(buffer->data, &buffer->capacity, buffer->size + extra, 1);
    return buffer->data + buffer->size;
}

void buffer_append_text(buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_format(buffer *buffer, const char *format, ...) {
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    int length = vsnprintf(NULL, 0, format, measuring);
    assert(length >= 0);
    vsnprintf((char *)buffer_reserve(buffer, (size_t)length + 1), (size_t)length + 1, format, writing);
    buffer->size += (size_t)length;
    va_end(writing);
    va_end(measuring);
}

const char *buffer_text(buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return (const char *)buffer->data;
}

void buffer_consume(buffer *buffer, size_t size) {
    assert(size <= buffer->size);
    buffer->size -= size;
    if (buffer->size) memmove(buffer->data, buffer->data + size, buffer->size);
}

void buffer_free(buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

/* Appends msgpack to a buffer, each value in its shortest encoding. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

void pack_nil(buffer *out);
void pack_bool(buffer *out, bool value);
void pack_int(buffer *out, int64_t value);
void pack_uint(buffer *out, uint64_t value);
/* Exact: 32 bits if they hold the value, else 64. */
void pack_real(buffer *out, double value);
void pack_text(buffer *out, const char *text);
void pack_text_sized(buffer *out, const char *text, size_t size);
void pack_bytes(buffer *out, const void *bytes, size_t size);
/* Headers: `count` values follow, or `count` pairs of a key and a value. */
void pack_array(buffer *out, size_t count);
void pack_map(buffer *out, size_t count);

/* The contents of an array or a map whose length is not known until it is written. Starts as {0}. */
typedef struct pack_list {
    buffer bytes;
    size_t count;
} pack_list;

/* Counts one more item, and returns where to write it. */
static inline buffer *pack_item(pack_list *list) {
    list->count++;
    return &list->bytes;
}

/* Adds a key, and returns where to write its value. */
buffer *pack_key(pack_list *map, const char *key);
/* These append the header and the contents, and leave the list empty with its memory kept. */
void pack_list_as_array(buffer *out, pack_list *list);
void pack_list_as_map(buffer *out, pack_list *list);
void pack_list_free(pack_list *list);

#include "proto/pack/pack.h"

#include <float.h>
#include <math.h>

/* Appends a first byte, and then the low `width` bytes of a number, big-endian. */
static inline void put(buffer *out, unsigned first, uint64_t number, size_t width) {
    if (out->capacity - out->size <= width) buffer_reserve(out, 1 + width);
    uint8_t *at = out->data + out->size;
    out->size += 1 + width;
    at[0] = (uint8_t)first;
    for (size_t i = width; i > 0; i--, number >>= 8) at[i] = (uint8_t)number;
}

/* `first` is the byte for a length of two bytes. Those for one and for four are on either side of it. */
static void put_length(buffer *out, unsigned first, size_t length, bool has_short_form) {
    if (has_short_form && length <= UINT8_MAX)
        put(out, first - 1, length, 1);
    else if (length <= UINT16_MAX)
        put(out, first, length, 2);
    else
        put(out, first + 1, length, 4);
}

void pack_nil(buffer *out) {
    put(out, 0xc0, 0, 0);
}

void pack_bool(buffer *out, bool value) {
    put(out, value ? 0xc3 : 0xc2, 0, 0);
}

void pack_int(buffer *out, int64_t value) {
    if (value >= 0)
        pack_uint(out, (uint64_t)value);
    else if (value >= -32)
        put(out, (uint8_t)value, 0, 0);
    else if (value >= INT8_MIN)
        put(out, 0xd0, (uint64_t)value, 1);
    else if (value >= INT16_MIN)
        put(out, 0xd1, (uint64_t)value, 2);
    else if (value >= INT32_MIN)
        put(out, 0xd2, (uint64_t)value, 4);
    else
        put(out, 0xd3, (uint64_t)value, 8);
}

void pack_uint(buffer *out, uint64_t value) {
    if (value <= INT8_MAX)
        put(out, (unsigned)value, 0, 0);
    else if (value <= UINT8_MAX)
        put(out, 0xcc, value, 1);
    else if (value <= UINT16_MAX)
        put(out, 0xcd, value, 2);
    else if (value <= UINT32_MAX)
        put(out, 0xce, value, 4);
    else
        put(out, 0xcf, value, 8);
}

void pack_real(buffer *out, double value) {
    if (fabs(value) <= FLT_MAX && (double)(float)value == value) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)value}, sizeof bits);
        put(out, 0xca, bits, sizeof bits);
    } else {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        put(out, 0xcb, bits, sizeof bits);
    }
}

void pack_text(buffer *out, const char *text) {
    pack_text_sized(out, text, strlen(text));
}

void pack_text_sized(buffer *out, const char *text, size_t size) {
    if (size < 32)
        put(out, 0xa0 | (unsigned)size, 0, 0);
    else
        put_length(out, 0xda, size, true);
    buffer_append(out, text, size);
}

void pack_bytes(buffer *out, const void *bytes, size_t size) {
    put_length(out, 0xc5, size, true);
    buffer_append(out, bytes, size);
}

void pack_array(buffer *out, size_t count) {
    if (count < 16)
        put(out, 0x90 | (unsigned)count, 0, 0);
    else
        put_length(out, 0xdc, count, false);
}

void pack_map(buffer *out, size_t count) {
    if (count < 16)
        put(out, 0x80 | (unsigned)count, 0, 0);
    else
        put_length(out, 0xde, count, false);
}

buffer *pack_key(pack_list *map, const char *key) {
    pack_text(pack_item(map), key);
    return &map->bytes;
}

static void move_contents(buffer *out, pack_list *list) {
    buffer_append(out, list->bytes.data, list->bytes.size);
    list->bytes.size = 0;
    list->count = 0;
}

void pack_list_as_array(buffer *out, pack_list *list) {
    pack_array(out, list->count);
    move_contents(out, list);
}

void pack_list_as_map(buffer *out, pack_list *list) {
    pack_map(out, list->count);
    move_contents(out, list);
}

void pack_list_free(pack_list *list) {
    buffer_free(&list->bytes);
    list->count = 0;
}

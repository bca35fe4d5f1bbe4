#include "proto/pack/unpack.h"

#include <math.h>
#include <string.h>

static const msgpack_object nil = {.type = MSGPACK_OBJECT_NIL};

size_t unpack_count(const msgpack_object *array) {
    return array->type == MSGPACK_OBJECT_ARRAY ? array->via.array.size : 0;
}

const msgpack_object *unpack_item(const msgpack_object *array, size_t index) {
    return index < unpack_count(array) ? &array->via.array.ptr[index] : &nil;
}

const msgpack_object *unpack_key(const msgpack_object *map, const char *key) {
    if (map->type != MSGPACK_OBJECT_MAP) return &nil;
    for (size_t i = 0; i < map->via.map.size; i++) {
        if (unpack_text_equals(&map->via.map.ptr[i].key, key)) return &map->via.map.ptr[i].val;
    }
    return &nil;
}

bool unpack_text_equals(const msgpack_object *value, const char *text) {
    if (value->type != MSGPACK_OBJECT_STR || value->via.str.size != strlen(text)) return false;
    return value->via.str.size == 0 || memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}

bool unpack_bool(const msgpack_object *value, bool *result) {
    if (value->type != MSGPACK_OBJECT_BOOLEAN) return false;
    *result = value->via.boolean;
    return true;
}

bool unpack_int(const msgpack_object *value, int64_t min, int64_t max, int64_t *result) {
    int64_t whole = 0;
    double real = 0;
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        if (value->via.u64 > INT64_MAX) return false;
        whole = (int64_t)value->via.u64;
    } else if (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        whole = value->via.i64;
    } else if (unpack_real(value, &real) && fabs(real) <= (double)ORR_INT_MAX && real == trunc(real)) {
        whole = (int64_t)real;
    } else {
        return false;
    }
    if (whole < min || whole > max) return false;
    *result = whole;
    return true;
}

bool unpack_uint(const msgpack_object *value, uint64_t *result) {
    int64_t whole = 0;
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *result = value->via.u64;
        return true;
    }
    if (!unpack_int(value, 0, INT64_MAX, &whole)) return false;
    *result = (uint64_t)whole;
    return true;
}

bool unpack_real(const msgpack_object *value, double *result) {
    switch (value->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        *result = (double)value->via.u64;
        return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        *result = (double)value->via.i64;
        return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        if (!isfinite(value->via.f64)) return false;
        *result = value->via.f64;
        return true;
    default:
        return false;
    }
}

bool unpack_text(const msgpack_object *value, char *text, size_t capacity) {
    bool no_bytes = value->type == MSGPACK_OBJECT_BIN && value->via.bin.size == 0;
    if (!no_bytes && (value->type != MSGPACK_OBJECT_STR || value->via.str.size >= capacity)) return false;
    size_t size = no_bytes ? 0 : value->via.str.size;
    if (size > 0) {
        if (memchr(value->via.str.ptr, '\0', size)) return false;
        memcpy(text, value->via.str.ptr, size);
    }
    text[size] = '\0';
    return true;
}

const char *unpack_copy(const msgpack_object *value, arena *memory) {
    if (value->type != MSGPACK_OBJECT_STR || value->via.str.size == 0) return "";
    return arena_text(memory, value->via.str.ptr, value->via.str.size);
}

/* Reads msgpack from outside, which is never believed: see parse.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "sim/orrery.h"

#define PACK_DEPTH_MAX 16

/* In three runs: those that are one number, those that hold other values, and those that hold bytes. */
typedef enum msgpack_type {
    MSGPACK_OBJECT_NIL,
    MSGPACK_OBJECT_BOOLEAN,
    MSGPACK_OBJECT_POSITIVE_INTEGER,
    MSGPACK_OBJECT_NEGATIVE_INTEGER,
    MSGPACK_OBJECT_FLOAT32,
    MSGPACK_OBJECT_FLOAT64,
    MSGPACK_OBJECT_ARRAY,
    MSGPACK_OBJECT_MAP,
    MSGPACK_OBJECT_STR,
    MSGPACK_OBJECT_BIN,
    MSGPACK_OBJECT_EXT
} msgpack_type;

typedef struct msgpack_bytes {
    uint32_t size;
    const char *ptr;
} msgpack_bytes;

typedef struct msgpack_object_map {
    uint32_t size;
    struct msgpack_object_kv *ptr;
} msgpack_object_map;

typedef struct msgpack_object {
    msgpack_type type;
    union {
        bool boolean;
        uint64_t u64;
        int64_t i64;
        double f64;
        msgpack_bytes str, bin, ext; /* An extension's first byte is its type. */
        struct {
            uint32_t size;
            struct msgpack_object *ptr;
        } array;
        msgpack_object_map map;
    } via;
} msgpack_object;

typedef struct msgpack_object_kv {
    msgpack_object key, val;
} msgpack_object_kv;

/* What an unpacker refuses. With 0, only the bytes set a limit. */
typedef struct pack_limits {
    size_t values; /* At every depth together. */
    size_t pairs, text_size;
} pack_limits;

/* Owns the arrays and maps of the last value that it unpacked. Starts as {0}. */
typedef struct unpacker {
    msgpack_object *items;
    size_t capacity;
    pack_limits limits;
} unpacker;

/* `bytes` must be exactly one value. It lasts until the next call, and its text and bytes point into `bytes`. */
bool unpack(unpacker *unpacker, const uint8_t *bytes, size_t size, msgpack_object *value, orr_error *error);
/* The same for one of several values in a row: reads at `*offset` and advances it. */
bool unpack_next(unpacker *unpacker, const uint8_t *bytes, size_t size, size_t *offset, msgpack_object *value,
                 orr_error *error);
void unpacker_free(unpacker *unpacker);

/* The items of an array; 0 for anything else. */
size_t unpack_count(const msgpack_object *array);
/* Never NULL: these give nil for what is missing, and for anything but an array or a map. */
const msgpack_object *unpack_item(const msgpack_object *array, size_t index) __attribute__((returns_nonnull));
const msgpack_object *unpack_key(const msgpack_object *map, const char *key) __attribute__((returns_nonnull));

/* Nil, or JavaScript's undefined, which msgpackr and notepack write as extension 0 with a zero byte or with none. */
static inline bool unpack_is_nil(const msgpack_object *value) {
    if (value->type != MSGPACK_OBJECT_EXT) return value->type == MSGPACK_OBJECT_NIL;
    const msgpack_bytes *ext = &value->via.ext;
    return ext->size <= 2 && ext->ptr[0] == 0 && ext->ptr[ext->size - 1] == 0;
}

/* Lua and PHP cannot tell an empty map from an empty array, and write the array. */
static inline bool unpack_is_map(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_MAP || (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 0);
}

bool unpack_text_equals(const msgpack_object *value, const char *text);

/* These return false, and leave the result alone, for another type or a value out of range. A whole number may come
 * in any encoding, floats too; a real must be finite. */
bool unpack_bool(const msgpack_object *value, bool *result);
bool unpack_int(const msgpack_object *value, int64_t min, int64_t max, int64_t *result);
bool unpack_uint(const msgpack_object *value, uint64_t *result);
bool unpack_real(const msgpack_object *value, double *result);
/* Copies with a terminator. Refuses text that holds a NUL or does not fit. No bytes count as no text. */
bool unpack_text(const msgpack_object *value, char *text, size_t capacity);
/* A copy of any text, which lasts as long as `memory`; empty for anything else. */
const char *unpack_copy(const msgpack_object *value, arena *memory);

/* Turns bytes from outside into a tree of values, in two passes. The first checks them and counts the values, and
 * allocates nothing. Every value takes a byte at least, so a length that the bytes left cannot honour is refused there.
 * The second fills one array of exactly that many. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/utf8.h"
#include "proto/pack/unpack.h"

_Static_assert(sizeof(msgpack_object_kv) == 2 * sizeof(msgpack_object), "A map's pairs are filled as a row of values.");

/* What a value's first byte says. A big-endian number of `width` bytes follows, and is added to `number`. It is the
 * value itself, or its length. */
typedef struct format {
    uint8_t type, width, number;
} format;

enum { UNUSED = UINT8_MAX };

#define FORMAT(type, width, number) \
    { MSGPACK_OBJECT_##type, width, number }
/* clang-format off */
static const format from_c0[] = {
    FORMAT(NIL, 0, 0), {UNUSED}, FORMAT(BOOLEAN, 0, 0), FORMAT(BOOLEAN, 0, 1),
    FORMAT(BIN, 1, 0), FORMAT(BIN, 2, 0), FORMAT(BIN, 4, 0),
    FORMAT(EXT, 1, 1), FORMAT(EXT, 2, 1), FORMAT(EXT, 4, 1),
    FORMAT(FLOAT32, 4, 0), FORMAT(FLOAT64, 8, 0),
    FORMAT(POSITIVE_INTEGER, 1, 0), FORMAT(POSITIVE_INTEGER, 2, 0), FORMAT(POSITIVE_INTEGER, 4, 0), FORMAT(POSITIVE_INTEGER, 8, 0),
    FORMAT(NEGATIVE_INTEGER, 1, 0), FORMAT(NEGATIVE_INTEGER, 2, 0), FORMAT(NEGATIVE_INTEGER, 4, 0), FORMAT(NEGATIVE_INTEGER, 8, 0),
    FORMAT(EXT, 0, 2), FORMAT(EXT, 0, 3), FORMAT(EXT, 0, 5), FORMAT(EXT, 0, 9), FORMAT(EXT, 0, 17),
    FORMAT(STR, 1, 0), FORMAT(STR, 2, 0), FORMAT(STR, 4, 0),
    FORMAT(ARRAY, 2, 0), FORMAT(ARRAY, 4, 0), FORMAT(MAP, 2, 0), FORMAT(MAP, 4, 0),
};
/* clang-format on */

static inline format format_of(uint8_t first) {
    if (first < 0x80) return (format)FORMAT(POSITIVE_INTEGER, 0, first);
    if (first < 0x90) return (format)FORMAT(MAP, 0, first & 0x0f);
    if (first < 0xa0) return (format)FORMAT(ARRAY, 0, first & 0x0f);
    if (first < 0xc0) return (format)FORMAT(STR, 0, first & 0x1f);
    return first < 0xe0 ? from_c0[first - 0xc0] : (format)FORMAT(NEGATIVE_INTEGER, 0, first);
}

static inline uint64_t read_number(format format, const uint8_t *bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < format.width; i++) number = number << 8 | bytes[i];
    return number + format.number;
}

static bool passes(uint64_t count, size_t limit) {
    return limit > 0 && count > limit;
}

/* Steps over one value, or over only the header of an array or a map, whose `children` follow. */
static bool check_head(const uint8_t *bytes, size_t size, const pack_limits *limits, size_t *at, uint64_t *children,
                       orr_error *error) {
    size_t start = *at;
    if (start == size) return FAIL(error, "msgpack ends early, at byte %zu", start);
    format format = format_of(bytes[(*at)++]);
    if (format.type == UNUSED) return FAIL(error, "byte %zu (0xc1) is not msgpack", start);
    if (format.width > size - *at) return FAIL(error, "msgpack ends inside the value at byte %zu", start);
    *at += format.width;
    if (format.type < MSGPACK_OBJECT_ARRAY) return true;

    uint64_t length = read_number(format, bytes + start + 1);
    if (format.type == MSGPACK_OBJECT_MAP && passes(length, limits->pairs))
        return FAIL(error, "the map at byte %zu has over %zu keys", start, limits->pairs);
    if (format.type == MSGPACK_OBJECT_STR && passes(length, limits->text_size))
        return FAIL(error, "the text at byte %zu has over %zu bytes", start, limits->text_size);
    if (format.type <= MSGPACK_OBJECT_MAP) {
        *children = format.type == MSGPACK_OBJECT_MAP ? 2 * length : length;
        return true;
    }
    if (length > size - *at) return FAIL(error, "msgpack ends inside the value at byte %zu", start);
    if (format.type == MSGPACK_OBJECT_STR && !utf8_valid(bytes + *at, (size_t)length))
        return FAIL(error, "the text at byte %zu is not UTF-8", start);
    *at += (size_t)length;
    return true;
}

/* Counts the values inside the one that `bytes` starts with. */
static bool check(const uint8_t *bytes, size_t size, const pack_limits *limits, size_t *items, orr_error *error) {
    uint64_t owed_at_depth[PACK_DEPTH_MAX + 1] = {1};
    size_t depth = 0, at = 0;
    for (uint64_t owed = 1; owed > 0; owed--) {
        while (owed_at_depth[depth] == 0) depth--;
        owed_at_depth[depth]--;

        size_t start = at;
        uint64_t children = 0;
        if (!check_head(bytes, size, limits, &at, &children, error)) return false;
        if (children == 0) continue;
        owed += children;
        if (owed - 1 > size - at)
            return FAIL(error, "the array or map at byte %zu claims more items than there are bytes left", start);
        *items += (size_t)children;
        if (passes(*items, limits->values)) return FAIL(error, "msgpack holds over %zu values", limits->values);
        if (depth == PACK_DEPTH_MAX)
            return FAIL(error, "msgpack nests deeper than %d at byte %zu", PACK_DEPTH_MAX, start);
        owed_at_depth[++depth] = children;
    }
    return true;
}

/* Fills `count` values from checked bytes, taking their children from `*spare`. Returns where their bytes end. */
static const uint8_t *fill(const uint8_t *at, msgpack_object *values, size_t count, msgpack_object **spare) {
    for (msgpack_object *value = values; value < values + count; value++) {
        format format = format_of(*at++);
        uint64_t number = read_number(format, at);
        at += format.width;
        *value = (msgpack_object){format.type, {.u64 = number}};
        if (format.type == MSGPACK_OBJECT_POSITIVE_INTEGER) continue;
        if (format.type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
            uint64_t sign = UINT64_C(1) << (format.width ? 8 * format.width - 1 : 7);
            value->via.u64 = (number ^ sign) - sign;
            if (value->via.i64 >= 0) value->type = MSGPACK_OBJECT_POSITIVE_INTEGER;
        } else if (format.type == MSGPACK_OBJECT_BOOLEAN) {
            value->via.boolean = number != 0;
        } else if (format.type == MSGPACK_OBJECT_FLOAT32) {
            float narrow;
            memcpy(&narrow, &(uint32_t){(uint32_t)number}, sizeof narrow);
            value->via.f64 = narrow;
        } else if (format.type > MSGPACK_OBJECT_MAP) {
            value->via.str = (msgpack_bytes){(uint32_t)number, (const char *)at};
            at += number;
        } else if (format.type >= MSGPACK_OBJECT_ARRAY) {
            size_t children = (size_t)number * (format.type == MSGPACK_OBJECT_MAP ? 2 : 1);
            value->via.array.size = (uint32_t)number;
            value->via.array.ptr = *spare;
            *spare += children;
            at = fill(at, value->via.array.ptr, children, spare);
        }
    }
    return at;
}

bool unpack_next(unpacker *unpacker, const uint8_t *bytes, size_t size, size_t *offset, msgpack_object *value,
                 orr_error *error) {
    size_t count = 0;
    if (*offset >= size) return FAIL(error, "msgpack ends early, at byte %zu", size);
    if (!check(bytes + *offset, size - *offset, &unpacker->limits, &count, error)) return false;
    unpacker->items = mem_grow(unpacker->items, &unpacker->capacity, count, sizeof *unpacker->items);
    msgpack_object *spare = unpacker->items;
    *offset = (size_t)(fill(bytes + *offset, value, 1, &spare) - bytes);
    assert(spare == unpacker->items + count);
    return true;
}

bool unpack(unpacker *unpacker, const uint8_t *bytes, size_t size, msgpack_object *value, orr_error *error) {
    size_t used = 0;
    if (!unpack_next(unpacker, bytes, size, &used, value, error)) return false;
    return used == size || FAIL(error, "msgpack ends at byte %zu of %zu", used, size);
}

void unpacker_free(unpacker *unpacker) {
    free(unpacker->items);
    *unpacker = (struct unpacker){.limits = unpacker->limits};
}

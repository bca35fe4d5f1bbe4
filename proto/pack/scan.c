#include "proto/pack/scan.h"

#include "base/error.h"
#include "base/utf8.h"

typedef enum family { INVALID, SCALAR, TEXT, ARRAY, MAP } family;

/* What a value's first byte says: `length_size` bytes hold a length, which is added to `length`. */
typedef struct format {
    family family;
    uint8_t length_size, length;
} format;

static format format_of(uint8_t first) {
    static const format from_c0[] = {
        {SCALAR, 0, 0}, {INVALID, 0, 0}, {SCALAR, 0, 0}, {SCALAR, 0, 0},                  /* nil, unused, bools */
        {SCALAR, 1, 0}, {SCALAR, 2, 0},  {SCALAR, 4, 0},                                  /* bin */
        {SCALAR, 1, 1}, {SCALAR, 2, 1},  {SCALAR, 4, 1},                                  /* ext */
        {SCALAR, 0, 4}, {SCALAR, 0, 8},                                                   /* float */
        {SCALAR, 0, 1}, {SCALAR, 0, 2},  {SCALAR, 0, 4}, {SCALAR, 0, 8},                  /* uint */
        {SCALAR, 0, 1}, {SCALAR, 0, 2},  {SCALAR, 0, 4}, {SCALAR, 0, 8},                  /* int */
        {SCALAR, 0, 2}, {SCALAR, 0, 3},  {SCALAR, 0, 5}, {SCALAR, 0, 9}, {SCALAR, 0, 17}, /* fixext */
        {TEXT, 1, 0},   {TEXT, 2, 0},    {TEXT, 4, 0},                                    /* str */
        {ARRAY, 2, 0},  {ARRAY, 4, 0},   {MAP, 2, 0},    {MAP, 4, 0},
    };
    if (first < 0x80 || first >= 0xe0) return (format){SCALAR, 0, 0};
    if (first < 0x90) return (format){MAP, 0, first & 0x0f};
    if (first < 0xa0) return (format){ARRAY, 0, first & 0x0f};
    if (first < 0xc0) return (format){TEXT, 0, first & 0x1f};
    return from_c0[first - 0xc0];
}

/* Steps over one value, or over only the header of an array or a map, whose `children` follow. */
static bool scan_head(const uint8_t *bytes, size_t size, size_t *at, uint64_t *children, orr_error *error) {
    size_t start = *at;
    if (start == size) return FAIL(error, "msgpack ends early, at byte %zu", start);
    format format = format_of(bytes[(*at)++]);
    if (format.family == INVALID) return FAIL(error, "byte %zu (0xc1) is not msgpack", start);
    if (format.length_size > size - *at) return FAIL(error, "msgpack ends inside the value at byte %zu", start);

    uint64_t length = 0;
    for (size_t i = 0; i < format.length_size; i++) length = length << 8 | bytes[(*at)++];
    length += format.length;
    if (format.family == ARRAY || format.family == MAP) {
        *children = format.family == MAP ? 2 * length : length;
        return true;
    }
    if (length > size - *at) return FAIL(error, "msgpack ends inside the value at byte %zu", start);
    if (format.family == TEXT && !utf8_valid(bytes + *at, length)) {
        return FAIL(error, "the text at byte %zu is not UTF-8", start);
    }
    *at += length;
    return true;
}

bool pack_scan(const uint8_t *bytes, size_t size, size_t *used, orr_error *error) {
    uint64_t owed_at_depth[PACK_DEPTH_MAX + 1] = {1};
    size_t depth = 0, at = 0;
    for (uint64_t owed = 1; owed > 0; owed--) {
        while (owed_at_depth[depth] == 0) depth--;
        owed_at_depth[depth]--;

        size_t start = at;
        uint64_t children = 0;
        if (!scan_head(bytes, size, &at, &children, error)) return false;
        if (children == 0) continue;
        /* Every value takes a byte at least, which bounds what unpacking will allocate. */
        owed += children;
        if (owed - 1 > size - at) {
            return FAIL(error, "the array or map at byte %zu claims more items than there are bytes left", start);
        }
        if (depth == PACK_DEPTH_MAX)
            return FAIL(error, "msgpack nests deeper than %d at byte %zu", PACK_DEPTH_MAX, start);
        owed_at_depth[++depth] = children;
    }
    *used = at;
    return true;
}

/* A layer's tiles. Their number is known first, and nothing is ever unpacked beyond it. */
#include <endian.h>
#include <sodium.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/error.h"
#include "server/game/maps/tiled.h"

#define BLANK " \t\r\n"

static bool check_count(size_t found, size_t count, orr_error *error) {
    if (found < count) return FAIL(error, "its data is cut short: it has %zu of %zu tiles", found, count);
    return found == count || FAIL(error, "its data has more than its %zu tiles", count);
}

static bool read_csv(const char *text, uint32_t *gids, size_t count, orr_error *error) {
    size_t found = 0;
    for (text += strspn(text, BLANK); *text && found <= count; found++) {
        const char *start = text;
        uint64_t gid = 0;
        while (*text >= '0' && *text <= '9' && gid <= UINT32_MAX) gid = gid * 10 + (uint64_t)(*text++ - '0');
        bool number = text > start && gid <= UINT32_MAX;
        if (*text != ',') text += strspn(text, BLANK);
        if (!number || (*text && *text++ != ','))
            return FAIL(error, "tile %zu of its data is not a tile's number", found + 1);
        if (*text <= ' ') text += strspn(text, BLANK);
        if (found < count) gids[found] = (uint32_t)gid;
    }
    return check_count(found, count, error);
}

/* These give the bytes that they wrote, or SIZE_MAX if there are more than fit. */

static bool inflate_bytes(const buffer *packed, void *out, size_t *size, orr_error *error) {
    z_stream stream = {
        .next_in = packed->data, .avail_in = (uInt)packed->size, .next_out = out, .avail_out = (uInt)*size};
    int outcome = inflateInit2(&stream, MAX_WBITS + 32); /* Either header, zlib's or gzip's. */
    if (outcome == Z_OK) outcome = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    *size = outcome == Z_STREAM_END ? stream.total_out : SIZE_MAX;
    if (outcome == Z_BUF_ERROR && stream.avail_in == 0) return FAIL(error, "its compressed data is cut short");
    return outcome == Z_STREAM_END || outcome == Z_BUF_ERROR || FAIL(error, "its compressed data is damaged");
}

static bool unzstd_bytes(const buffer *packed, void *out, size_t *size, orr_error *error) {
    size_t outcome = ZSTD_decompress(out, *size, packed->data, packed->size);
    *size = ZSTD_isError(outcome) ? SIZE_MAX : outcome;
    if (!ZSTD_isError(outcome) || ZSTD_getErrorCode(outcome) == ZSTD_error_dstSize_tooSmall) return true;
    return FAIL(error, "its compressed data is %s",
                ZSTD_getErrorCode(outcome) == ZSTD_error_srcSize_wrong ? "cut short" : "damaged");
}

static bool unpack_bytes(const buffer *packed, const char *compression, void *out, size_t *size, orr_error *error) {
    if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)
        return inflate_bytes(packed, out, size, error);
    if (strcmp(compression, "zstd") == 0) return unzstd_bytes(packed, out, size, error);
    if (*compression) return FAIL(error, "its compression is '%.40s'; choose zlib, gzip, zstd or none", compression);
    *size = packed->size > *size ? SIZE_MAX : packed->size;
    if (*size != SIZE_MAX) memcpy(out, packed->data, *size);
    return true;
}

bool tiled_decode(const char *data, const char *encoding, const char *compression, uint32_t *gids, size_t count,
                  orr_error *error) {
    if (!*encoding || strcmp(encoding, "csv") == 0) return read_csv(data, gids, count, error);
    if (strcmp(encoding, "base64") != 0) return FAIL(error, "its encoding is '%.40s'; choose csv or base64", encoding);
    size_t length = strlen(data), size = count * sizeof *gids;
    buffer packed = {0};
    bool good = (sodium_base642bin(buffer_reserve(&packed, length + 1), length + 1, data, length, BLANK, &packed.size,
                                   NULL, sodium_base64_VARIANT_ORIGINAL) == 0 ||
                 FAIL(error, "its data is cut short, or is not base64")) &&
                unpack_bytes(&packed, compression, gids, &size, error) &&
                check_count(size / sizeof *gids, count, error);
    buffer_free(&packed);
    for (size_t i = 0; good && i < count; i++) gids[i] = le32toh(gids[i]);
    return good;
}

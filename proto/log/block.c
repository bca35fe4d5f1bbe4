#include "proto/log/block.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/error.h"

/* As in PNG, the first byte is not text and the last shows a transfer that rewrote line ends. */
static const uint8_t magic[8] = {0x89, 'O', 'R', 'R', 'L', 'O', 'G', '\n'};

enum { CHECKED_HEADER_SIZE = ORRLOG_BLOCK_HEADER_SIZE - 8 };

static void put_le(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> (8 * i));
}

static uint64_t get_le(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

uint64_t orrlog_checksum(const uint8_t *bytes, size_t size) {
    return XXH64(bytes, size, 0);
}

static void make_preamble(uint8_t bytes[ORRLOG_PREAMBLE_SIZE], uint32_t format) {
    memcpy(bytes, magic, sizeof magic);
    put_le(bytes + 8, format, 4);
    put_le(bytes + 12, orrlog_checksum(bytes, 12), 4);
}

void orrlog_preamble_write(buffer *out, uint32_t format) {
    make_preamble(buffer_reserve(out, ORRLOG_PREAMBLE_SIZE), format);
    out->size += ORRLOG_PREAMBLE_SIZE;
}

orrlog_preamble orrlog_preamble_read(const uint8_t *bytes, size_t size, uint32_t *format) {
    bool magic_right = memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) == 0;
    if (size < ORRLOG_PREAMBLE_SIZE) return magic_right ? ORRLOG_PREAMBLE_CUT : ORRLOG_PREAMBLE_FOREIGN;
    *format = (uint32_t)get_le(bytes + 8, 4);
    uint8_t expected[ORRLOG_PREAMBLE_SIZE];
    make_preamble(expected, *format);
    /* Either half alone shows that this was a log. */
    bool checksum_right = memcmp(bytes + 12, expected + 12, 4) == 0;
    if (!magic_right && !checksum_right) return ORRLOG_PREAMBLE_FOREIGN;
    if (!magic_right || !checksum_right || *format == 0) return ORRLOG_PREAMBLE_DAMAGED;
    return *format > ORRLOG_FORMAT ? ORRLOG_PREAMBLE_NEWER : ORRLOG_PREAMBLE_OK;
}

void orrlog_block_write_header(uint8_t bytes[ORRLOG_BLOCK_HEADER_SIZE], const orrlog_block *block) {
    bytes[0] = block->kind;
    bytes[1] = block->codec;
    put_le(bytes + 2, 0, 2);
    put_le(bytes + 4, block->ticks, 4);
    put_le(bytes + 8, (uint64_t)block->tick, 8);
    put_le(bytes + 16, block->stored_size, 4);
    put_le(bytes + 20, block->body_size, 4);
    put_le(bytes + 24, block->checksum, 8);
    put_le(bytes + CHECKED_HEADER_SIZE, orrlog_checksum(bytes, CHECKED_HEADER_SIZE), 8);
}

bool orrlog_block_read_header(const uint8_t bytes[ORRLOG_BLOCK_HEADER_SIZE], orrlog_block *block) {
    *block = (orrlog_block){
        .kind = bytes[0],
        .codec = bytes[1],
        .ticks = (uint32_t)get_le(bytes + 4, 4),
        .tick = (int64_t)get_le(bytes + 8, 8),
        .stored_size = (uint32_t)get_le(bytes + 16, 4),
        .body_size = (uint32_t)get_le(bytes + 20, 4),
        .checksum = get_le(bytes + 24, 8),
    };
    return get_le(bytes + CHECKED_HEADER_SIZE, 8) == orrlog_checksum(bytes, CHECKED_HEADER_SIZE);
}

void orrlog_block_write(buffer *out, orrlog_block block, const buffer *body, ZSTD_CCtx *zstd) {
    uint8_t *header = buffer_reserve(out, ORRLOG_BLOCK_HEADER_SIZE + body->size);
    uint8_t *stored = header + ORRLOG_BLOCK_HEADER_SIZE;
    /* With no more room than the body's size, zstd fails where it would not help. */
    size_t size = zstd ? ZSTD_compress2(zstd, stored, body->size, body->data, body->size) : 0;
    block.codec = ORRLOG_ZSTD;
    if (!zstd || ZSTD_isError(size) || body->size > size * ORRLOG_RATIO_MAX) {
        block.codec = ORRLOG_PLAIN;
        size = body->size;
        if (size > 0) memcpy(stored, body->data, size);
    }
    block.stored_size = (uint32_t)size;
    block.body_size = (uint32_t)body->size;
    block.checksum = orrlog_checksum(stored, size);
    orrlog_block_write_header(header, &block);
    out->size += ORRLOG_BLOCK_HEADER_SIZE + size;
}

bool orrlog_block_check(const orrlog_block *block, orr_error *error) {
    if (block->codec > ORRLOG_ZSTD) return FAIL(error, "unknown compression %u", block->codec);
    uint64_t ratio = block->codec == ORRLOG_ZSTD ? ORRLOG_RATIO_MAX : 1;
    if (block->body_size > ORRLOG_BODY_MAX)
        return FAIL(error, "a body of %" PRIu32 " bytes; the limit is %" PRIu32, block->body_size, ORRLOG_BODY_MAX);
    if (block->stored_size > block->body_size || block->body_size > block->stored_size * ratio)
        return FAIL(error, "a body of %" PRIu32 " bytes cannot be stored in %" PRIu32, block->body_size,
                    block->stored_size);
    if (block->ticks > ORRLOG_BLOCK_TICKS_MAX || (block->ticks > 0) != (block->kind == ORRLOG_TICKS))
        return FAIL(error, "a block of its kind cannot hold %" PRIu32 " ticks", block->ticks);
    if (block->tick < 0 || block->tick > ORR_INT_MAX - block->ticks)
        return FAIL(error, "tick %" PRId64 " is out of range", block->tick);
    return true;
}

bool orrlog_block_expand(const orrlog_block *block, const uint8_t *stored, ZSTD_DCtx *zstd, buffer *body,
                         orr_error *error) {
    body->size = 0;
    if (block->codec == ORRLOG_PLAIN) {
        buffer_append(body, stored, block->stored_size);
        return true;
    }
    uint8_t *bytes = buffer_reserve(body, block->body_size);
    size_t size = ZSTD_decompressDCtx(zstd, bytes, block->body_size, stored, block->stored_size);
    if (ZSTD_isError(size)) return FAIL(error, "zstd: %s", ZSTD_getErrorName(size));
    if (size != block->body_size) return FAIL(error, "its body is shorter than it says");
    body->size = size;
    return true;
}

/* The framing of an .orrlog: a preamble, then blocks. A block's header has its own checksum, so a size that was damaged
 * is never believed, and damage is never taken for a file that was cut short. */
#pragma once

#include <zstd.h>

#include "base/buffer.h"
#include "sim/orrery.h"

#define ORRLOG_FORMAT 1
#define ORRLOG_PREAMBLE_SIZE 16
#define ORRLOG_BLOCK_HEADER_SIZE 40

#define ORRLOG_BODY_MAX (UINT32_C(1) << 28)
#define ORRLOG_RATIO_MAX 128 /* Of a body to its stored size, so that a small file cannot claim much memory. */
#define ORRLOG_BLOCK_TICKS_MAX 4096
#define ORRLOG_TICK_COMMANDS_MAX (1 << 20)

/* Readers skip other kinds. */
typedef enum orrlog_kind {
    ORRLOG_HEADER = 'H',
    ORRLOG_TICKS = 'T',
    ORRLOG_KEYFRAME = 'K',
    ORRLOG_MEMO = 'M', /* Only a server that resumes reads these. */
    ORRLOG_END = 'E'
} orrlog_kind;

typedef enum orrlog_codec { ORRLOG_PLAIN, ORRLOG_ZSTD } orrlog_codec;

typedef struct orrlog_block {
    uint8_t kind, codec;
    uint32_t ticks; /* The steps that it holds. */
    int64_t tick;   /* The world's tick before them. */
    uint32_t stored_size, body_size;
    uint64_t checksum; /* Of the stored bytes. */
} orrlog_block;

typedef enum orrlog_preamble {
    ORRLOG_PREAMBLE_OK,
    ORRLOG_PREAMBLE_CUT,
    ORRLOG_PREAMBLE_FOREIGN,
    ORRLOG_PREAMBLE_DAMAGED,
    ORRLOG_PREAMBLE_NEWER
} orrlog_preamble;

void orrlog_preamble_write(buffer *out, uint32_t format);
/* Given a file's first bytes, up to ORRLOG_PREAMBLE_SIZE. */
orrlog_preamble orrlog_preamble_read(const uint8_t *bytes, size_t size, uint32_t *format);

/* `block` gives the kind and ticks. With no `zstd`, the body is stored as it is. */
void orrlog_block_write(buffer *out, orrlog_block block, const buffer *body, ZSTD_CCtx *zstd);
void orrlog_block_write_header(uint8_t bytes[ORRLOG_BLOCK_HEADER_SIZE], const orrlog_block *block);
/* False if the header's checksum is wrong. */
bool orrlog_block_read_header(const uint8_t bytes[ORRLOG_BLOCK_HEADER_SIZE], orrlog_block *block);
/* Whether the header is within the format's limits. Its sizes may be allocated only after this. */
bool orrlog_block_check(const orrlog_block *block, orr_error *error);
uint64_t orrlog_checksum(const uint8_t *bytes, size_t size);
/* Replaces `body` with the block's. */
bool orrlog_block_expand(const orrlog_block *block, const uint8_t *stored, ZSTD_DCtx *zstd, buffer *body,
                         orr_error *error);

#include "proto/log/encode.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "proto/log/block.h"

/* A block's repeats lie close together, so zstd's usual tables, which are twelve times as large, find few more. */
#define MATCH_TABLE_BITS 13

struct orrlog_encoder {
    ZSTD_CCtx *zstd;
    buffer body;
};

orrlog_encoder *orrlog_encoder_create(void) {
    orrlog_encoder *encoder = mem_alloc(1, sizeof *encoder);
    encoder->zstd = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_hashLog, MATCH_TABLE_BITS);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_chainLog, MATCH_TABLE_BITS);
    return encoder;
}

void orrlog_encoder_destroy(orrlog_encoder *encoder) {
    if (!encoder) return;
    ZSTD_freeCCtx(encoder->zstd);
    buffer_free(&encoder->body);
    free(encoder);
}

/* Turns the body into a block, and leaves it empty for the next. */
static bool close_block(orrlog_encoder *encoder, orrlog_block block, buffer *out, orr_error *error) {
    size_t size = encoder->body.size;
    if (size <= ORRLOG_BODY_MAX) orrlog_block_write(out, block, &encoder->body, encoder->zstd);
    encoder->body.size = 0;
    return size <= ORRLOG_BODY_MAX || FAIL(error, "tick %" PRId64 " needs a block of %zu bytes; the limit is %" PRIu32,
                                           block.tick, size, ORRLOG_BODY_MAX);
}

/* Such a log is smaller, checks how levels are made, and can be played again under another seed. */
static bool is_fresh(const orrlog_keyframe *keyframe) {
    orr_error ignored;
    orr_world *world = keyframe->tick == 0 ? orr_world_create(keyframe->config, &ignored) : NULL;
    if (!world) return false;
    bool fresh = orr_world_hash(world).total == keyframe->hash.total;
    orr_world_destroy(world);
    return fresh;
}

bool orrlog_encode_start(orrlog_encoder *encoder, const orrlog_keyframe *world, const orrlog_note *notes,
                         size_t note_count, buffer *out, orr_error *error) {
    if (note_count > ORRLOG_NOTES_MAX) return FAIL(error, "%zu notes; the limit is %d", note_count, ORRLOG_NOTES_MAX);
    size_t size_before = out->size;
    bool fresh = is_fresh(world);
    orrlog_preamble_write(out, ORRLOG_FORMAT);
    orrlog_header_write(&encoder->body, world, fresh, notes, note_count);
    if (close_block(encoder, (orrlog_block){.kind = ORRLOG_HEADER, .tick = world->tick}, out, error) &&
        (fresh || orrlog_encode_keyframe(encoder, world, out, error)))
        return true;
    out->size = size_before;
    return false;
}

bool orrlog_encode_batch(orrlog_encoder *encoder, const orrlog_batch *batch, buffer *out, orr_error *error) {
    orrlog_block block = {.kind = ORRLOG_TICKS, .ticks = (uint32_t)orrlog_batch_ticks(batch)};
    if (block.ticks == 0) return true;
    return orrlog_batch_write(&encoder->body, batch, &block.tick, error) && close_block(encoder, block, out, error);
}

bool orrlog_encode_keyframe(orrlog_encoder *encoder, const orrlog_keyframe *keyframe, buffer *out, orr_error *error) {
    orrlog_keyframe_write(&encoder->body, keyframe);
    return close_block(encoder, (orrlog_block){.kind = ORRLOG_KEYFRAME, .tick = keyframe->tick}, out, error);
}

void orrlog_encode_end(int64_t tick, buffer *out) {
    orrlog_block_write(out, (orrlog_block){.kind = ORRLOG_END, .tick = tick}, &(buffer){0}, NULL);
}

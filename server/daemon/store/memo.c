/* Each version of a memo is compressed against the one before it, so one more line costs about that line. */
#include "server/daemon/store/memo.h"

#include <assert.h>
#include <endian.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

#define TOPIC_BYTES 1
#define FRAME_OFFSET (TOPIC_BYTES + sizeof(uint64_t))

void memos_set(memos *self, memo_topic topic, char *text) {
    free(self->texts[topic]);
    self->texts[topic] = text;
}

void memos_free(memos *self) {
    for (memo_topic topic = 0; topic < MEMO_TOPICS; topic++) memos_set(self, topic, NULL);
}

/* The compressor's tables must span `before`, so they are too large to keep. */
static void append_frame(buffer *body, const char *text, const char *before) {
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(strlen(text));
    ZSTD_CCtx_refPrefix(zstd, before, before ? strlen(before) : 0);
    size_t size = ZSTD_compress2(zstd, buffer_reserve(body, room), room, text, strlen(text));
    assert(!ZSTD_isError(size));
    body->size += size;
    ZSTD_freeCCtx(zstd);
}

void memos_encode(const memos *latest, memos *logged, int64_t tick, int64_t holds_from, buffer *out) {
    for (memo_topic topic = 0; topic < MEMO_TOPICS; topic++) {
        const char *text = latest->texts[topic], *before = logged->texts[topic];
        if (!text || (before && strcmp(text, before) == 0)) continue;
        buffer body = {0};
        buffer_append(&body, &(uint8_t){(uint8_t)topic}, TOPIC_BYTES);
        buffer_append(&body, &(uint64_t){htole64((uint64_t)holds_from)}, sizeof(uint64_t));
        append_frame(&body, text, before);
        orrlog_block_write(out, (orrlog_block){.kind = ORRLOG_MEMO, .tick = tick}, &body, NULL);
        buffer_free(&body);
        memos_set(logged, topic, mem_text(text));
    }
}

static bool apply(const buffer *body, int64_t last_tick, ZSTD_DCtx *zstd, memos *found, orr_error *error) {
    if (body->size < FRAME_OFFSET) return FAIL(error, "it is too short for a memo");
    uint64_t holds_from;
    memcpy(&holds_from, body->data + TOPIC_BYTES, sizeof holds_from);
    memo_topic topic = body->data[0];
    if (topic >= MEMO_TOPICS || le64toh(holds_from) > (uint64_t)last_tick) return true;

    const uint8_t *frame = body->data + FRAME_OFFSET;
    unsigned long long size = ZSTD_getFrameContentSize(frame, body->size - FRAME_OFFSET);
    if (size > ORRLOG_BODY_MAX) return FAIL(error, "a memo must state its size, within the limit of a body");
    char *text = mem_alloc(size + 1, 1);
    const char *before = found->texts[topic];
    ZSTD_DCtx_refPrefix(zstd, before, before ? strlen(before) : 0);
    size_t status = ZSTD_decompressDCtx(zstd, text, size, frame, body->size - FRAME_OFFSET);
    memos_set(found, topic, text);
    return !ZSTD_isError(status) || FAIL(error, "zstd: %s", ZSTD_getErrorName(status));
}

bool memos_read(const replay_log *log, memos *found, orr_error *error) {
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    buffer stored = {0}, body = {0};
    replay_block block = {.next_offset = log->start_offset};
    bool read = true;
    while (read && block.next_offset < log->end_offset) {
        read = replay_log_block(log, block.next_offset, &block, error);
        if (!read || block.header.kind != ORRLOG_MEMO) continue;
        read = replay_log_body(log, &block, zstd, &stored, &body, error) &&
               (apply(&body, log->last_tick, zstd, found, error) || replay_log_blame(log, &block, error));
    }
    buffer_free(&stored);
    buffer_free(&body);
    ZSTD_freeDCtx(zstd);
    return read;
}

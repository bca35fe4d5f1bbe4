/* Opens, counts, plays and explains a log. Random changes would nearly all stop at a checksum, so the mutator opens one
 * block, changes it and seals it again. Every input is thus a file that `orrery replay` can be given as it is. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/file.h"
#include "server/tools/logs/log_stats.h"
#include "server/tools/logs/verdict.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t size_max);

enum { BLOCKS_MAX = 64, STEPS_MAX = 16, GROWTH_BYTES = 64 };

static size_t find_blocks(const uint8_t *data, size_t size, replay_block *blocks) {
    size_t count = 0;
    orr_error ignored;
    for (size_t at = ORRLOG_PREAMBLE_SIZE; count < BLOCKS_MAX && at + ORRLOG_BLOCK_HEADER_SIZE <= size; count++) {
        replay_block *block = &blocks[count];
        if (!orrlog_block_read_header(data + at, &block->header) || !orrlog_block_check(&block->header, &ignored))
            break;
        block->offset = at;
        block->next_offset = at += ORRLOG_BLOCK_HEADER_SIZE + block->header.stored_size;
        if (at > size) break;
    }
    return count;
}

static size_t mutate_body(uint8_t *data, size_t size, size_t size_max, const replay_block *block, size_t spot) {
    buffer body = {0}, file = {0};
    orr_error ignored;
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    orrlog_block_expand(&block->header, data + block->offset + ORRLOG_BLOCK_HEADER_SIZE, zstd, &body, &ignored);
    ZSTD_freeDCtx(zstd);
    buffer_reserve(&body, GROWTH_BYTES);
    /* Changing a few bytes in place usually leaves the msgpack whole, and so reaches the checks behind it. */
    size_t window = spot && body.size > 4 ? 4 : 0;
    if (window) LLVMFuzzerMutate(body.data + spot % (body.size - window), window, window);
    if (!window) body.size = LLVMFuzzerMutate(body.data, body.size, body.size + GROWTH_BYTES);
    buffer_append(&file, data, block->offset);
    orrlog_block_write(&file, block->header, &body, NULL);
    buffer_append(&file, data + block->next_offset, size - block->next_offset);
    if (file.size <= size_max) memcpy(data, file.data, size = file.size);
    buffer_free(&body);
    buffer_free(&file);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    replay_block blocks[BLOCKS_MAX];
    size_t count = find_blocks(data, size, blocks);
    unsigned way = seed % 16;
    if (count == 0 || way == 0) return LLVMFuzzerMutate(data, size, size_max);
    replay_block *block = &blocks[seed / 16 % count];
    if (way > 1) return mutate_body(data, size, size_max, block, way > 5 ? seed / 1024 : 0);
    LLVMFuzzerMutate((uint8_t *)&block->header, sizeof block->header, sizeof block->header);
    orrlog_block_write_header(data + block->offset, &block->header);
    return size;
}

static void play(const replay_log *log, replay_mark mark) {
    replayer *player = replay_attach(log);
    orr_error error;
    replay_status status = replay_start(player, mark, &error);
    orr_state *start = status == REPLAY_FAILED ? NULL : orr_world_save(replay_world(player));
    for (int i = 0; i < STEPS_MAX && status != REPLAY_FAILED && status != REPLAY_END; i++)
        status = replay_step(player, &error);
    if (start) {
        explanation explanation = {0};
        orr_state *end = orr_world_save(replay_world(player));
        side before = {"before", log->header.config, start},
             after = {"after", orr_world_config(replay_world(player)), end};
        explain_states(&explanation, "", before, after, 0);
        explain_configs(&explanation, before, after);
        explain_commands(&explanation, "", "commands", log, orr_world_tick(replay_world(player)));
        explanation_free(&explanation);
        orr_state_destroy(start);
        orr_state_destroy(end);
    }
    replay_close(player);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static log_stats log_stats;
    int file = memfd_create("log", 0);
    if (file < 0 || !file_write_all(file, data, size)) abort();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    orr_error error;
    replay_log *log = replay_log_open(path, REPLAY_TORN_TAIL, NULL, &error);
    if (log) {
        log_stats_read(log, &log_stats, &error);
        replay_mark mark = replay_log_first_mark(log);
        for (bool more = true; more;) {
            play(log, mark);
            if (!replay_log_next_mark(log, &mark, INT64_MAX, &more, &error)) abort();
        }
    }
    replay_log_close(log);
    close(file);
    return 0;
}

#include "server/game/replay/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

typedef enum finding { FOUND_BLOCK, FOUND_CUT, FOUND_DAMAGE, FOUND_FAULT } finding;

static bool read_at(const replay_log *log, uint64_t offset, uint8_t *bytes, size_t size, orr_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(log->fd, bytes + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0)
            return FAIL(error, "%s: cannot read at offset %" PRIu64 ": %s", log->path, offset + done,
                        got < 0 ? strerror(errno) : "the file has shrunk");
        done += (size_t)got;
    }
    return true;
}

static finding damage(const replay_log *log, uint64_t offset, uint64_t size, const char *what, orr_error *error) {
    error_set(error, "%s: damaged at offset %" PRIu64 ": the %" PRIu64 " bytes of %s fail their checksum", log->path,
              offset, size, what);
    return FOUND_DAMAGE;
}

bool replay_log_blame(const replay_log *log, const replay_block *block, orr_error *error) {
    uint8_t kind = block->header.kind;
    const char *noun = kind == ORRLOG_KEYFRAME ? "keyframe" : kind == ORRLOG_HEADER ? "header" : "block";
    return FAIL_AT(error, "%s: the %s at offset %" PRIu64 " is refused", log->path, noun, block->offset);
}

static finding find_header(const replay_log *log, uint64_t offset, replay_block *block, orr_error *error) {
    uint8_t bytes[ORRLOG_BLOCK_HEADER_SIZE];
    *block = (replay_block){.offset = offset, .next_offset = offset + 1};
    if (log->file_size - offset < sizeof bytes) return FOUND_CUT;
    if (!read_at(log, offset, bytes, sizeof bytes, error)) return FOUND_FAULT;
    if (!orrlog_block_read_header(bytes, &block->header))
        return damage(log, offset, sizeof bytes, "a block's header", error);
    if (!orrlog_block_check(&block->header, error)) {
        replay_log_blame(log, block, error);
        return FOUND_FAULT;
    }
    block->next_offset = offset + sizeof bytes + block->header.stored_size;
    return block->next_offset > log->file_size ? FOUND_CUT : FOUND_BLOCK;
}

static finding find_stored(const replay_log *log, const replay_block *block, buffer *stored, orr_error *error) {
    uint64_t offset = block->offset + ORRLOG_BLOCK_HEADER_SIZE;
    size_t size = block->header.stored_size;
    stored->size = 0;
    if (!read_at(log, offset, buffer_reserve(stored, size + 1), size, error)) return FOUND_FAULT;
    if (orrlog_checksum(stored->data, size) == block->header.checksum) return FOUND_BLOCK;
    return damage(log, offset, size, "a block's body", error);
}

static finding find_block(const replay_log *log, uint64_t offset, replay_block *block, buffer *stored,
                          orr_error *error) {
    finding found = find_header(log, offset, block, error);
    return found == FOUND_BLOCK ? find_stored(log, block, stored, error) : found;
}

bool replay_log_block(const replay_log *log, uint64_t offset, replay_block *block, orr_error *error) {
    finding found = find_header(log, offset, block, error);
    if (found == FOUND_CUT) return FAIL(error, "%s: it changed while it was being read", log->path);
    return found == FOUND_BLOCK;
}

bool replay_log_body(const replay_log *log, const replay_block *block, ZSTD_DCtx *zstd, buffer *stored, buffer *body,
                     orr_error *error) {
    if (find_stored(log, block, stored, error) != FOUND_BLOCK) return false;
    return orrlog_block_expand(&block->header, stored->data, zstd, body, error) || replay_log_blame(log, block, error);
}

/* Whether no block starts anywhere from `offset` on. */
static bool only_rubble_from(const replay_log *log, uint64_t offset) {
    uint8_t window[4096];
    orrlog_block ignored;
    orr_error error;
    while (offset + ORRLOG_BLOCK_HEADER_SIZE <= log->file_size) {
        size_t size = log->file_size - offset < sizeof window ? (size_t)(log->file_size - offset) : sizeof window;
        if (!read_at(log, offset, window, size, &error)) return false;
        for (size_t at = 0; at + ORRLOG_BLOCK_HEADER_SIZE <= size; at++, offset++)
            if (orrlog_block_read_header(window + at, &ignored)) return false;
    }
    return true;
}

static bool open_file(replay_log *log, orr_error *error) {
    struct stat status;
    log->fd = open(log->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* Opening a pipe must not hang. */
    if (log->fd < 0 || fstat(log->fd, &status) != 0) return FAIL(error, "%s: %s", log->path, strerror(errno));
    if (S_ISDIR(status.st_mode)) return FAIL(error, "%s: a folder, where one log is needed", log->path);
    if (!S_ISREG(status.st_mode)) return FAIL(error, "%s: not a regular file, which seeking needs", log->path);
    log->file_size = (uint64_t)status.st_size;
    return true;
}

static finding read_preamble(replay_log *log, orr_error *error) {
    uint8_t bytes[ORRLOG_PREAMBLE_SIZE] = {0};
    size_t size = log->file_size < sizeof bytes ? (size_t)log->file_size : sizeof bytes;
    if (!read_at(log, 0, bytes, size, error)) return FOUND_FAULT;
    switch (orrlog_preamble_read(bytes, size, &log->format)) {
    case ORRLOG_PREAMBLE_OK:
        return FOUND_BLOCK;
    case ORRLOG_PREAMBLE_CUT:
        return FOUND_CUT;
    case ORRLOG_PREAMBLE_DAMAGED:
        return damage(log, 0, sizeof bytes, "the preamble", error);
    case ORRLOG_PREAMBLE_NEWER:
        error_set(error, "%s: log format %" PRIu32 " is newer than this release reads (%d); upgrade Orrery", log->path,
                  log->format, ORRLOG_FORMAT);
        return FOUND_FAULT;
    case ORRLOG_PREAMBLE_FOREIGN:
        break;
    }
    error_set(error, "%s: not an Orrery log", log->path);
    return memcmp(bytes, (uint8_t[sizeof bytes]){0}, sizeof bytes) == 0 ? FOUND_DAMAGE : FOUND_FAULT;
}

static bool decode_header(replay_log *log, const replay_block *block, buffer *stored, orr_error *error) {
    buffer body = {0};
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    bool read = block->header.kind == ORRLOG_HEADER
                    ? orrlog_block_expand(&block->header, stored->data, zstd, &body, error) &&
                          orrlog_header_read(&body, &log->header, error)
                    : FAIL(error, "a log must begin with its header");
    ZSTD_freeDCtx(zstd);
    buffer_free(&body);
    if (read && log->header.fresh && block->header.tick != 0) read = FAIL(error, "a new world starts at tick 0");
    log->first_tick = log->last_tick = block->header.tick;
    log->start_offset = log->end_offset = block->next_offset;
    log->has_world = log->header.fresh;
    return read || replay_log_blame(log, block, error);
}

/* After a power cut, some file systems give a new file its size, but zeros for what had not been synced. */
static bool read_header(replay_log *log, buffer *stored, bool *empty, orr_error *error) {
    replay_block block = {0};
    finding found = read_preamble(log, error);
    if (found == FOUND_BLOCK) found = find_block(log, ORRLOG_PREAMBLE_SIZE, &block, stored, error);
    if (found == FOUND_BLOCK) return decode_header(log, &block, stored, error);
    if (found == FOUND_DAMAGE && empty) *empty = only_rubble_from(log, block.next_offset);
    if (found != FOUND_CUT) return false;
    if (empty) *empty = true;
    if (log->file_size == 0) return FAIL(error, "%s: the file is empty", log->path);
    return FAIL(error, "%s: cut short inside its header, after %" PRIu64 " bytes", log->path, log->file_size);
}

/* Whole blocks that were lost, repeated or swapped pass their checksums, but not this. */
static bool count_block(replay_log *log, const replay_block *block, orr_error *error) {
    const orrlog_block *header = &block->header;
    if (header->tick != log->last_tick)
        return FAIL(error, "it starts at tick %" PRId64 ", but the log has reached %" PRId64, header->tick,
                    log->last_tick);
    if (header->kind == ORRLOG_HEADER) return FAIL(error, "a log has only one header");
    if (header->kind != ORRLOG_KEYFRAME && !log->has_world) return FAIL(error, "the opening keyframe is missing");
    if (header->kind == ORRLOG_KEYFRAME) {
        log->has_world = true;
        log->keyframes++;
        log->keyframe_bytes += block->next_offset - block->offset;
    }
    log->finished = header->kind == ORRLOG_END;
    log->last_tick += header->ticks;
    log->end_offset = block->next_offset;
    log->blocks++;
    return true;
}

static bool scan_blocks(replay_log *log, replay_tolerance tolerance, buffer *stored, orr_error *error) {
    while (!log->finished) {
        replay_block block;
        finding found = find_block(log, log->end_offset, &block, stored, error);
        if (found == FOUND_CUT) return true;
        if (found == FOUND_DAMAGE && tolerance == REPLAY_TORN_TAIL) return only_rubble_from(log, block.next_offset);
        if (found == FOUND_BLOCK && count_block(log, &block, error)) continue;
        if (found == FOUND_BLOCK) replay_log_blame(log, &block, error);
        log->damaged = true;
        return tolerance == REPLAY_UNTIL_DAMAGE;
    }
    if (log->end_offset == log->file_size || tolerance != REPLAY_INTACT) return true;
    return FAIL(error, "%s: damaged at offset %" PRIu64 ": %" PRIu64 " bytes follow the end block", log->path,
                log->end_offset, log->file_size - log->end_offset);
}

replay_log *replay_log_open(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error) {
    replay_log *log = mem_alloc(1, sizeof *log);
    log->path = mem_text(path);
    if (empty) *empty = false;
    buffer stored = {0};
    bool opened =
        open_file(log, error) && read_header(log, &stored, empty, error) && scan_blocks(log, tolerance, &stored, error);
    buffer_free(&stored);
    if (opened) return log;
    replay_log_close(log);
    return NULL;
}

void replay_log_close(replay_log *log) {
    if (!log) return;
    if (log->fd >= 0) close(log->fd);
    orrlog_header_free(&log->header);
    free(log->path);
    free(log);
}

replay_mark replay_log_first_mark(const replay_log *log) {
    return (replay_mark){.offset = log->header.fresh ? 0 : log->start_offset, .tick = log->first_tick};
}

bool replay_log_next_mark(const replay_log *log, replay_mark *mark, int64_t tick_max, bool *moved, orr_error *error) {
    *moved = false;
    replay_block block;
    for (uint64_t at = mark->offset ? mark->offset : log->start_offset; at < log->end_offset; at = block.next_offset) {
        if (!replay_log_block(log, at, &block, error)) return false;
        if (block.header.tick > tick_max) break;
        if (block.header.kind != ORRLOG_KEYFRAME || at == mark->offset) continue;
        *mark = (replay_mark){.offset = at, .tick = block.header.tick};
        *moved = true;
        break;
    }
    return true;
}

#include "server/game/replay/cursor.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"

struct replay_cursor {
    const replay_log *log;
    int64_t tick;
    replay_block block; /* The one being read. */
    orrlog_ticks *ticks;
    ZSTD_DCtx *zstd;
    buffer stored, ticks_body, keyframe_body;
};

replay_cursor *replay_cursor_create(const replay_log *log) {
    replay_cursor *cursor = mem_alloc(1, sizeof *cursor);
    cursor->log = log;
    cursor->ticks = orrlog_ticks_create(&log->header);
    cursor->zstd = ZSTD_createDCtx();
    replay_cursor_move(cursor, replay_log_first_mark(log));
    return cursor;
}

void replay_cursor_destroy(replay_cursor *cursor) {
    if (!cursor) return;
    orrlog_ticks_destroy(cursor->ticks);
    ZSTD_freeDCtx(cursor->zstd);
    buffer_free(&cursor->stored);
    buffer_free(&cursor->ticks_body);
    buffer_free(&cursor->keyframe_body);
    free(cursor);
}

int64_t replay_cursor_tick(const replay_cursor *cursor) {
    return cursor->tick;
}

void replay_cursor_move(replay_cursor *cursor, replay_mark mark) {
    cursor->tick = mark.tick;
    cursor->block.next_offset = mark.offset ? mark.offset : cursor->log->start_offset;
    orrlog_ticks_drop(cursor->ticks);
}

/* Loads the block that holds the step from `tick`. */
static bool load_block(replay_cursor *cursor, int64_t tick, orr_error *error) {
    const replay_log *log = cursor->log;
    replay_block block = cursor->block;
    do {
        if (!replay_log_block(log, block.next_offset, &block, error)) return false;
    } while (block.header.tick + block.header.ticks <= tick);
    if (!replay_log_body(log, &block, cursor->zstd, &cursor->stored, &cursor->ticks_body, error)) return false;
    if (!orrlog_ticks_begin(cursor->ticks, &cursor->ticks_body, block.header.tick, block.header.ticks, error))
        return replay_log_blame(log, &block, error);
    cursor->block = block;
    cursor->tick = block.header.tick;
    return true;
}

bool replay_cursor_next(replay_cursor *cursor, orrlog_tick *tick, orr_error *error) {
    if (orrlog_ticks_left(cursor->ticks) == 0 && !load_block(cursor, cursor->tick, error)) return false;
    if (!orrlog_ticks_next(cursor->ticks, tick, error)) return replay_log_blame(cursor->log, &cursor->block, error);
    cursor->tick++;
    return true;
}

bool replay_cursor_skip_to(replay_cursor *cursor, int64_t tick, orr_error *error) {
    if (tick >= cursor->log->last_tick) {
        replay_cursor_move(cursor, (replay_mark){cursor->log->end_offset, cursor->log->last_tick});
        return true;
    }
    bool in_this_block = tick < cursor->tick + (int64_t)orrlog_ticks_left(cursor->ticks);
    if (!in_this_block && !load_block(cursor, tick, error)) return false;
    orrlog_tick skipped;
    while (cursor->tick < tick)
        if (!replay_cursor_next(cursor, &skipped, error)) return false;
    return true;
}

bool replay_cursor_keyframe(replay_cursor *cursor, replay_mark mark, orrlog_keyframe *keyframe, orr_error *error) {
    const replay_log *log = cursor->log;
    replay_block block;
    return replay_log_block(log, mark.offset, &block, error) &&
           replay_log_body(log, &block, cursor->zstd, &cursor->stored, &cursor->keyframe_body, error) &&
           (orrlog_keyframe_read(&cursor->keyframe_body, mark.tick, keyframe, error) ||
            replay_log_blame(log, &block, error));
}

static orr_world *restore_keyframe(replay_cursor *cursor, replay_mark mark, orr_hash *recorded, orr_error *error) {
    orrlog_keyframe keyframe;
    if (!replay_cursor_keyframe(cursor, mark, &keyframe, error)) return NULL;
    orr_world *world = orr_world_restore(keyframe.config, keyframe.state, error);
    *recorded = keyframe.hash;
    orrlog_keyframe_free(&keyframe);
    if (world && orr_world_tick(world) == mark.tick) return world;
    if (world) {
        error_set(error, "it holds tick %" PRId64 ", not %" PRId64, orr_world_tick(world), mark.tick);
        orr_world_destroy(world);
    }
    replay_log_blame(cursor->log, &(replay_block){.header.kind = ORRLOG_KEYFRAME, .offset = mark.offset}, error);
    return NULL;
}

orr_world *replay_cursor_world(replay_cursor *cursor, replay_mark mark, orr_hash *recorded, orr_error *error) {
    const replay_log *log = cursor->log;
    if (!log->has_world) {
        error_set(error, "%s: cut short before its opening keyframe, so it holds no world", log->path);
        return NULL;
    }
    if (mark.offset) return restore_keyframe(cursor, mark, recorded, error);
    *recorded = log->header.hash;
    orr_world *world = orr_world_create(log->header.config, error);
    if (!world) error_prefix(error, "%s: the header's config is refused", log->path);
    return world;
}

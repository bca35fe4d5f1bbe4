/* An open log whose framing is known to be sound. It never changes once open, so threads may share it. */
#pragma once

#include "proto/log/block.h"
#include "proto/log/header.h"

/* What to do about bytes that fail their checksum. A log that is merely cut short always opens. */
typedef enum replay_tolerance {
    REPLAY_INTACT,      /* Refuse it. */
    REPLAY_TORN_TAIL,   /* Stop before damage that no whole block follows, as a power cut leaves. */
    REPLAY_UNTIL_DAMAGE /* Stop before any damage. */
} replay_tolerance;

typedef struct replay_log {
    char *path;
    int fd;
    uint32_t format;
    orrlog_header header;
    int64_t first_tick, last_tick; /* The world's, before the first step and after the last. */
    bool finished;                 /* It has the end block of a clean stop. */
    bool damaged;                  /* At `end_offset`, which only REPLAY_UNTIL_DAMAGE lets pass. */
    bool has_world;                /* False if it was cut before its opening keyframe was whole. */
    uint64_t file_size;
    uint64_t start_offset, end_offset; /* Of the whole blocks after the header. */
    uint64_t blocks, keyframes, keyframe_bytes;
} replay_log;

/* Checks every checksum and the order of the blocks, so damage is found before anything is simulated.
 * `*empty` (may be NULL) says that it failed because the file ends before its header does. */
replay_log *replay_log_open(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error);
void replay_log_close(replay_log *log);

/* A block's header and where it lies. */
typedef struct replay_block {
    orrlog_block header;
    uint64_t offset, next_offset;
} replay_block;

/* `offset` is where a block starts, before `end_offset`. */
bool replay_log_block(const replay_log *log, uint64_t offset, replay_block *block, orr_error *error);
/* Replaces `body`; `stored` is scratch. */
bool replay_log_body(const replay_log *log, const replay_block *block, ZSTD_DCtx *zstd, buffer *stored, buffer *body,
                     orr_error *error);
/* Puts the file and the block before a complaint about what the block holds. Returns false. */
bool replay_log_blame(const replay_log *log, const replay_block *block, orr_error *error);

/* Where playing can start: a keyframe, or the world that the header's config creates. */
typedef struct replay_mark {
    uint64_t offset; /* Of the keyframe; 0 for the header's world. */
    int64_t tick;
} replay_mark;

replay_mark replay_log_first_mark(const replay_log *log);
/* Moves to the next keyframe, if there is one up to `tick_max`; else leaves `mark` as it is. Only block headers are
 * read, which is quick enough that no index has to grow with the log. */
bool replay_log_next_mark(const replay_log *log, replay_mark *mark, int64_t tick_max, bool *moved, orr_error *error);

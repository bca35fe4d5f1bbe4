/* Reads a log's ticks in order, without simulating. Errors name the file and the offset. */
#pragma once

#include "proto/log/ticks.h"
#include "server/game/replay/log_file.h"

typedef struct replay_cursor replay_cursor;

/* Borrows the log, and stands at its first tick. */
replay_cursor *replay_cursor_create(const replay_log *log);
void replay_cursor_destroy(replay_cursor *cursor);

/* The tick that comes next; the log's last_tick when none is left. */
int64_t replay_cursor_tick(const replay_cursor *cursor);
bool replay_cursor_next(replay_cursor *cursor, orrlog_tick *tick, orr_error *error);
void replay_cursor_move(replay_cursor *cursor, replay_mark mark);
/* Forwards only. Passes over whole blocks without decoding them. */
bool replay_cursor_skip_to(replay_cursor *cursor, int64_t tick, orr_error *error);

/* Neither of these moves the cursor. `recorded` is the hash that the world should have. */
bool replay_cursor_keyframe(replay_cursor *cursor, replay_mark mark, orrlog_keyframe *keyframe, orr_error *error);
orr_world *replay_cursor_world(replay_cursor *cursor, replay_mark mark, orr_hash *recorded, orr_error *error);

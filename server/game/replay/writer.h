/* Records a match to a file on the calling thread, for tools. The log is written beside its path and takes the name
 * only when finished, so a failure or an interruption leaves whatever was there untouched. */
#pragma once

#include "proto/log/encode.h"
#include "server/game/match/match.h"

typedef struct replay_writer replay_writer;

/* Starts from `world` as it is now. `mode` is {0} for none, and `notes` may be NULL. */
replay_writer *replay_writer_open(const char *path, orr_world *world, orrlog_mode_saver mode, const orrlog_note *notes,
                                  size_t note_count, orr_error *error);
/* In place of ORRLOG_KEYFRAME_INTERVAL_S. */
void replay_writer_set_keyframe_interval(replay_writer *writer, int64_t ticks);
/* For the match whose steps it is to record. */
match_log replay_writer_log(replay_writer *writer);
/* Ends the log, with a last keyframe unless `world` is NULL, and gives it its name. Always frees the writer. */
bool replay_writer_finish(replay_writer *writer, orr_world *world, orr_error *error);
/* Frees the writer and removes what it wrote. NULL is fine. */
void replay_writer_discard(replay_writer *writer);

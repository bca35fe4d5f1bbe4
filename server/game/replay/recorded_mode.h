/* A log's own mode as it stood at some tick. */
#pragma once

#include "server/game/replay/log_file.h"

typedef enum recorded_mode_status {
    RECORDED_MODE_OK,
    RECORDED_MODE_STRAYED, /* It did not repeat its logged commands, so its state is only a near one. */
    RECORDED_MODE_FAILED
} recorded_mode_status;

/* Appends what mode_open takes as `saved`, or nothing for a log without a mode. At a keyframe that runs no Lua.
 * Elsewhere the mode plays from the keyframe before. `error` is written unless it is RECORDED_MODE_OK. */
recorded_mode_status recorded_mode_at(const replay_log *log, int64_t tick, buffer *saved, orr_error *error);
/* Appends what mode_report gave after the step of that tick. */
recorded_mode_status recorded_report(const replay_log *log, int64_t step_tick, buffer *report, orr_error *error);

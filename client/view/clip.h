/* A video of a replay, encoded by ffmpeg. */
#pragma once

#include "client/view/cue.h"

/* Films from the cue's present tick to `last_tick`. The ending of `path` chooses the format. The file takes its name
 * only when it is complete. */
exit_code clip_record(cue *cue, int64_t last_tick, const char *path, orr_error *error);

/* Makes a new log from an old one by playing it. The output appears only when complete, so it may be the input. */
#pragma once

#include "host/flags.h"
#include "server/game/mode/code.h"
#include "server/game/replay/log_file.h"

typedef struct log_edit {
    int64_t from, to;   /* The ticks to keep. */
    bool verified;      /* Stop at a divergence. Otherwise the checks are recorded afresh. */
    bool last_keyframe; /* Close with one. */
    /* Only an edit that is not verified may change or leave out things. Its mode plays afresh. */
    mode_code *mode; /* NULL for the log's own. */
    const int64_t *dropped_ships;
    size_t dropped_ship_count;
    uint64_t drop_from, drop_to; /* Commands but the mode's, counted through the log; the second is not included. */
    /* Results. */
    uint64_t commands, refused;
    orr_error first_refusal;
} log_edit;

exit_code log_edit_apply(const replay_log *log, log_edit *edit, const char *out_path, orr_error *error);

/* The running daemon: the main loop, and the parts that it puts together. */
#pragma once

#include "server/daemon/reloader.h"

typedef struct service_options {
    const char *replay_path; /* Play this log, and hold no live rooms. */
    bool fresh, paused, agones;
    settings_reader reader;
    const problems *mode_problems; /* Of modes that did not load. The logs may have code to stand in for them. */
} service_options;

/* Takes over the settings, and serves until told to stop. `error` is written unless it returns EXIT_OK. */
exit_code service_run(const service_options *options, settings *given, orr_error *error);

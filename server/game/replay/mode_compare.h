/* Compares the commands that a running mode gave in a step with those that a log has from its own. */
#pragma once

#include "proto/log/ticks.h"
#include "server/game/mode/mode.h"

/* The first that differ. A side that has run out has NULL. */
typedef struct mode_difference {
    const orr_command *recorded, *given;
    const char *given_at;
    size_t index; /* Among the recorded. */
} mode_difference;

/* `stepped` has just stepped with `mode` attached. A refused command is not compared, since a log has none. */
bool mode_differs(const mode *mode, const match *stepped, const orrlog_tick *step, mode_difference *found);

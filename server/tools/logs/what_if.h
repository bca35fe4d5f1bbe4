/* Plays a log's commands under its own settings and under others, side by side, until the two worlds part or
 * the mode gives another command. */
#pragma once

#include "proto/json/config.h"
#include "server/game/mode/code.h"
#include "server/tools/logs/verdict.h"
#include "server/tools/report/report.h"

typedef struct what_if_question {
    const overrides *changes;
    mode_code *mode; /* NULL for the log's own, if it has one. */
    bool paranoid;   /* About the mode. */
} what_if_question;

/* REPLAY_DIVERGED if they part, and REPLAY_FAILED if the changes cannot apply to this log. */
replay_verdict what_if(const char *path, const what_if_question *asked, report *progress);

/* Plays a log's commands under its own settings and under others, side by side, until the two worlds part. */
#pragma once

#include "proto/json/config.h"
#include "server/replay/verdict.h"
#include "server/report/report.h"

/* REPLAY_DIVERGED if they part, and REPLAY_FAILED if the changes cannot apply to this log. */
replay_verdict what_if(const char *path, const overrides *changes, report *progress);

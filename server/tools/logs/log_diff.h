/* Finds the first difference between two logs. It compares what they recorded, so it is right also for logs that this
 * build would not reproduce, and it simulates only to show the values. */
#pragma once

#include "server/tools/logs/verdict.h"

/* REPLAY_DIVERGED if they differ, with one line about it in `error`. The sides are called A and B. */
replay_status log_diff(const replay_log *a, const replay_log *b, explanation *explanation, orr_error *error);

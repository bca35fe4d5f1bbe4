/* Makes a log smaller for as long as some test of it keeps failing. */
#pragma once

#include "server/tools/logs/edit.h"

typedef enum shrink_answer { SHRINK_STILL_FAILS, SHRINK_PASSES, SHRINK_STOP } shrink_answer;

typedef struct shrink_task {
    const char *best_path;      /* Holds the smallest failing log so far. */
    const char *candidate_path; /* In the same folder. */
    bool keep_start;
    shrink_answer (*test)(void *context); /* Of the candidate. */
    void (*improved)(void *context, const replay_log *best, size_t players, uint64_t commands);
    void *context;
} shrink_task;

/* Every candidate is recorded afresh by this build, the first being the whole log. `best_path` exists afterwards unless
 * that one did not fail. */
exit_code shrink(const replay_log *log, const shrink_task *task, orr_error *error);

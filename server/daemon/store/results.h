/* A room's results.jsonl, as a sink of the outbox. */
#pragma once

#include "base/buffer.h"
#include "server/daemon/store/layout.h"

/* Appends the result with its ticks and the logs that hold them. */
void results_complete(const match_logs *logs, const char *object, int64_t first_tick, int64_t last_tick, buffer *out);
bool results_append(const char *folder, const char *lines, bool may_repeat, buffer *news, orr_error *error);

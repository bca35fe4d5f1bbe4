/* Runs another program to its end, with no input and its messages discarded. */
#pragma once

#include <signal.h>

#include "base/buffer.h"
#include "sim/orrery.h"

/* `words` ends with NULL. Its output goes to `out`, or nowhere if that is NULL. It is killed if a signal arrives whose
 * handler sets `*stop` (may be NULL). `code` is its exit code, or 128 plus the signal that ended it.
 * False only if it could not be started. */
bool child_run(const char *const *words, buffer *out, const volatile sig_atomic_t *stop, int *code, orr_error *error);

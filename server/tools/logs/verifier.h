/* Verifies logs on several threads. The unit of work is a stretch from one keyframe to the next, so one long log uses
 * every core, and the verdicts do not depend on how many there are. */
#pragma once

#include "server/tools/logs/verdict.h"

typedef struct verifier verifier;

/* Borrows the paths. NULL if no thread could be started. */
verifier *verifier_start(const char *const *paths, size_t count, size_t threads, bool paranoid);
/* Waits up to a tenth of a second for a log. Either gives its verdict, which the caller then owns, or says how far
 * along it is, from 0 to 1, and returns false. */
bool verifier_poll(verifier *verifier, size_t index, replay_verdict *verdict, double *fraction);
/* After the last verdict. */
void verifier_destroy(verifier *verifier);

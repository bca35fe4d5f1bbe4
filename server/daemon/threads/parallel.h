#pragma once

#include <stddef.h>

/* Runs the job for each index below `count`, on a thread for each core, and returns when all are done. */
void parallel_for(size_t count, void (*job)(void *context, size_t index), void *context);

#pragma once

#include <pthread.h>

/* Starts a thread that takes no signals: they stay with the main loop, and a write that would raise SIGPIPE or SIGXFSZ
 * returns its error instead. Returns 0 or an errno. */
int thread_try_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);
/* Only for starting up, before there is anything to lose: if there are no threads left, it says so and exits. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *argument);

/* Runs the job for each index below `count`, side by side, and returns when all are done. */
void parallel_for(size_t count, size_t threads_max, void (*job)(void *context, size_t index), void *context);

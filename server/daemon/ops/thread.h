#pragma once

#include <pthread.h>

/* Starts a thread that takes no signals: they stay with the main loop, and a write that would raise SIGPIPE or SIGXFSZ
 * returns its error instead. Returns 0 or an errno. */
int thread_try_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);
/* The same, but aborts if there are no threads left, like running out of memory. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *argument);

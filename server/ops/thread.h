#pragma once

#include <pthread.h>

/* Starts a thread that takes no signals: they stay with the loop, and a write that would raise SIGPIPE or SIGXFSZ
 * returns its error instead. Aborts if there are no threads left, like running out of memory. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *argument);

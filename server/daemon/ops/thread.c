#include "server/daemon/ops/thread.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host/flags.h"

int thread_try_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure) pthread_setname_np(*thread, name);
    return failure;
}

pthread_t thread_start(const char *name, void *(*run)(void *), void *argument) {
    pthread_t thread;
    int failure = thread_try_start(&thread, name, run, argument);
    if (failure) {
        fprintf(stderr, "orrery: cannot start the %s thread: %s; see ulimit -u\n", name, strerror(failure));
        _exit(EXIT_OTHER);
    }
    return thread;
}

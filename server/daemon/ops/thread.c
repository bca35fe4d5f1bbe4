#include "server/daemon/ops/thread.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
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

typedef struct shared_work {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} shared_work;

static void *take_jobs(void *argument) {
    shared_work *work = argument;
    for (size_t index; (index = work->next++) < work->count;) work->job(work->context, index);
    return NULL;
}

/* The caller works too, so a thread that cannot be started only costs time. */
void parallel_for(size_t count, size_t threads_max, void (*job)(void *context, size_t index), void *context) {
    shared_work work = {job, context, count};
    size_t started = 0;
    pthread_t *threads = mem_alloc(threads_max, sizeof *threads);
    while (started + 1 < threads_max && started + 1 < count &&
           thread_try_start(&threads[started], "orrery-work", take_jobs, &work) == 0)
        started++;
    take_jobs(&work);
    while (started > 0) pthread_join(threads[--started], NULL);
    free(threads);
}

#include "server/daemon/threads/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "base/memory.h"
#include "server/daemon/ops/thread.h"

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
void parallel_for(size_t count, void (*job)(void *context, size_t index), void *context) {
    shared_work work = {job, context, count};
    size_t cores = uv_available_parallelism(), started = 0;
    pthread_t *threads = mem_alloc(cores, sizeof *threads);
    while (started + 1 < cores && started + 1 < count &&
           thread_try_start(&threads[started], "orrery-resume", take_jobs, &work) == 0)
        started++;
    take_jobs(&work);
    while (started > 0) pthread_join(threads[--started], NULL);
    free(threads);
}

#include "server/store/worker.h"

#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"
#include "server/ops/thread.h"

struct worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    worker_job *first, *last;
    bool stopping;
};

static worker_job *next_job(worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (!worker->first && !worker->stopping) pthread_cond_wait(&worker->changed, &worker->lock);
    worker_job *job = worker->first;
    if (job) worker->first = job->next;
    pthread_mutex_unlock(&worker->lock);
    return job;
}

static void *run_jobs(void *worker) {
    for (worker_job *job; (job = next_job(worker));) job->run(job);
    return NULL;
}

worker *worker_start(const char *name) {
    worker *worker = mem_alloc(1, sizeof *worker);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    worker->thread = thread_start(name, run_jobs, worker);
    return worker;
}

void worker_submit(worker *worker, worker_job *job) {
    job->next = NULL;
    pthread_mutex_lock(&worker->lock);
    *(worker->first ? &worker->last->next : &worker->first) = job;
    worker->last = job;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

void worker_stop(worker *worker) {
    if (!worker) return;
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

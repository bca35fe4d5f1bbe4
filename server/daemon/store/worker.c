#include "server/daemon/store/worker.h"

#include <assert.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"
#include "host/clock.h"
#include "server/daemon/ops/thread.h"

struct worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    worker_job *first, *last;
    worker_job *timer;
    double timer_due_s;
    bool stopping;
};

static void wait_for_change(worker *worker) {
    if (!worker->timer) {
        pthread_cond_wait(&worker->changed, &worker->lock);
        return;
    }
    time_t seconds = (time_t)worker->timer_due_s;
    struct timespec due = {seconds, (long)((worker->timer_due_s - (double)seconds) * 1e9)};
    pthread_cond_timedwait(&worker->changed, &worker->lock, &due);
}

static bool timer_is_due(const worker *worker) {
    return worker->timer && clock_now_s() >= worker->timer_due_s;
}

static worker_job *next_job(worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (!worker->first && !worker->stopping && !timer_is_due(worker)) wait_for_change(worker);
    worker_job *job = worker->first;
    if (timer_is_due(worker)) {
        job = worker->timer;
        worker->timer = NULL;
    } else if (job) {
        worker->first = job->next;
    }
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
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&worker->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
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

void worker_set_timer(worker *worker, worker_job *job, double due_s) {
    pthread_mutex_lock(&worker->lock);
    assert(!worker->timer || worker->timer == job);
    if (!worker->timer || due_s < worker->timer_due_s) worker->timer_due_s = due_s;
    worker->timer = job;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

typedef struct marker {
    worker_job job;
    sem_t reached;
} marker;

static void reach_marker(worker_job *job) {
    sem_post(&((marker *)job)->reached);
}

void worker_wait(worker *worker) {
    marker last = {.job.run = reach_marker};
    sem_init(&last.reached, 0, 0);
    worker_submit(worker, &last.job);
    while (sem_wait(&last.reached) != 0) continue;
    sem_destroy(&last.reached);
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

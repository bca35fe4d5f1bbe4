/* A thread that runs jobs in the order given. Unlike libuv's pool, it cannot reorder the writes to a file. */
#pragma once

typedef struct worker worker;

/* Embed it in the job's data. `run` owns the job. */
typedef struct worker_job {
    void (*run)(struct worker_job *job);
    struct worker_job *next;
} worker_job;

worker *worker_start(const char *name);
/* From any thread, and never waits for a job. Bounding the queue is the caller's business. */
void worker_submit(worker *worker, worker_job *job);
/* Runs the worker's one timed job at `due_s` of clock_now_s, or sooner if it is already set to. A stop runs it only
 * if it is due. */
void worker_set_timer(worker *worker, worker_job *job, double due_s);
/* Returns once the jobs submitted so far have run. */
void worker_wait(worker *worker);
/* Runs what is queued first. Accepts NULL. */
void worker_stop(worker *worker);

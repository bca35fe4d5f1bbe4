#include "server/tools/logs/verifier.h"

#include <stdlib.h>
#include <uv.h>

#include "base/error.h"

/* The work on one log. */
typedef struct job {
    replay_log *log; /* Open from its first stretch to its last. */
    replay_mark next;
    bool all_claimed, done;
    size_t stretches_running;
    replay_verdict verdict;
} job;

typedef struct stretch {
    job *job;
    replay_mark from, to;
    bool ends_at_keyframe; /* Else it runs to the end of the log. */
} stretch;

struct verifier {
    const char *const *paths;
    bool paranoid;
    uv_thread_t *threads;
    size_t thread_count;
    uv_mutex_t lock; /* Guards all that follows. */
    uv_cond_t job_done;
    job *jobs;
    size_t job_count, current;
};

static replay_status part(replayer *replayer, replay_verdict *verdict, uint32_t systems, const char *how) {
    verdict_place(verdict, orr_world_tick(replay_world(replayer)), systems);
    replay_describe(replay_source(replayer), "diverges", verdict->divergence, how, &verdict->error);
    return REPLAY_DIVERGED;
}

/* The twin hashes everything afresh, so this also finds a cached hash that has gone stale. */
static replay_status compare(replayer *replayer, orr_world *twin, const char *how, replay_verdict *verdict) {
    orr_world *world = replay_world(replayer);
    orr_hash hash = orr_world_hash(world), twin_hash = orr_world_hash(twin);
    if (hash.total == twin_hash.total) return REPLAY_OK;
    uint32_t systems = replay_systems_differing(&hash, &twin_hash);
    explain_worlds(&verdict->explanation, "played on", world, "restored", twin, systems);
    return part(replayer, verdict, systems, how);
}

/* replay_step, beside a copy restored just before it, which finds state that the tables forgot. */
static replay_status paranoid_step(replayer *replayer, replay_verdict *verdict) {
    orr_world *world = replay_world(replayer);
    orr_state *state = orr_world_save(world);
    orr_error why;
    orr_world *twin = orr_world_restore(orr_world_config(world), state, &why);
    orr_state_destroy(state);
    if (!twin) {
        error_prefix(&why, "its saved state is refused");
        return part(replayer, verdict, 0, why.message);
    }
    replay_status status = compare(replayer, twin, "saving and restoring changes the world", verdict);
    if (status == REPLAY_OK) status = replay_step(replayer, &verdict->error);
    if (status == REPLAY_OK) {
        const orrlog_tick *step = replay_last_step(replayer);
        orr_world_step(twin, step->commands, step->command_count, NULL);
        status = compare(replayer, twin, "a world restored a tick earlier plays on differently", verdict);
    }
    orr_world_destroy(twin);
    return status;
}

static void play_stretch(const stretch *stretch, bool paranoid, replay_verdict *verdict) {
    const replay_log *log = stretch->job->log;
    int64_t end = stretch->ends_at_keyframe ? stretch->to.tick : log->last_tick;
    replayer *replayer = replay_attach(log);
    replay_status status = replay_start(replayer, stretch->from, &verdict->error);
    for (; status == REPLAY_OK && stretch->from.tick + verdict->ticks_played < end; verdict->ticks_played++)
        status = paranoid ? paranoid_step(replayer, verdict) : replay_step(replayer, &verdict->error);
    if (status == REPLAY_OK && stretch->ends_at_keyframe)
        status = replay_arrive(replayer, stretch->to, &verdict->error);
    if (status == REPLAY_OK) verdict->hash = orr_world_hash(replay_world(replayer)).total;
    if (status == REPLAY_DIVERGED && !verdict->explained) verdict->divergence = replay_last_divergence(replayer);
    verdict->status = status;
    verdict->mark = stretch->from;
    replay_close(replayer);
}

static void finish_if_idle(verifier *verifier, job *job) {
    if (!job->all_claimed || job->stretches_running > 0 || job->done) return;
    replay_log_close(job->log);
    job->log = NULL;
    job->done = true;
    uv_cond_signal(&verifier->job_done);
}

/* Stretches end in any order, and the earliest failure is the one that counts. */
static void merge(job *job, const stretch *stretch, replay_verdict *part) {
    replay_verdict *whole = &job->verdict;
    bool earliest = whole->status == REPLAY_OK || part->mark.offset < whole->mark.offset;
    if (part->status != REPLAY_OK && earliest) {
        explanation_free(&whole->explanation);
        *whole = *part;
        whole->ticks_played += part->mark.tick - part->first_tick;
        job->all_claimed = true;
        return;
    }
    explanation_free(&part->explanation);
    if (whole->status != REPLAY_OK) return;
    whole->ticks_played += part->ticks_played;
    if (!stretch->ends_at_keyframe) whole->hash = part->hash;
}

static void open_job(job *job, const char *path) {
    job->log = replay_log_open(path, REPLAY_INTACT, NULL, &job->verdict.error);
    job->all_claimed = !job->log || !job->log->has_world;
    job->verdict.status = REPLAY_FAILED;
    if (!job->log) return;
    job->verdict = verdict_for(job->log);
    job->next = job->verdict.mark;
}

static bool claim_from(job *job, stretch *claimed) {
    *claimed = (stretch){.job = job, .from = job->next};
    replay_verdict failure = {.status = REPLAY_FAILED, .mark = job->next};
    bool read = replay_log_next_mark(job->log, &job->next, INT64_MAX, &claimed->ends_at_keyframe, &failure.error);
    if (!read) merge(job, claimed, &failure);
    claimed->to = job->next;
    job->all_claimed = !claimed->ends_at_keyframe;
    job->stretches_running += read;
    return read;
}

static bool claim(verifier *verifier, stretch *claimed) {
    for (; verifier->current < verifier->job_count; verifier->current++) {
        job *job = &verifier->jobs[verifier->current];
        if (!job->log && !job->done) open_job(job, verifier->paths[verifier->current]);
        if (!job->all_claimed && claim_from(job, claimed)) return true;
        finish_if_idle(verifier, job);
    }
    return false;
}

static void work(void *context) {
    verifier *verifier = context;
    stretch stretch;
    uv_mutex_lock(&verifier->lock);
    while (claim(verifier, &stretch)) {
        uv_mutex_unlock(&verifier->lock);
        replay_verdict part = verdict_for(stretch.job->log);
        play_stretch(&stretch, verifier->paranoid, &part);
        uv_mutex_lock(&verifier->lock);
        merge(stretch.job, &stretch, &part);
        stretch.job->stretches_running--;
        finish_if_idle(verifier, stretch.job);
    }
    uv_mutex_unlock(&verifier->lock);
}

verifier *verifier_start(const char *const *paths, size_t count, size_t threads, bool paranoid) {
    verifier *verifier = mem_alloc(1, sizeof *verifier);
    verifier->paths = paths;
    verifier->paranoid = paranoid;
    verifier->jobs = mem_alloc(count, sizeof *verifier->jobs);
    verifier->job_count = count;
    verifier->threads = mem_alloc(threads, sizeof *verifier->threads);
    if (uv_mutex_init(&verifier->lock) != 0 || uv_cond_init(&verifier->job_done) != 0) abort();
    for (size_t i = 0; i < threads; i++)
        verifier->thread_count += uv_thread_create(&verifier->threads[verifier->thread_count], work, verifier) == 0;
    if (verifier->thread_count > 0) return verifier;
    verifier_destroy(verifier);
    return NULL;
}

bool verifier_poll(verifier *verifier, size_t index, replay_verdict *verdict, double *fraction) {
    enum { WAIT_NS = 100 * 1000 * 1000 };
    const job *job = &verifier->jobs[index];
    uv_mutex_lock(&verifier->lock);
    if (!job->done) uv_cond_timedwait(&verifier->job_done, &verifier->lock, WAIT_NS);
    bool done = job->done;
    if (done) *verdict = job->verdict;
    int64_t ticks = job->verdict.last_tick - job->verdict.first_tick;
    *fraction = ticks > 0 ? (double)job->verdict.ticks_played / (double)ticks : 0;
    uv_mutex_unlock(&verifier->lock);
    return done;
}

void verifier_destroy(verifier *verifier) {
    for (size_t i = 0; i < verifier->thread_count; i++) uv_thread_join(&verifier->threads[i]);
    uv_cond_destroy(&verifier->job_done);
    uv_mutex_destroy(&verifier->lock);
    free(verifier->threads);
    free(verifier->jobs);
    free(verifier);
}

#include "client/cli/flock.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/clock.h"

/* Stays within a listener's backlog, and the server's limit on connections that have not said hello. */
#define JOINING_MAX 32
#define INPUTS_TIMED 64
#define SPARE_DESCRIPTORS 16
#define EVENTS_MAX 256
/* Up to two seconds; the maximum is kept exactly. */
#define BINS_PER_MS 20
#define BINS 40000

typedef struct histogram {
    uint32_t bins[BINS];
    uint64_t count;
    double max_ms;
} histogram;

typedef struct member {
    client_link *link; /* NULL before it starts and after it closes. */
    bool joined;
    uint64_t snapshots, bytes_counted;
    double last_snapshot_s;
    int64_t last_tick;
    uint32_t sent_seq, answered_seq;
    double sent_s[INPUTS_TIMED];
} member;

typedef struct flock {
    const flock_plan *plan;
    flock_result *result;
    member *members;
    size_t started, open;
    int epoll;
    bool measuring;
    uint64_t turns; /* To send an input, taken by one member after another. */
    histogram gaps, latency;
} flock;

static void histogram_add(histogram *histogram, double seconds) {
    double ms = seconds * 1000;
    histogram->bins[(size_t)fmin(ms * BINS_PER_MS, BINS - 1)]++;
    histogram->count++;
    histogram->max_ms = fmax(histogram->max_ms, ms);
}

static double percentile_ms(const histogram *histogram, double share) {
    uint64_t seen = 0;
    for (size_t bin = 0; bin < BINS - 1; bin++) {
        seen += histogram->bins[bin];
        if ((double)seen >= share * (double)histogram->count)
            return fmin((double)(bin + 1) / BINS_PER_MS, histogram->max_ms);
    }
    return histogram->max_ms;
}

static spread spread_of(const histogram *histogram) {
    return (spread){histogram->count, percentile_ms(histogram, 0.5), percentile_ms(histogram, 0.99), histogram->max_ms};
}

static void count_snapshot(flock *flock, member *member) {
    const link_status *status = link_read(member->link);
    double now_s = clock_now_s();
    if (flock->measuring && member->last_snapshot_s > 0) {
        histogram_add(&flock->gaps, now_s - member->last_snapshot_s);
        int64_t gap_ticks = status->tick - member->last_tick;
        if (gap_ticks > flock->result->gap_ticks_max) flock->result->gap_ticks_max = gap_ticks;
    }
    member->snapshots += flock->measuring;
    member->last_snapshot_s = now_s;
    member->last_tick = status->tick;

    /* An input whose time has been overwritten counts as the oldest that is left, which understates it least. */
    while (member->answered_seq < status->input_seq && member->answered_seq < member->sent_seq) {
        uint32_t seq = ++member->answered_seq;
        if (member->sent_seq - seq >= INPUTS_TIMED) seq = member->sent_seq + 1;
        histogram_add(&flock->latency, now_s - member->sent_s[seq % INPUTS_TIMED]);
    }
}

static void count_problem(flock_result *result, const wire_error *problem) {
    size_t i = 0;
    while (i < result->problem_count && strcmp(result->problems[i].first.code, problem->code) != 0) i++;
    if (i == FLOCK_PROBLEMS_MAX) return;
    if (i == result->problem_count) result->problems[result->problem_count++].first = *problem;
    result->problems[i].count++;
}

static void serve(flock *flock, member *member) {
    if (!member->link) return;
    const link_status *status = link_read(member->link);
    wire_type type;
    while (link_next(member->link, &type)) {
        if (type == WIRE_SNAPSHOT) count_snapshot(flock, member);
        if (type != WIRE_WELCOME || member->joined) continue;
        member->joined = true;
        flock->result->joined++;
        struct epoll_event interest = {EPOLLIN, .data.ptr = member};
        epoll_ctl(flock->epoll, EPOLL_CTL_ADD, link_socket(member->link), &interest);
    }
    if (flock->measuring) flock->result->bytes += status->bytes_received - member->bytes_counted;
    member->bytes_counted = status->bytes_received;
    if (status->phase != LINK_CLOSED) return;

    count_problem(flock->result, &status->problem);
    flock->result->dropped += member->joined;
    flock->open--;
    link_close(member->link);
    member->link = NULL;
}

static void serve_ready(flock *flock, int timeout_ms) {
    struct epoll_event ready[EVENTS_MAX];
    int count = epoll_wait(flock->epoll, ready, EVENTS_MAX, timeout_ms);
    for (int i = 0; i < count; i++) serve(flock, ready[i].data.ptr);
}

/* A room's spectators each take their own ship, since a crowd with one view would be too easy to serve. */
static int64_t ship_to_follow(const flock *flock) {
    size_t rooms = flock->plan->room_count > 0 ? flock->plan->room_count : 1;
    return (int64_t)(flock->started / rooms) + 1;
}

static bool start_member(flock *flock, orr_error *error) {
    const flock_plan *plan = flock->plan;
    link_options options = plan->link;
    snprintf(options.hello.name, sizeof options.hello.name, "swarm-%zu", flock->started + 1);
    if (plan->room_count > 0)
        memcpy(options.hello.room, plan->rooms[flock->started % plan->room_count], WIRE_ROOM_SIZE);
    if (options.hello.spectate) options.hello.camera.follow = ship_to_follow(flock);
    client_link *link = link_open(&options, error);
    if (!link) return false;
    flock->members[flock->started++].link = link;
    flock->open++;
    return true;
}

/* Ends by itself, since a link gives up on a server that does not welcome it. */
static bool gather(flock *flock, orr_error *error) {
    for (;;) {
        size_t joining = 0;
        for (member *member = flock->members; member < flock->members + flock->started; member++) {
            if (!member->joined) serve(flock, member);
            joining += member->link && !member->joined;
        }
        if (joining == 0 && flock->started == flock->plan->clients) return true;
        for (; joining < JOINING_MAX && flock->started < flock->plan->clients; joining++) {
            if (!start_member(flock, error)) return false;
        }
        serve_ready(flock, 2);
    }
}

/* Each flies its own wide loop, sweeps its aim and fires half the time, so that every input differs from the last. */
static orr_input pilot(size_t index, double elapsed_s) {
    double course = (double)index * 2.4 + elapsed_s * (index % 2 ? 0.4 : -0.3);
    return (orr_input){
        .move_x = lround(127 * cos(course)),
        .move_y = lround(127 * sin(course)),
        .aim = (int64_t)(wire_wrap(course / TAU, 1) * 65536),
        .fire = fmod(elapsed_s + (double)index * 0.37, 4) < 2,
    };
}

static void send_due_inputs(flock *flock, double elapsed_s) {
    size_t clients = flock->plan->clients;
    uint64_t due = (uint64_t)(elapsed_s * flock->plan->input_rate * (double)clients);
    if (due - flock->turns > clients) flock->turns = due - clients; /* After a stall, one each is enough. */
    for (; flock->turns < due; flock->turns++) {
        member *member = &flock->members[flock->turns % clients];
        if (!member->link) continue;
        orr_input input = pilot(flock->turns % clients, elapsed_s);
        double now_s = clock_now_s();
        uint32_t seq = link_send_input(member->link, &input);
        if (seq == member->sent_seq) continue;
        member->sent_seq = seq;
        member->sent_s[seq % INPUTS_TIMED] = now_s;
        flock->result->inputs++;
    }
}

static void measure(flock *flock) {
    flock_result *result = flock->result;
    double start_s = clock_now_s();
    clock_t start_cpu = clock();
    flock->measuring = true;
    do {
        send_due_inputs(flock, result->seconds);
        serve_ready(flock, flock->plan->input_rate > 0 ? 1 : 10);
        result->seconds = clock_now_s() - start_s;
    } while (result->seconds < flock->plan->seconds && flock->open > 0);

    result->cpu_s = (double)(clock() - start_cpu) / CLOCKS_PER_SEC;
    result->rate_min = result->joined > 0 ? INFINITY : 0;
    for (const member *member = flock->members; member < flock->members + flock->started; member++) {
        result->snapshots += member->snapshots;
        if (member->joined) result->rate_min = fmin(result->rate_min, (double)member->snapshots / result->seconds);
    }
    result->gaps = spread_of(&flock->gaps);
    result->latency = spread_of(&flock->latency);
}

static bool claim_descriptors(size_t clients, orr_error *error) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur >= clients + SPARE_DESCRIPTORS) return true;
    limit.rlim_cur = clients + SPARE_DESCRIPTORS;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           FAIL(error, "%zu clients need more than the %ju open files allowed; see ulimit -Hn", clients,
                (uintmax_t)limit.rlim_max);
}

bool flock_run(const flock_plan *plan, flock_result *result, orr_error *error) {
    if (!claim_descriptors(plan->clients, error)) return false;
    int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) return FAIL(error, "cannot wait for sockets: %s", strerror(errno));

    flock *flock = mem_alloc(1, sizeof *flock);
    *result = (flock_result){0};
    flock->plan = plan;
    flock->result = result;
    flock->members = mem_alloc(plan->clients, sizeof *flock->members);
    flock->epoll = epoll;
    bool gathered = gather(flock, error);
    if (gathered) measure(flock);

    for (size_t i = 0; i < flock->started; i++) link_close(flock->members[i].link);
    close(epoll);
    free(flock->members);
    free(flock);
    return gathered;
}

#include "client/cli/load_generator.h"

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
/* Corrections share the histogram of times, at this scale. */
#define MS_PER_UNIT 100.0

typedef struct histogram {
    uint32_t bins[BINS];
    uint64_t count;
    double max_ms;
} histogram;

typedef struct connection {
    client_link *link;             /* NULL before it starts and after it closes. */
    uint64_t checked, timed, late; /* The predictor's counts when they were last read. */
    bool joined;
    uint64_t snapshots, bytes_counted;
    double last_snapshot_s;
    int64_t last_tick;
    uint32_t sent_seq, answered_seq;
    double sent_s[INPUTS_TIMED];
} connection;

typedef struct load_generator {
    const load_plan *plan;
    load_result *result;
    connection *connections;
    size_t started, open;
    int epoll;
    bool measuring;
    uint64_t turns; /* To send an input, taken by one connection after another. */
    histogram gaps, latency;
    histogram corrections;
} load_generator;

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

static void count_prediction(load_generator *load_generator, connection *connection) {
    const predictor *predictor = &link_client(connection->link)->predictor;
    if (load_generator->measuring) {
        if (predictor->snapshots_checked > connection->checked)
            histogram_add(&load_generator->corrections, predictor->correction * MS_PER_UNIT / 1000);
        load_generator->result->inputs_timed += predictor->inputs_timed - connection->timed;
        load_generator->result->inputs_late += predictor->inputs_late - connection->late;
    }
    connection->checked = predictor->snapshots_checked;
    connection->timed = predictor->inputs_timed;
    connection->late = predictor->inputs_late;
}

static void count_snapshot(load_generator *load_generator, connection *connection) {
    const link_status *status = link_read(connection->link);
    double now_s = clock_now_s();
    if (load_generator->measuring && connection->last_snapshot_s > 0) {
        histogram_add(&load_generator->gaps, now_s - connection->last_snapshot_s);
        int64_t gap_ticks = status->tick - connection->last_tick;
        if (gap_ticks > load_generator->result->gap_ticks_max) load_generator->result->gap_ticks_max = gap_ticks;
    }
    count_prediction(load_generator, connection);
    connection->snapshots += load_generator->measuring;
    connection->last_snapshot_s = now_s;
    connection->last_tick = status->tick;

    /* An input whose time has been overwritten counts as the oldest that is left, which understates it least. */
    while (connection->answered_seq < status->input_seq && connection->answered_seq < connection->sent_seq) {
        uint32_t seq = ++connection->answered_seq;
        if (connection->sent_seq - seq >= INPUTS_TIMED) seq = connection->sent_seq + 1;
        histogram_add(&load_generator->latency, now_s - connection->sent_s[seq % INPUTS_TIMED]);
    }
}

static void count_problem(load_result *result, const wire_error *problem) {
    size_t i = 0;
    while (i < result->problem_count && strcmp(result->problems[i].first.code, problem->code) != 0) i++;
    if (i == LOAD_PROBLEMS_MAX) return;
    if (i == result->problem_count) result->problems[result->problem_count++].first = *problem;
    result->problems[i].count++;
}

static void serve(load_generator *load_generator, connection *connection) {
    if (!connection->link) return;
    const link_status *status = link_read(connection->link);
    wire_type type;
    while (link_next(connection->link, &type)) {
        if (type == WIRE_SNAPSHOT) count_snapshot(load_generator, connection);
        if (type != WIRE_WELCOME || connection->joined) continue;
        connection->joined = true;
        load_generator->result->joined++;
        struct epoll_event interest = {EPOLLIN, .data.ptr = connection};
        epoll_ctl(load_generator->epoll, EPOLL_CTL_ADD, link_socket(connection->link), &interest);
    }
    if (load_generator->measuring) load_generator->result->bytes += status->bytes_received - connection->bytes_counted;
    connection->bytes_counted = status->bytes_received;
    if (status->phase != LINK_CLOSED) return;

    count_problem(load_generator->result, &status->problem);
    load_generator->result->dropped += connection->joined;
    load_generator->open--;
    link_close(connection->link);
    connection->link = NULL;
}

static void serve_ready(load_generator *load_generator, int timeout_ms) {
    struct epoll_event ready[EVENTS_MAX];
    int count = epoll_wait(load_generator->epoll, ready, EVENTS_MAX, timeout_ms);
    for (int i = 0; i < count; i++) serve(load_generator, ready[i].data.ptr);
}

/* A room's spectators each take their own ship, since a crowd with one view would be too easy to serve. */
static int64_t ship_to_follow(const load_generator *load_generator) {
    size_t rooms = load_generator->plan->room_count > 0 ? load_generator->plan->room_count : 1;
    return (int64_t)(load_generator->started / rooms) + 1;
}

static bool start_connection(load_generator *load_generator, orr_error *error) {
    const load_plan *plan = load_generator->plan;
    link_options options = plan->link;
    options.keeps_guest = false;
    snprintf(options.hello.name, sizeof options.hello.name, "swarm-%zu", load_generator->started + 1);
    if (plan->room_count > 0)
        memcpy(options.hello.room, plan->rooms[load_generator->started % plan->room_count], WIRE_ROOM_SIZE);
    if (options.hello.spectate) options.hello.camera.follow = ship_to_follow(load_generator);
    options.skim = !options.hello.predict;
    client_link *link = link_open(&options, error);
    load_generator->connections[load_generator->started++] = (connection){link};
    if (!link) return false;
    load_generator->open++;
    return true;
}

/* Ends by itself, since a link gives up on a server that does not welcome it. */
static bool gather(load_generator *load_generator, orr_error *error) {
    for (;;) {
        size_t joining = 0;
        for (connection *connection = load_generator->connections;
             connection < load_generator->connections + load_generator->started; connection++) {
            if (!connection->joined) serve(load_generator, connection);
            joining += connection->link && !connection->joined;
        }
        if (joining == 0 && load_generator->started == load_generator->plan->clients) return true;
        for (; joining < JOINING_MAX && load_generator->started < load_generator->plan->clients; joining++) {
            if (!start_connection(load_generator, error)) return false;
        }
        serve_ready(load_generator, 2);
    }
}

/* Each flies its own wide loop and sweeps its aim, so that every input differs from the last. It fires half the time,
 * and presses the action buttons in turn, for a quarter of each second. */
static orr_input pilot(size_t index, double elapsed_s) {
    double course = (double)index * 2.4 + elapsed_s * (index % 2 ? 0.4 : -0.3);
    double own_s = elapsed_s + (double)index * 0.37;
    int action = fmod(own_s, 1) < 0.25 ? 1 + (int)fmod(own_s, 4) : 0;
    return (orr_input){
        .move_x = lround(127 * cos(course)),
        .move_y = lround(127 * sin(course)),
        .aim = (int64_t)(wire_wrap(course / TAU, 1) * 65536),
        .fire = fmod(own_s, 4) < 2,
        .action1 = action == 1,
        .action2 = action == 2,
        .action3 = action == 3,
        .action4 = action == 4,
    };
}

/* Returns the seq of the last input sent. */
static uint32_t steer(const connection *connection, const orr_input *input, double now_s) {
    if (!link_client(connection->link)->hello.predict) return link_send_input(connection->link, input);
    orrc_client *client = link_client(connection->link);
    client_steer(client, input, now_s);
    link_flush(connection->link);
    return client->predictor.last.input.seq;
}

static void send_due_inputs(load_generator *load_generator, double elapsed_s) {
    size_t clients = load_generator->plan->clients;
    uint64_t due = (uint64_t)(elapsed_s * load_generator->plan->input_rate * (double)clients);
    if (due - load_generator->turns > clients)
        load_generator->turns = due - clients; /* After a stall, one each is enough. */
    for (; load_generator->turns < due; load_generator->turns++) {
        connection *connection = &load_generator->connections[load_generator->turns % clients];
        if (!connection->link) continue;
        orr_input input = pilot(load_generator->turns % clients, elapsed_s);
        double now_s = clock_now_s();
        uint32_t seq = steer(connection, &input, now_s);
        if (seq == connection->sent_seq) continue;
        connection->sent_seq = seq;
        connection->sent_s[seq % INPUTS_TIMED] = now_s;
        load_generator->result->inputs++;
    }
}

/* Rounded down to a thousandth, so that no correction at all reads as 0 and not as the top of the first bin. */
static double in_units(double ms) {
    return floor(ms / MS_PER_UNIT * 1000) / 1000;
}

static void measure(load_generator *load_generator) {
    load_result *result = load_generator->result;
    double start_s = clock_now_s();
    clock_t start_cpu = clock();
    load_generator->measuring = true;
    do {
        send_due_inputs(load_generator, result->seconds);
        serve_ready(load_generator, load_generator->plan->input_rate > 0 ? 1 : 10);
        result->seconds = clock_now_s() - start_s;
    } while (result->seconds < load_generator->plan->seconds && load_generator->open > 0);

    result->cpu_s = (double)(clock() - start_cpu) / CLOCKS_PER_SEC;
    result->rate_min = result->joined > 0 ? INFINITY : 0;
    for (const connection *connection = load_generator->connections;
         connection < load_generator->connections + load_generator->started; connection++) {
        result->snapshots += connection->snapshots;
        if (connection->joined)
            result->rate_min = fmin(result->rate_min, (double)connection->snapshots / result->seconds);
    }
    result->gaps = spread_of(&load_generator->gaps);
    result->latency = spread_of(&load_generator->latency);
    spread scaled = spread_of(&load_generator->corrections);
    result->corrections = (spread){scaled.count, in_units(scaled.median), in_units(scaled.p99), in_units(scaled.max)};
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

bool load_generator_run(const load_plan *plan, load_result *result, orr_error *error) {
    if (!claim_descriptors(plan->clients, error)) return false;
    int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) return FAIL(error, "cannot wait for sockets: %s", strerror(errno));

    load_generator *load_generator = mem_alloc(1, sizeof *load_generator);
    *result = (load_result){0};
    load_generator->plan = plan;
    load_generator->result = result;
    load_generator->connections = mem_alloc(plan->clients, sizeof *load_generator->connections);
    load_generator->epoll = epoll;
    bool gathered = gather(load_generator, error);
    if (gathered) measure(load_generator);

    for (size_t i = 0; i < load_generator->started; i++) {
        link_close(load_generator->connections[i].link);
    }
    close(epoll);
    free(load_generator->connections);
    free(load_generator);
    return gathered;
}

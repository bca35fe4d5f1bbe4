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
#include "base/maths.h"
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
    histogram gaps, latency, corrections;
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

static void count_prediction(load_generator *self, connection *connection) {
    const predictor *predictor = &link_client(connection->link)->predictor;
    if (self->measuring) {
        if (predictor->snapshots_checked > connection->checked)
            histogram_add(&self->corrections, predictor->correction * MS_PER_UNIT / 1000);
        self->result->inputs_timed += predictor->inputs_timed - connection->timed;
        self->result->inputs_late += predictor->inputs_late - connection->late;
    }
    connection->checked = predictor->snapshots_checked;
    connection->timed = predictor->inputs_timed;
    connection->late = predictor->inputs_late;
}

static void count_snapshot(load_generator *self, connection *connection) {
    const orrc_client *client = link_client(connection->link);
    double now_s = clock_now_s();
    if (self->measuring && connection->last_snapshot_s > 0) {
        histogram_add(&self->gaps, now_s - connection->last_snapshot_s);
        self->result->gap_ticks_max =
            most_int(self->result->gap_ticks_max, client->newest_tick - connection->last_tick);
    }
    count_prediction(self, connection);
    connection->snapshots += self->measuring;
    connection->last_snapshot_s = now_s;
    connection->last_tick = client->newest_tick;

    /* An input whose time has been overwritten counts as the oldest that is left, which understates it least. */
    while (connection->answered_seq < client->input_seq && connection->answered_seq < connection->sent_seq) {
        uint32_t seq = ++connection->answered_seq;
        if (connection->sent_seq - seq >= INPUTS_TIMED) seq = connection->sent_seq + 1;
        histogram_add(&self->latency, now_s - connection->sent_s[seq % INPUTS_TIMED]);
    }
}

static void count_problem(load_result *result, const wire_error *problem) {
    size_t i = 0;
    while (i < result->problem_count && strcmp(result->problems[i].first.code, problem->code) != 0) i++;
    if (i == LOAD_PROBLEMS_MAX) return;
    if (i == result->problem_count) result->problems[result->problem_count++].first = *problem;
    result->problems[i].count++;
}

static void serve(load_generator *self, connection *connection) {
    if (!connection->link) return;
    const link_status *status = link_read(connection->link);
    wire_type type;
    while (link_next(connection->link, &type)) {
        if (type == WIRE_SNAPSHOT) count_snapshot(self, connection);
        if (type != WIRE_WELCOME || connection->joined) continue;
        connection->joined = true;
        self->result->joined++;
        struct epoll_event interest = {EPOLLIN, .data.ptr = connection};
        epoll_ctl(self->epoll, EPOLL_CTL_ADD, link_socket(connection->link), &interest);
    }
    if (self->measuring) self->result->bytes += status->bytes_received - connection->bytes_counted;
    connection->bytes_counted = status->bytes_received;
    if (status->phase != LINK_CLOSED) return;

    count_problem(self->result, &status->problem);
    self->result->dropped += connection->joined;
    self->open--;
    link_close(connection->link);
    connection->link = NULL;
}

static void serve_ready(load_generator *self, int timeout_ms) {
    struct epoll_event ready[EVENTS_MAX];
    int count = epoll_wait(self->epoll, ready, EVENTS_MAX, timeout_ms);
    for (int i = 0; i < count; i++) serve(self, ready[i].data.ptr);
}

/* A room's spectators each take their own ship, since a crowd with one view would be too easy to serve. */
static int64_t ship_to_follow(const load_generator *self) {
    size_t rooms = self->plan->room_count > 0 ? self->plan->room_count : 1;
    return (int64_t)(self->started / rooms) + 1;
}

static bool start_connection(load_generator *self, orr_error *error) {
    const load_plan *plan = self->plan;
    link_options options = plan->link;
    options.keeps_guest = false;
    snprintf(options.hello.name, sizeof options.hello.name, "swarm-%zu", self->started + 1);
    if (plan->room_count > 0) memcpy(options.hello.room, plan->rooms[self->started % plan->room_count], WIRE_ROOM_SIZE);
    if (options.hello.spectate) options.hello.camera.follow = ship_to_follow(self);
    options.skim = !options.hello.predict;
    client_link *link = link_open(&options, error);
    self->connections[self->started++] = (connection){link};
    if (!link) return false;
    self->open++;
    return true;
}

/* Ends by itself, since a link gives up on a server that does not welcome it. */
static bool gather(load_generator *self, orr_error *error) {
    for (;;) {
        size_t joining = 0;
        for (connection *connection = self->connections; connection < self->connections + self->started; connection++) {
            if (!connection->joined) serve(self, connection);
            joining += connection->link && !connection->joined;
        }
        if (joining == 0 && self->started == self->plan->clients) return true;
        for (; joining < JOINING_MAX && self->started < self->plan->clients; joining++) {
            if (!start_connection(self, error)) return false;
        }
        serve_ready(self, 2);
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

static void send_due_inputs(load_generator *self, double elapsed_s) {
    size_t clients = self->plan->clients;
    uint64_t due = (uint64_t)(elapsed_s * self->plan->input_rate * (double)clients);
    if (due - self->turns > clients) self->turns = due - clients; /* After a stall, one each is enough. */
    for (; self->turns < due; self->turns++) {
        connection *connection = &self->connections[self->turns % clients];
        if (!connection->link) continue;
        orr_input input = pilot(self->turns % clients, elapsed_s);
        double now_s = clock_now_s();
        uint32_t seq = steer(connection, &input, now_s);
        if (seq == connection->sent_seq) continue;
        connection->sent_seq = seq;
        connection->sent_s[seq % INPUTS_TIMED] = now_s;
        self->result->inputs++;
    }
}

/* Rounded down to a thousandth, so that no correction at all reads as 0 and not as the top of the first bin. */
static double in_units(double ms) {
    return floor(ms / MS_PER_UNIT * 1000) / 1000;
}

static void measure(load_generator *self) {
    load_result *result = self->result;
    double start_s = clock_now_s();
    clock_t start_cpu = clock();
    self->measuring = true;
    do {
        send_due_inputs(self, result->seconds);
        serve_ready(self, self->plan->input_rate > 0 ? 1 : 10);
        result->seconds = clock_now_s() - start_s;
    } while (result->seconds < self->plan->seconds && self->open > 0);

    result->cpu_s = (double)(clock() - start_cpu) / CLOCKS_PER_SEC;
    result->rate_min = result->joined > 0 ? INFINITY : 0;
    for (const connection *connection = self->connections; connection < self->connections + self->started;
         connection++) {
        result->snapshots += connection->snapshots;
        if (connection->joined)
            result->rate_min = fmin(result->rate_min, (double)connection->snapshots / result->seconds);
    }
    result->gaps = spread_of(&self->gaps);
    result->latency = spread_of(&self->latency);
    spread scaled = spread_of(&self->corrections);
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

    load_generator *self = mem_alloc(1, sizeof *self);
    *result = (load_result){0};
    self->plan = plan;
    self->result = result;
    self->connections = mem_alloc(plan->clients, sizeof *self->connections);
    self->epoll = epoll;
    bool gathered = gather(self, error);
    if (gathered) measure(self);

    for (size_t i = 0; i < self->started; i++) link_close(self->connections[i].link);
    close(epoll);
    free(self->connections);
    free(self);
    return gathered;
}

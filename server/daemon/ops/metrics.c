#include "server/daemon/ops/metrics.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <uv.h>

#include "base/memory.h"
#include "server/daemon/ops/logger.h"
#include "sim/orrery.h"

/* 16.7 ms is a whole tick at 60 Hz. */
static const uint64_t tick_bounds_ns[METRICS_TICK_BUCKETS] = {
    50000, 100000, 250000, 500000, 1000000, 2000000, 4000000, 8000000, 16700000, 50000000, 250000000,
};

typedef struct metric {
    const char *name; /* Ending in _total makes it a counter, and anything else a gauge. */
    size_t offset;
    const char *help;
    bool nanoseconds; /* Held in those, and shown in seconds. */
} metric;

#define SERVER(member) offsetof(server_metrics, member)
static const metric server_rows[] = {
    {"orrery_clients", SERVER(clients), "Connections open now, in a room or not."},
    {"orrery_connections_total", SERVER(connections), "Connections accepted."},
    {"orrery_received_bytes_total", SERVER(received_bytes), "Bytes of messages from clients."},
    {"orrery_sent_bytes_total", SERVER(sent_bytes), "Bytes of messages to clients."},
};

#define ROOM(member) offsetof(room_metrics, member)
static const metric room_rows[] = {
    {"orrery_tick", ROOM(tick), "The world's tick."},
    {"orrery_lost_seconds_total", ROOM(lost_ns), "Time not simulated, after stalls or under overload.", true},
    {"orrery_healthy", ROOM(healthy), "0 while the room is stuck, and otherwise 1."},
    {"orrery_asleep", ROOM(asleep), "1 while the room's time has stopped for want of clients."},
    {"orrery_players", ROOM(players), "People playing."},
    {"orrery_spectators", ROOM(spectators), "People watching."},
    {"orrery_bots", ROOM(bots), "Bots playing."},
    {"orrery_snapshots_sent_total", ROOM(snapshots_sent), "Snapshots sent."},
    {"orrery_snapshots_skipped_total", ROOM(snapshots_skipped), "Snapshots skipped because a client was behind."},
    {"orrery_recording", ROOM(recording), "1 while the room's log is being written, and 0 while that fails."},
    {"orrery_log_bytes_total", ROOM(log_bytes), "Bytes written to logs."},
    {"orrery_log_errors_total", ROOM(log_errors), "Failed attempts to record."},
    {"orrery_log_lost_ticks_total", ROOM(log_lost_ticks), "Ticks played and not recorded."},
    {"orrery_mode_errors_total", ROOM(mode_errors), "Mistakes made by the room's mode."},
};

void metrics_observe_tick(tick_histogram *histogram, uint64_t duration_ns) {
    histogram->count++;
    histogram->sum_ns += duration_ns;
    for (size_t i = 0; i < METRICS_TICK_BUCKETS; i++) histogram->buckets[i] += duration_ns <= tick_bounds_ns[i];
}

void metrics_count_reason(reason_counts *counts, const char *reason) {
    size_t last = METRICS_REASONS_MAX - 1;
    size_t i = 0;
    while (i < last && *counts->items[i].reason && strcmp(counts->items[i].reason, reason) != 0) i++;
    snprintf(counts->items[i].reason, WIRE_CODE_SIZE, "%s", i < last ? reason : "other");
    counts->items[i].count++;
}

static void describe(buffer *out, const char *name, const char *type, const char *help) {
    buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void describe_scalar(buffer *out, const char *name, const char *help) {
    describe(out, name, strcmp(strrchr(name, '_'), "_total") == 0 ? "counter" : "gauge", help);
}

/* Writes `name{label="value"`, and leaves the braces open. */
static void begin_labelled(buffer *out, const char *name, const char *label, const char *value) {
    buffer_format(out, "%s{%s=\"", name, label);
    for (const char *c = value; *c; c++) {
        if (strchr("\"\\\n", *c)) buffer_append_text(out, "\\");
        buffer_append(out, *c == '\n' ? "n" : c, 1);
    }
    buffer_append_text(out, "\"");
}

static void end_with_member(buffer *out, const metric *row, const void *owner) {
    uint64_t value;
    memcpy(&value, (const char *)owner + row->offset, sizeof value);
    if (row->nanoseconds)
        buffer_format(out, " %.9f\n", (double)value / 1e9);
    else
        buffer_format(out, " %" PRIu64 "\n", value);
}

static void render_scalar(buffer *out, const char *name, double value, const char *help) {
    describe_scalar(out, name, help);
    buffer_format(out, "%s %.15g\n", name, value);
}

static void render_server(buffer *out, const server_metrics *server) {
    for (const metric *row = server_rows; row < server_rows + COUNT_OF(server_rows); row++) {
        describe_scalar(out, row->name, row->help);
        buffer_append_text(out, row->name);
        end_with_member(out, row, server);
    }
    describe_scalar(out, "orrery_drops_total", "Connections that the server refused or ended, by error code.");
    for (size_t i = 0; i < METRICS_REASONS_MAX && *server->drops.items[i].reason; i++) {
        begin_labelled(out, "orrery_drops_total", "reason", server->drops.items[i].reason);
        buffer_format(out, "} %" PRIu64 "\n", server->drops.items[i].count);
    }
}

static void render_tick_time(buffer *out, const room_metrics *room) {
    const tick_histogram *times = &room->tick_time;
    for (size_t i = 0; i < METRICS_TICK_BUCKETS; i++) {
        begin_labelled(out, "orrery_tick_duration_seconds_bucket", "room", room->name);
        buffer_format(out, ",le=\"%g\"} %" PRIu64 "\n", (double)tick_bounds_ns[i] / 1e9, times->buckets[i]);
    }
    begin_labelled(out, "orrery_tick_duration_seconds_bucket", "room", room->name);
    buffer_format(out, ",le=\"+Inf\"} %" PRIu64 "\n", times->count);
    begin_labelled(out, "orrery_tick_duration_seconds_sum", "room", room->name);
    buffer_format(out, "} %.9f\n", (double)times->sum_ns / 1e9);
    begin_labelled(out, "orrery_tick_duration_seconds_count", "room", room->name);
    buffer_format(out, "} %" PRIu64 "\n", times->count);
}

static void render_rooms(buffer *out, const room_metrics *rooms, size_t count) {
    render_scalar(out, "orrery_rooms", (double)count, "Rooms open.");
    describe(out, "orrery_tick_duration_seconds", "histogram", "Time taken by one tick of a room.");
    for (size_t i = 0; i < count; i++) render_tick_time(out, &rooms[i]);
    for (const metric *row = room_rows; row < room_rows + COUNT_OF(room_rows); row++) {
        describe_scalar(out, row->name, row->help);
        for (size_t i = 0; i < count; i++) {
            begin_labelled(out, row->name, "room", rooms[i].name);
            buffer_append_text(out, "}");
            end_with_member(out, row, &rooms[i]);
        }
    }
}

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void render_process(buffer *out) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        render_scalar(out, "process_cpu_seconds_total", seconds(usage.ru_utime) + seconds(usage.ru_stime),
                      "User and system CPU time.");
    size_t resident_bytes;
    if (uv_resident_set_memory(&resident_bytes) == 0)
        render_scalar(out, "process_resident_memory_bytes", (double)resident_bytes, "Resident memory.");
    /* Since Linux 6.2 this folder's size is the count. Listing it instead would cost a crowded server a tick. */
    struct stat descriptors;
    if (stat("/proc/self/fd", &descriptors) == 0 && descriptors.st_size > 0)
        render_scalar(out, "process_open_fds", (double)descriptors.st_size, "Open descriptors.");
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        render_scalar(out, "process_max_fds", (double)limit.rlim_cur, "The limit on open descriptors.");
}

void metrics_render(buffer *out, const server_metrics *server, const room_metrics *rooms, size_t room_count) {
    describe_scalar(out, "orrery_build_info", "Always 1; the labels name the release and its rules.");
    begin_labelled(out, "orrery_build_info", "version", orr_version());
    buffer_format(out, ",rules=\"%" PRIu32 "\"} 1\n", orr_rules_revision());
    render_server(out, server);
    render_scalar(out, "orrery_stderr_dropped_lines_total", (double)logger_dropped_lines(),
                  "Messages dropped because stderr was not being read.");
    render_rooms(out, rooms, room_count);
    render_process(out);
}

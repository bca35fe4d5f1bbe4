/* What the daemon counts, and its Prometheus text form. A new figure is a member here and a row in metrics.c. */
#pragma once

#include "base/buffer.h"
#include "proto/wire/message.h"

#define METRICS_TICK_BUCKETS 11
#define METRICS_REASONS_MAX 32

/* Each of these starts as {0}. */
typedef struct tick_histogram {
    uint64_t buckets[METRICS_TICK_BUCKETS];
    uint64_t count, sum_ns;
} tick_histogram;

typedef struct reason_counts {
    struct {
        char reason[WIRE_CODE_SIZE];
        uint64_t count;
    } items[METRICS_REASONS_MAX];
} reason_counts;

typedef struct room_metrics {
    const char *name;
    tick_histogram tick_time;
    uint64_t tick, lost_ns;
    uint64_t players, spectators, bots;
    uint64_t snapshots_sent, snapshots_skipped;
    uint64_t healthy, asleep;
    uint64_t recording; /* 1 while the log is being written. */
    uint64_t log_bytes, log_errors, log_lost_ticks;
    uint64_t mode_errors;
} room_metrics;

typedef struct server_metrics {
    uint64_t clients; /* Connected now, in a room or not. */
    uint64_t connections, received_bytes, sent_bytes;
    reason_counts drops; /* Connections that the server ended or refused, by error code. */
} server_metrics;

void metrics_observe_tick(tick_histogram *histogram, uint64_t duration_ns);
void metrics_count_reason(reason_counts *counts, const char *reason);

/* Appends everything, with the process's own memory, CPU time and descriptors. */
void metrics_render(buffer *out, const server_metrics *server, const room_metrics *rooms, size_t room_count);

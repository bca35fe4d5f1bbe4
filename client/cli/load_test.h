/* Many connections on one thread, and what they measure. */
#pragma once

#include "client/link/link.h"

#define LOAD_TEST_PROBLEMS_MAX 8

typedef struct load_test_plan {
    link_options link;
    char (*rooms)[WIRE_ROOM_SIZE]; /* Dealt out in turn. */
    size_t room_count;
    size_t clients;
    double seconds;    /* Measured, after all have joined or failed. */
    double input_rate; /* A second, from each client; 0 for none. */
} load_test_plan;

typedef struct spread {
    uint64_t count;
    double median_ms, p99_ms, max_ms;
} spread;

typedef struct load_test_result {
    size_t joined, dropped; /* The dropped had joined. */
    double seconds, cpu_s;
    uint64_t snapshots, bytes, inputs;
    double rate_min; /* Snapshots a second, for the worst served of those that joined. */
    spread gaps, latency;
    int64_t gap_ticks_max;
    /* The first of each code that closed a connection, and how many did. */
    struct load_test_problem {
        wire_error first;
        size_t count;
    } problems[LOAD_TEST_PROBLEMS_MAX];
    size_t problem_count;
} load_test_result;

/* False if the test could not start. */
bool load_test_run(const load_test_plan *plan, load_test_result *result, orr_error *error);

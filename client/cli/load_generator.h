/* Many connections on one thread, and what they measure. */
#pragma once

#include "client/link/link.h"

#define LOAD_PROBLEMS_MAX 8

typedef struct load_plan {
    link_options link;
    char (*rooms)[WIRE_ROOM_SIZE]; /* Dealt out in turn. */
    size_t room_count;
    size_t clients;
    double seconds;    /* Measured, after all have joined or failed. */
    double input_rate; /* A second, from each client; 0 for none. */
} load_plan;

typedef struct spread {
    uint64_t count;
    double median, p99, max;
} spread;

typedef struct load_result {
    size_t joined, dropped; /* The dropped had joined. */
    double seconds, cpu_s;
    uint64_t snapshots, bytes, inputs;
    double rate_min;      /* Snapshots a second, for the worst served of those that joined. */
    spread gaps, latency; /* In milliseconds. */
    spread corrections;   /* In units: how far each snapshot moved a predicted ship. */
    uint64_t inputs_timed, inputs_late;
    int64_t gap_ticks_max;
    /* The first of each code that closed a connection, and how many did. */
    struct load_problem {
        wire_error first;
        size_t count;
    } problems[LOAD_PROBLEMS_MAX];
    size_t problem_count;
} load_result;

/* False if the test could not start. */
bool load_generator_run(const load_plan *plan, load_result *result, orr_error *error);

/* The same match on many seeds, for balancing. */
#pragma once

#include "server/tools/run/run.h"

#define SURVEY_SEEDS_MAX 100000

typedef enum measure { ROUND_S, BEST_SCORE, MEAN_SCORE, DEATHS, BEST_LEVEL, MEAN_LEVEL, DRAW, MEASURE_COUNT } measure;

typedef struct survey_run {
    uint64_t seed, hash;
    int64_t tick;
    bool round_ended;
    char winner[ORR_TEXT_SIZE]; /* Such as "team 2" or a ship's name. Empty unless the round ended. */
    double measures[MEASURE_COUNT];
    buffer report;     /* The mode's, packed; empty for none. */
    run_result result; /* Without its world and mode. */
} survey_run;

typedef struct survey {
    uint64_t first_seed;
    size_t count;
    bool one_round; /* Each match stops when its first round is over. */
    survey_run *runs;
} survey;

/* Fills `runs`, in order of seed whatever the number of threads. */
void survey_play(survey *survey, const run_plan *plan, size_t threads);
void survey_free(survey *survey);

/* The spread of each measure as a table; or that and every run as a line of JSON. */
void survey_write_table(const survey *survey, buffer *out);
void survey_write_json(const survey *survey, buffer *out);

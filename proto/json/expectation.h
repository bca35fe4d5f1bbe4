/* A script's `expect` line: a path, and what should be found at the end of it. */
#pragma once

#include "proto/json/path.h"

typedef struct expectation {
    path path;
    double min, max;    /* Infinite where there is no bound. */
    const char *equals; /* As JSON, or NULL. */
    double within;
} expectation;

/* Its text goes into `arena`. "tick" is left to the caller. */
bool json_read_expectation(const json_node *object, arena *arena, expectation *expectation, problems *problems);

typedef enum verdict { EXPECTATION_MET, EXPECTATION_FAILED, EXPECTATION_INVALID } verdict;

/* `root` is as for path_follow. Unless it is met, `error` gives what was expected and what was found. */
verdict expectation_check(const expectation *expectation, const json_node *root, orr_error *error);

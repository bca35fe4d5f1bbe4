/* Everything that is wrong with some input, so that one attempt shows it all. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

#define PROBLEMS_KEPT 100

typedef struct place {
    const char *source;    /* A file's name or a flag, borrowed; NULL for none. */
    uint32_t line, column; /* From 1, in characters; 0 when the source has no lines. */
} place;

/* Within one source, as qsort wants it. */
static inline int place_order(place a, place b) {
    if (a.line != b.line) return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

/* Starts as {0}. */
typedef struct problems {
    size_t count; /* All that were found, though only the first PROBLEMS_KEPT are kept. */
    struct problem *items;
} problems;

void problems_add(problems *problems, place place, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* For `return PROBLEM(problems, place, …)`. */
#define PROBLEM(...) (problems_add(__VA_ARGS__), false)

/* Appends a line of "file:line:column: cause" for each, in the order of each file. */
void problems_write(const problems *problems, buffer *out);
/* As many as fit one message, with semicolons between. */
void problems_to_error(const problems *problems, orr_error *error);
void problems_free(problems *problems);
/* Frees them, and returns whether there were none. Otherwise `error` has them. */
bool problems_conclude(problems *problems, orr_error *error);

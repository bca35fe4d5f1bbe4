/* The results of checking many files, for `orrery replay` and `orrery test`: progress on a terminal, a line for each
 * file and a summary, or --json; and --junit FILE beside either. */
#pragma once

#include "host/file.h"
#include "host/flags.h"

/* Rows for a command's flag table. */
#define REPORT_FLAG_JSON \
    { "json", NULL, "Print the results as one JSON object." }
#define REPORT_FLAG_JUNIT \
    { "junit", "FILE", "Also write the results as JUnit XML.", .writes = &output_report }

typedef struct report report;

/* Everything is copied. */
typedef struct report_case {
    const char *path;
    exit_code outcome;   /* EXIT_DIFFERENT is a failure; worse is an error, which goes to stderr. */
    const char *message; /* One line. The path is put before it unless it starts with it. */
    const char *details; /* More lines, each ending in a newline; or NULL. */
    const char *json;    /* More members for its JSON object, such as `"tick":90,"hash":"…"`; or NULL. */
    int64_t ticks;       /* Simulated. */
} report_case;

/* Adds a file itself, or everything below a folder that ends in one of `suffixes` (which ends with NULL), sorted.
 * `noun` is "log" or "script". False, having said why, if there is none. */
bool find_files(const arguments *arguments, const char *operand, const char *noun, const char *const *suffixes,
                file_list *files);

/* Finds the files of every operand. NULL if one has none, which is EXIT_BAD_INPUT. */
report *report_begin(const arguments *arguments, const char *noun, const char *const *suffixes);
const file_list *report_files(const report *report);
/* How far along the next case is, from 0 to 1. Draws at most ten times a second, and only on a terminal. */
void report_progress(report *report, double fraction);
/* A case's time runs from the one before. */
void report_add(report *report, const report_case *result);
/* Prints the summary, writes the files, frees the report and returns the worst outcome. */
exit_code report_end(report *report);

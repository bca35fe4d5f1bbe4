/* Results as the JUnit XML that CI systems display. */
#pragma once

#include "base/buffer.h"
#include "server/tools/report/report.h"
#include "sim/orrery.h"

typedef struct junit_totals {
    size_t tests, failures, errors;
    double seconds;
} junit_totals;

void junit_add_case(buffer *cases, const char *suite, const report_case *result, const char *message, double seconds);
bool junit_write(const char *path, const char *suite, junit_totals totals, const buffer *cases, orr_error *error);

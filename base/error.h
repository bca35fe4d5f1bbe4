/* Errors are sentences that name the place and the cause. Each layer adds the place that it knows. */
#pragma once

#include <stdbool.h>

#include "base/types.h"

void error_set(orr_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Turns "cause" into "place: cause". */
void error_prefix(orr_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, …)`. Macros, so that compilers and analysers can see the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_AT(...) (error_prefix(__VA_ARGS__), false)

/* The sentences that refuse bad input. */
#pragma once

#include "sim/orrery.h"

/* `error` and `field` may be NULL. */
void describe_refusal(orr_error *error, const char *field, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define REFUSE(...) (describe_refusal(__VA_ARGS__), false)

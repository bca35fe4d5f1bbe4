/* Users' text, and the sentences that refuse it. */
#pragma once

#include "sim/orrery.h"

/* Well-formed UTF-8 with no control characters, so it is safe in JSON, msgpack and a terminal. */
bool text_is_plain(const char *text);

/* `error` and `field` may be NULL. */
void describe_refusal(orr_error *error, const char *field, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define REFUSE(...) (describe_refusal(__VA_ARGS__), false)

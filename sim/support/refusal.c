#include "sim/support/refusal.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

void describe_refusal(orr_error *error, const char *field, const char *format, ...) {
    if (!error) return;
    orr_error fresh = {0}; /* The arguments may point into the old message. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    snprintf(fresh.field, sizeof fresh.field, "%s", field ? field : "");
    utf8_make_printable(fresh.message);
    utf8_make_printable(fresh.field);
    *error = fresh;
}

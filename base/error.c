#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A message cut to fit must still be UTF-8, because it goes into JSON and msgpack. */
static void trim_partial_character(char *text, size_t size) {
    size_t end = strlen(text);
    if (end + 1 < size) return;
    while (end > 0 && ((unsigned char)text[end - 1] & 0xc0) == 0x80) end--;
    if (end > 0 && (unsigned char)text[end - 1] >= 0xc0) end--;
    text[end] = '\0';
}

void error_set(orr_error *error, const char *format, ...) {
    orr_error fresh = {0}; /* The arguments may point into the old message. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    trim_partial_character(fresh.message, sizeof fresh.message);
    *error = fresh;
}

void error_prefix(orr_error *error, const char *format, ...) {
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    orr_error placed;
    error_set(&placed, "%s: %s", place, error->message);
    memcpy(error->message, placed.message, sizeof placed.message);
}

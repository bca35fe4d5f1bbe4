#include "proto/json/problems.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

struct problem {
    place place; /* Its source is only compared, as it may be gone by the time the problems are printed. */
    char *text;
};

static bool comes_after(place a, place b) {
    return a.source == b.source && place_order(a, b) > 0;
}

static char *describe(place place, const char *cause) {
    buffer text = {0};
    if (place.source) {
        text_append_printable(&text, place.source);
        if (place.line) buffer_format(&text, ":%" PRIu32, place.line);
        if (place.line && place.column) buffer_format(&text, ":%" PRIu32, place.column);
        buffer_append_text(&text, ": ");
    }
    text_append_printable(&text, cause);
    buffer_text(&text);
    return (char *)text.data;
}

void problems_add(problems *problems, place place, const char *format, ...) {
    size_t at = problems->count++;
    if (at >= PROBLEMS_KEPT) return;
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    if (!problems->items) problems->items = mem_alloc(PROBLEMS_KEPT, sizeof *problems->items);
    for (; at > 0 && comes_after(problems->items[at - 1].place, place); at--)
        problems->items[at] = problems->items[at - 1];
    problems->items[at] = (struct problem){place, describe(place, cause)};
}

static size_t kept_count(const problems *problems) {
    return problems->count < PROBLEMS_KEPT ? problems->count : PROBLEMS_KEPT;
}

void problems_write(const problems *problems, buffer *out) {
    for (size_t i = 0; i < kept_count(problems); i++) buffer_format(out, "%s\n", problems->items[i].text);
    if (problems->count > PROBLEMS_KEPT) buffer_format(out, "and %zu more\n", problems->count - PROBLEMS_KEPT);
}

void problems_to_error(const problems *problems, orr_error *error) {
    buffer text = {0};
    for (size_t i = 0; i < kept_count(problems); i++) {
        if (i > 0 &&
            text.size + strlen(problems->items[i].text) + sizeof "; ; and 1000000 more" > sizeof error->message) {
            buffer_format(&text, "; and %zu more", problems->count - i);
            break;
        }
        buffer_format(&text, "%s%s", i ? "; " : "", problems->items[i].text);
    }
    error_set(error, "%s", buffer_text(&text));
    buffer_free(&text);
}

void problems_free(problems *problems) {
    for (size_t i = 0; i < kept_count(problems); i++) free(problems->items[i].text);
    free(problems->items);
    *problems = (struct problems){0};
}

bool problems_conclude(problems *problems, orr_error *error) {
    bool none = problems->count == 0;
    if (!none) problems_to_error(problems, error);
    problems_free(problems);
    return none;
}

#include "host/timeline.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define DIGITS "0123456789"

/* [H:]M:SS[.F], where only the first part may pass 59. */
static bool parse_time(const char *text, double *seconds) {
    *seconds = 0;
    for (int part = 0; part < 3; part++) {
        size_t digits = strspn(text, DIGITS);
        bool last = text[digits] != ':';
        size_t length = last && text[digits] == '.' ? digits + 1 + strspn(text + digits + 1, DIGITS) : digits;
        double value = strtod(text, NULL);
        if (digits == 0 || (part > 0 && (digits != 2 || value >= 60))) return false;
        *seconds = *seconds * 60 + value;
        if (last) return part > 0 && !text[length];
        text += digits + 1;
    }
    return false;
}

bool timeline_parse(timeline log, const char *text, int64_t *tick, orr_error *error) {
    char *end;
    double seconds, value = (double)strtoll(text, &end, 10);
    if (end == text || *end)
        value = parse_time(text, &seconds) ? (double)log.first_tick + round(seconds * log.tick_rate) : -1;
    if (!(value >= 0 && value <= (double)ORR_INT_MAX))
        return FAIL(error, "is '%.40s'; give a tick, or a time into the log such as 2:50 or 1:02:50.5", text);
    *tick = (int64_t)value;
    return true;
}

const char *timeline_format(timeline log, int64_t tick, char text[TIMELINE_TEXT_SIZE]) {
    uint64_t total = (uint64_t)llround((double)(tick - log.first_tick) * 100 / log.tick_rate), hours = total / 360000;
    unsigned hundredths = (unsigned)(total % 360000);
    unsigned minutes = hundredths / 6000 % 60, seconds = hundredths / 100 % 60, rest = hundredths % 100;
    if (hours)
        snprintf(text, TIMELINE_TEXT_SIZE, "%" PRIu64 ":%02u:%02u.%02u", hours, minutes, seconds, rest);
    else
        snprintf(text, TIMELINE_TEXT_SIZE, "%u:%02u.%02u", minutes, seconds, rest);
    return text;
}

static bool read_flag(const arguments *arguments, const char *name, timeline log, bool may_overrun, int64_t *tick) {
    const char *text = flag_text(arguments, name);
    if (!text) return true;
    orr_error error;
    if (!timeline_parse(log, text, tick, &error)) {
        cli_fail(arguments, EXIT_BAD_INPUT, "--%s %s", name, error.message);
        return false;
    }
    if (may_overrun && *tick > log.last_tick) *tick = log.last_tick;
    if (*tick >= log.first_tick && *tick <= log.last_tick) return true;
    char length[TIMELINE_TEXT_SIZE];
    cli_fail(arguments, EXIT_BAD_INPUT,
             "--%s is '%s', but the log has no tick %" PRId64 "; it runs from %" PRId64 " to %" PRId64 " (0:00 to %s)",
             name, text, *tick, log.first_tick, log.last_tick, timeline_format(log, log.last_tick, length));
    return false;
}

bool flag_tick(const arguments *arguments, const char *name, timeline log, int64_t *tick) {
    return read_flag(arguments, name, log, false, tick);
}

bool flag_stretch(const arguments *arguments, const char *from_name, timeline log, int64_t *from, int64_t *to) {
    *from = log.first_tick;
    *to = log.last_tick;
    if (!flag_tick(arguments, from_name, log, from) || !read_flag(arguments, "to", log, true, to)) return false;
    if (*to >= *from) return true;
    cli_fail(arguments, EXIT_BAD_INPUT,
             "--to is tick %" PRId64 ", before --%s; choose one from %" PRId64 " to %" PRId64, *to, from_name, *from,
             log.last_tick);
    return false;
}

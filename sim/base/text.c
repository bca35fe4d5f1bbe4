#include "sim/base/text.h"

#include <stdarg.h>
#include <stdio.h>

/* The length of the printable character at `text`, or 0 if there is none. */
static size_t plain_character_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) return bytes[0] >= 0x20 && bytes[0] != 0x7f;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) return 0;

    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    /* 0xa0 also leaves out the C1 controls, which terminals obey. */
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

bool text_is_plain(const char *text) {
    for (size_t length; *text; text += length)
        if (!(length = plain_character_length(text))) return false;
    return true;
}

static void make_plain(char *text) {
    while (*text) {
        size_t length = plain_character_length(text);
        if (length)
            text += length;
        else
            *text++ = '?';
    }
}

void describe_refusal(orr_error *error, const char *field, const char *format, ...) {
    if (!error) return;
    orr_error fresh = {0}; /* The arguments may point into the old message. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    snprintf(fresh.field, sizeof fresh.field, "%s", field ? field : "");
    make_plain(fresh.message);
    make_plain(fresh.field);
    *error = fresh;
}

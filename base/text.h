/* Text on its way in from a file, and out to a terminal. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Whether the bytes open with UTF-16's byte order mark. */
bool text_is_utf16(const uint8_t *bytes, size_t size);
/* Appends a file's text as UTF-8 with no mark. A file is UTF-8, or UTF-16 with its mark. */
bool text_decode(const uint8_t *bytes, size_t size, buffer *out, orr_error *error);
/* Appends text that is safe on a terminal. */
void text_append_printable(buffer *out, const char *text);

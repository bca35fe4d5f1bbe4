/* Text on its way in from a file, and out to a terminal. */
#pragma once

#include "base/buffer.h"

/* Appends the text as UTF-8 if it is UTF-16 or UTF-32, with a byte order mark or without. False if it is neither.
 * What cannot be converted becomes a byte that utf8_decode refuses, so it is reported in its place. */
bool text_from_wide(const uint8_t *bytes, size_t size, buffer *out);
/* Appends text that is safe on a terminal. */
void text_append_printable(buffer *out, const char *text);

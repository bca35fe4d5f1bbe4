/* Unicode text, and the encodings that editors save it in. */
#pragma once

#include <stdbool.h>

#include "proto/base/buffer.h"

/* The size of the character that `text` starts with, or 0 if it is not well-formed UTF-8. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);
/* Refuses overlong forms, surrogates and anything past U+10FFFF. */
bool utf8_valid(const uint8_t *bytes, size_t size);

/* Appends the text as UTF-8 if it is UTF-16 or UTF-32, with a BOM or without. False if it is neither.
 * What cannot be converted becomes a byte that utf8_decode refuses, so it is reported in its place. */
bool utf8_from_wide(const uint8_t *bytes, size_t size, buffer *out);

/* Appends text that is safe on a terminal: '?' stands for control characters and for what is not UTF-8. */
void utf8_append_printable(buffer *out, const char *text);

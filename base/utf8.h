/* UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The size of the character that `text` starts with, or 0 if it is not well-formed. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);
/* Refuses overlong forms, surrogates and anything past U+10FFFF. */
bool utf8_valid(const uint8_t *bytes, size_t size);

/* Well-formed and free of control characters, so it is safe in JSON, msgpack and a terminal. */
bool utf8_is_printable(const char *text);
/* Replaces each byte of anything else with '?'. */
void utf8_make_printable(char *text);

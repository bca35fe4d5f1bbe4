/* UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The size of the character that `text` starts with, or 0 if it is not well-formed. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);
/* Refuses overlong forms, surrogates and anything past U+10FFFF. */
bool utf8_valid(const uint8_t *bytes, size_t size);

/* Well-formed and free of control characters, so it is safe in JSON and msgpack. */
bool utf8_is_printable(const char *text);
/* Whether it is unseen, but reorders or breaks the text around it, as a right-to-left mark does. A name may have such
 * marks, but a terminal that is sent one shows the rest of the line wrongly. */
bool utf8_is_layout_control(uint32_t character);
/* For a terminal: replaces each byte of anything else, and of those marks, with '?'. */
void utf8_make_printable(char *text);
/* For a line that others will read: a control character becomes a space, and those marks and ill-formed bytes go, as
 * does any space at either end. */
void utf8_make_plain(char *text);

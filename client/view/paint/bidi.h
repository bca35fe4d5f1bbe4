/* Text in the order in which it is drawn. */
#pragma once

/* Reorders a line of UTF-8 from left to right, and joins its Arabic letters. The caller frees the result. */
char *bidi_arrange(const char *text);

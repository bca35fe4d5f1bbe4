/* Turns JSON as people write it into the strict JSON that cJSON takes. cJSON stops at the first fault, gives no cause
 * and forgets where values stood; so faults are explained and mended here, and each value leaves a mark. */
#pragma once

#include "proto/json/lexer.h"

typedef struct mark {
    place place, key_place;
    const char *number; /* As it was written, in the source; NULL for other values. */
    size_t number_length;
    size_t strict_end; /* Where the value, or its opening bracket, ends in the strict text. */
    bool broken;       /* Reported, and written as null. */
    bool key_broken;   /* Reported; the member is to be left out. */
} mark;

typedef struct tidier {
    lexer lexer;
    token ahead;
    bool series; /* Of values, one a line: a '{' that starts a line where a key belongs then starts the next. */
    buffer strict;
    mark *marks; /* One for each value, in the order that they begin. */
    size_t mark_count, mark_capacity;
} tidier;

tidier tidier_start(const char *text, size_t size, const char *source, problems *problems);
/* Replaces `strict` and `marks` with those of the next value. False if its structure is beyond mending. */
bool tidier_take_value(tidier *tidier);
void tidier_skip_token(tidier *tidier);
/* Reports that the next token is not what was wanted. Returns false. */
bool tidier_expected(tidier *tidier, const char *wanted);
void tidier_free(tidier *tidier);

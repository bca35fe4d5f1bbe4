/* Writes JSON straight into a buffer. Not cJSON's printer, which changes one double in six.
 *
 *     json_writer json = {.out = &line};
 *     json_begin_object(&json, NULL);
 *     json_int(&json, "tick", 5);
 *     json_end_object(&json);
 *     json_end_line(&json);
 *
 * `key` names a member of an object, and is NULL anywhere else. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

typedef struct json_writer {
    buffer *out;
    unsigned spread; /* Objects down to this depth get a line per member, for people to read. 0 is compact. */
    unsigned depth;
    bool follows; /* The next value needs a comma. */
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);
/* Ends a top-level value; another may follow. */
void json_end_line(json_writer *json);

void json_null(json_writer *json, const char *key);
void json_bool(json_writer *json, const char *key, bool value);
void json_int(json_writer *json, const char *key, int64_t value);
/* With digits enough to read back as the same double. NaN and the infinities become null. */
void json_real(json_writer *json, const char *key, double value);
/* A string of decimal digits, because many readers lose integers past 2^53. */
void json_bits(json_writer *json, const char *key, uint64_t value);
/* A string of 16 hexadecimal digits. */
void json_hash(json_writer *json, const char *key, uint64_t hash);
/* Any bytes are safe: control characters are escaped, and what is not UTF-8 becomes U+FFFD. NULL is null. */
void json_text(json_writer *json, const char *key, const char *text);
/* Text that is already one JSON value. */
void json_raw(json_writer *json, const char *key, const char *encoded);

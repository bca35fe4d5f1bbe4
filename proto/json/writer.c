#include "proto/json/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

/* Beyond ASCII's controls: the C1 range, which terminals obey, and the marks that reorder or end a line. */
static bool needs_escape(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || utf8_is_layout_control(character);
}

static void append_quoted(buffer *out, const char *text) {
    buffer_append(out, "\"", 1);
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character;
        size_t size = utf8_decode(text, (size_t)(end - text), &character);
        if (size == 0)
            buffer_append_text(out, "\\ufffd");
        else if (character == '"' || character == '\\')
            buffer_format(out, "\\%c", *text);
        else if (character == '\n')
            buffer_append_text(out, "\\n");
        else if (needs_escape(character))
            buffer_format(out, "\\u%04" PRIx32, character);
        else
            buffer_append(out, text, size);
        text += size ? size : 1;
    }
    buffer_append(out, "\"", 1);
}

static void break_line(json_writer *json, unsigned depth) {
    buffer_format(json->out, "\n%*s", (int)(2 * depth), "");
}

static void begin_value(json_writer *json, const char *key) {
    if (json->follows) buffer_append(json->out, ",", 1);
    if (json->depth > 0 && json->depth <= json->spread && key)
        break_line(json, json->depth);
    else if (json->follows && json->spread)
        buffer_append(json->out, " ", 1);
    json->follows = true;
    if (!key) return;
    append_quoted(json->out, key);
    buffer_append_text(json->out, json->spread ? ": " : ":");
}

static void begin_container(json_writer *json, const char *key, const char *bracket) {
    json_raw(json, key, bracket);
    json->depth++;
    json->follows = false;
}

void json_begin_object(json_writer *json, const char *key) {
    begin_container(json, key, "{");
}

void json_end_object(json_writer *json) {
    if (json->follows && json->depth <= json->spread) break_line(json, json->depth - 1);
    buffer_append(json->out, "}", 1);
    json->depth--;
    json->follows = true;
}

void json_begin_array(json_writer *json, const char *key) {
    begin_container(json, key, "[");
}

void json_end_array(json_writer *json) {
    buffer_append(json->out, "]", 1);
    json->depth--;
    json->follows = true;
}

void json_end_line(json_writer *json) {
    buffer_append(json->out, "\n", 1);
    json->follows = false;
}

void json_raw(json_writer *json, const char *key, const char *encoded) {
    begin_value(json, key);
    buffer_append_text(json->out, encoded);
}

void json_null(json_writer *json, const char *key) {
    json_raw(json, key, "null");
}

void json_bool(json_writer *json, const char *key, bool value) {
    json_raw(json, key, value ? "true" : "false");
}

void json_int(json_writer *json, const char *key, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    json_raw(json, key, digits);
}

void json_real(json_writer *json, const char *key, double value) {
    char digits[32] = "null";
    for (int precision = 15; isfinite(value) && precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    json_raw(json, key, digits);
}

void json_bits(json_writer *json, const char *key, uint64_t value) {
    begin_value(json, key);
    buffer_format(json->out, "\"%" PRIu64 "\"", value);
}

void json_hash(json_writer *json, const char *key, uint64_t hash) {
    begin_value(json, key);
    buffer_format(json->out, "\"%016" PRIx64 "\"", hash);
}

void json_text(json_writer *json, const char *key, const char *text) {
    begin_value(json, key);
    if (text)
        append_quoted(json->out, text);
    else
        buffer_append_text(json->out, "null");
}

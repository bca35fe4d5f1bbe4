#include "proto/json/tidy.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "proto/json/reader.h"

enum {
    QUOTED_BYTES_MAX = 40,   /* Of a token, in a message. */
    NUMBER_BYTES_MAX = 1100, /* Room for every digit of any double. */
    CJSON_NUMBER_BYTES_MAX = 63
};

static int quoted_length(token token) {
    return token.length < QUOTED_BYTES_MAX ? (int)token.length : QUOTED_BYTES_MAX;
}

static bool token_is(token token, const char *word) {
    return token.length == strlen(word) && memcmp(token.text, word, token.length) == 0;
}

static bool is_scalar(token token) {
    return token.kind == TOKEN_STRING || token.kind == TOKEN_WORD || token.kind == TOKEN_BROKEN;
}

void tidier_skip_token(tidier *tidier) {
    tidier->ahead = lexer_next(&tidier->lexer);
}

static token take(tidier *tidier) {
    token taken = tidier->ahead;
    tidier_skip_token(tidier);
    return taken;
}

static void copy_token(tidier *tidier) {
    token taken = take(tidier);
    buffer_append(&tidier->strict, taken.text, taken.length);
}

#define ZERO_BYTE "found a zero byte; save the file as UTF-8"

bool tidier_expected(tidier *tidier, const char *wanted) {
    token found = tidier->ahead;
    problems *problems = tidier->lexer.problems;
    if (found.kind == TOKEN_END) return PROBLEM(problems, found.place, "expected %s, but the input ends", wanted);
    if (!found.text[0]) return PROBLEM(problems, found.place, ZERO_BYTE);
    return PROBLEM(problems, found.place, "expected %s, but found '%.*s'", wanted, quoted_length(found), found.text);
}

/* Also takes +5, .5 and 5., which can mean only one thing. */
static bool tidy_number(tidier *tidier, token word) {
    problems *problems = tidier->lexer.problems;
    if (word.length > NUMBER_BYTES_MAX)
        return PROBLEM(problems, word.place, "a number may have up to %d characters", NUMBER_BYTES_MAX);
    char digits[NUMBER_BYTES_MAX + 1], *end;
    memcpy(digits, word.text, word.length);
    digits[word.length] = '\0';
    errno = 0;
    double number = strtod(digits, &end);
    if (end != digits + word.length || strspn(digits, "+-.0123456789eE") != word.length)
        return PROBLEM(problems, word.place, "'%.*s' is not a number", quoted_length(word), digits);
    if (errno == ERANGE && (number == 0 || isinf(number)))
        return PROBLEM(problems, word.place, "%.*s is beyond the range of a double", quoted_length(word), digits);
    const char *magnitude = digits + strspn(digits, "+-");
    if (magnitude[0] == '0' && isdigit((unsigned char)magnitude[1]))
        return PROBLEM(problems, word.place, "write %.*s without the leading zero", quoted_length(word), digits);

    if (word.length > CJSON_NUMBER_BYTES_MAX || digits[0] == '+' || magnitude[0] == '.')
        buffer_format(&tidier->strict, "%.17g", number);
    else
        buffer_append(&tidier->strict, digits, word.length);
    return true;
}

static bool at_comma_in_number(const tidier *tidier, token so_far) {
    const lexer *lexer = &tidier->lexer;
    return tidier->ahead.kind == ',' && tidier->ahead.text == so_far.text + so_far.length && lexer->next < lexer->end &&
           isdigit((unsigned char)*lexer->next);
}

static bool tidy_word(tidier *tidier, bool in_array, mark *mark) {
    problems *problems = tidier->lexer.problems;
    token word = take(tidier);
    if (token_is(word, "true") || token_is(word, "false") || token_is(word, "null")) {
        buffer_append(&tidier->strict, word.text, word.length);
        return true;
    }
    if (!word.text[0]) return PROBLEM(problems, word.place, ZERO_BYTE);
    if (!strchr("+-.0123456789", word.text[0]))
        return PROBLEM(problems, word.place, "'%.*s' is not a number, true, false or text in double quotes",
                       quoted_length(word), word.text);
    if (!in_array && at_comma_in_number(tidier, word)) {
        while (at_comma_in_number(tidier, word)) {
            tidier_skip_token(tidier);
            word.length += 1 + take(tidier).length;
        }
        return PROBLEM(problems, word.place,
                       "'%.*s' has a comma in it; write a decimal point, and no thousands separator",
                       quoted_length(word), word.text);
    }
    mark->number = word.text;
    mark->number_length = word.length;
    return tidy_number(tidier, word);
}

static bool at_next_line_of_series(const tidier *tidier) {
    return tidier->series && tidier->ahead.kind == '{' && tidier->ahead.place.column == 1;
}

static bool tidy_key(tidier *tidier, mark *mark) {
    if (!is_scalar(tidier->ahead)) return tidier_expected(tidier, "a key in double quotes");
    if (tidier->ahead.kind == TOKEN_WORD && !tidier->ahead.text[0]) return tidier_expected(tidier, "a key");
    token key = take(tidier);
    mark->key_place = key.place;
    mark->key_broken = key.kind != TOKEN_STRING;
    if (key.kind == TOKEN_WORD)
        problems_add(tidier->lexer.problems, key.place, "the key %.*s needs double quotes", quoted_length(key),
                     key.text);
    buffer_append(&tidier->strict, mark->key_broken ? "\"\"" : key.text, mark->key_broken ? 2 : key.length);
    if (tidier->ahead.kind != ':') return !mark->key_broken && tidier_expected(tidier, "':' after the key");
    copy_token(tidier);
    return true;
}

static bool tidy_value(tidier *tidier, mark mark, bool in_array, unsigned depth);

static bool tidy_container(tidier *tidier, token opening, unsigned depth) {
    problems *problems = tidier->lexer.problems;
    bool is_array = opening.kind == '[';
    char closing = is_array ? ']' : '}';
    if (depth > JSON_DEPTH_MAX) return PROBLEM(problems, opening.place, "nested over %d deep", JSON_DEPTH_MAX);
    bool separated = true;
    for (size_t count = 0; tidier->ahead.kind != closing; count++) {
        if (tidier->ahead.kind == TOKEN_END || (!is_array && at_next_line_of_series(tidier)))
            return PROBLEM(problems, opening.place, "this '%c' is never closed", opening.kind);
        if (!separated) {
            tidier_expected(tidier, is_array ? "',' or ']'" : "',' or '}'");
            if (tidier->ahead.kind != TOKEN_STRING && !(is_array && is_scalar(tidier->ahead))) return false;
        }
        if (count > 0) buffer_append(&tidier->strict, ",", 1);
        mark mark = {0};
        if (!is_array && !tidy_key(tidier, &mark)) return false;
        if (!tidy_value(tidier, mark, is_array, depth)) return false;
        separated = tidier->ahead.kind == ',';
        if (separated) tidier_skip_token(tidier);
    }
    copy_token(tidier);
    return true;
}

static bool tidy_value(tidier *tidier, mark mark, bool in_array, unsigned depth) {
    token first = tidier->ahead;
    bool opens = first.kind == '{' || first.kind == '[';
    mark.place = first.place;
    if (opens || first.kind == TOKEN_STRING) {
        copy_token(tidier);
    } else if (first.kind == TOKEN_WORD) {
        mark.broken = !tidy_word(tidier, in_array, &mark);
    } else if (first.kind == TOKEN_BROKEN) {
        tidier_skip_token(tidier);
        mark.broken = true;
    } else {
        tidier_expected(tidier, "a value");
        if (depth == 0 || (first.kind != ',' && first.kind != (in_array ? ']' : '}'))) return false;
        mark.broken = true;
    }
    if (mark.broken) buffer_append_text(&tidier->strict, "null");
    mark.strict_end = tidier->strict.size;
    tidier->marks = mem_grow(tidier->marks, &tidier->mark_capacity, tidier->mark_count + 1, sizeof mark);
    tidier->marks[tidier->mark_count++] = mark;
    return !opens || tidy_container(tidier, first, depth + 1);
}

bool tidier_take_value(tidier *tidier) {
    tidier->strict.size = 0;
    tidier->mark_count = 0;
    return tidy_value(tidier, (mark){0}, false, 0);
}

tidier tidier_start(const char *text, size_t size, const char *source, problems *problems) {
    if (size == 0) text = "";
    tidier tidier = {.lexer = {text, text + size, {source, 1, 1}, problems}};
    tidier_skip_token(&tidier);
    return tidier;
}

void tidier_free(tidier *tidier) {
    buffer_free(&tidier->strict);
    free(tidier->marks);
}

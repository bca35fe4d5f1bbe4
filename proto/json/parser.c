/* Recursive descent over JSON as people write it. A fault within a value is explained, and a JSON_BROKEN node stands in
 * for it, so that one attempt shows them all. Only a fault in the structure ends the parse. cJSON would stop at the
 * first, give no cause and forget where values stood, so it only decodes escapes. */
#include <cJSON.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"
#include "proto/json/lexer.h"
#include "proto/json/reader.h"

enum {
    QUOTED_BYTES_MAX = 40,  /* Of a token, in a message. */
    NUMBER_BYTES_MAX = 1100 /* Room for every digit of any double. */
};

typedef struct parser {
    lexer lexer;
    token ahead;
    buffer converted; /* The text, if it came as UTF-16. UTF-8 is read where it lies, since a dump can be large. */
    bool series;      /* Of values, one a line: a '{' that starts a line where a key belongs then starts the next. */
    arena *arena;
    const json_node *lone_surrogate; /* The first value whose text or key has one. */
} parser;

static int quoted_length(token token) {
    return token.length < QUOTED_BYTES_MAX ? (int)token.length : QUOTED_BYTES_MAX;
}

static bool token_is(token token, const char *word) {
    return token.length == strlen(word) && memcmp(token.text, word, token.length) == 0;
}

static bool is_scalar(token token) {
    return token.kind == TOKEN_STRING || token.kind == TOKEN_WORD || token.kind == TOKEN_BROKEN;
}

static void skip_token(parser *parser) {
    parser->ahead = lexer_next(&parser->lexer);
}

static token take_token(parser *parser) {
    token taken = parser->ahead;
    skip_token(parser);
    return taken;
}

/* Writes a sound string without its quotes and escapes, which never makes it longer. */
static const char *decode(parser *parser, const json_node *node, token string, char *text) {
    if (!memchr(string.text, '\\', string.length)) return memcpy(text, string.text + 1, string.length - 2);
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* cJSON writes a global, even when all is well. */
    pthread_mutex_lock(&lock);
    cJSON *decoded = cJSON_ParseWithLength(string.text, string.length);
    pthread_mutex_unlock(&lock);
    if (decoded) memcpy(text, decoded->valuestring, strlen(decoded->valuestring) + 1);
    if (!decoded && !parser->lone_surrogate) parser->lone_surrogate = node;
    cJSON_Delete(decoded);
    return text;
}

#define ZERO_BYTE "found a zero byte; save the file as UTF-8"

static bool expected(parser *parser, const char *wanted) {
    token found = parser->ahead;
    problems *problems = parser->lexer.problems;
    if (found.kind == TOKEN_END) return PROBLEM(problems, found.place, "expected %s, but the input ends", wanted);
    if (!found.text[0]) return PROBLEM(problems, found.place, ZERO_BYTE);
    return PROBLEM(problems, found.place, "expected %s, but found '%.*s'", wanted, quoted_length(found), found.text);
}

/* Also takes +5, .5 and 5., which can mean only one thing. */
static bool parse_number(const char *digits, token word, double *number, problems *problems) {
    if (word.length > NUMBER_BYTES_MAX)
        return PROBLEM(problems, word.place, "a number may have up to %d characters", NUMBER_BYTES_MAX);
    char *end;
    errno = 0;
    *number = strtod(digits, &end);
    if (end != digits + word.length || strspn(digits, "+-.0123456789eE") != word.length)
        return PROBLEM(problems, word.place, "'%.*s' is not a number", quoted_length(word), digits);
    if (errno == ERANGE && (*number == 0 || isinf(*number)))
        return PROBLEM(problems, word.place, "%.*s is beyond the range of a double", quoted_length(word), digits);
    const char *magnitude = digits + strspn(digits, "+-");
    return magnitude[0] != '0' || !isdigit((unsigned char)magnitude[1]) ||
           PROBLEM(problems, word.place, "write %.*s without the leading zero", quoted_length(word), digits);
}

static bool at_comma_in_number(const parser *parser, token so_far) {
    const lexer *lexer = &parser->lexer;
    return parser->ahead.kind == ',' && parser->ahead.text == so_far.text + so_far.length && lexer->next < lexer->end &&
           isdigit((unsigned char)*lexer->next);
}

/* Leaves the node JSON_BROKEN if it fails. */
static bool parse_word(parser *parser, bool in_array, json_node *node, char *text) {
    problems *problems = parser->lexer.problems;
    token word = take_token(parser);
    if (token_is(word, "true") || token_is(word, "false") || token_is(word, "null")) {
        node->type = token_is(word, "null") ? JSON_NULL : JSON_BOOL;
        node->boolean = token_is(word, "true");
        return true;
    }
    if (!word.text[0]) return PROBLEM(problems, word.place, ZERO_BYTE);
    if (!strchr("+-.0123456789", word.text[0]))
        return PROBLEM(problems, word.place, "'%.*s' is not a number, true, false or text in double quotes",
                       quoted_length(word), word.text);
    if (!in_array && at_comma_in_number(parser, word)) {
        while (at_comma_in_number(parser, word)) {
            skip_token(parser);
            word.length += 1 + take_token(parser).length;
        }
        return PROBLEM(problems, word.place,
                       "'%.*s' has a comma in it; write a decimal point, and no thousands separator",
                       quoted_length(word), word.text);
    }
    double number = 0;
    if (!parse_number(memcpy(text, word.text, word.length), word, &number, problems)) return false;
    node->type = JSON_NUMBER;
    node->number = number;
    node->text = text;
    return true;
}

static bool at_next_line_of_series(const parser *parser) {
    return parser->series && parser->ahead.kind == '{' && parser->ahead.place.column == 1;
}

static bool parse_key(parser *parser, token *key) {
    if (!is_scalar(parser->ahead)) return expected(parser, "a key in double quotes");
    if (parser->ahead.kind == TOKEN_WORD && !parser->ahead.text[0]) return expected(parser, "a key");
    *key = take_token(parser);
    if (key->kind == TOKEN_WORD)
        problems_add(parser->lexer.problems, key->place, "the key %.*s needs double quotes", quoted_length(*key),
                     key->text);
    if (parser->ahead.kind != ':') return key->kind == TOKEN_STRING && expected(parser, "':' after the key");
    skip_token(parser);
    return true;
}

static json_node *parse_value(parser *parser, token key, bool in_array, unsigned depth);

static bool parse_container(parser *parser, json_node *node, unsigned depth) {
    problems *problems = parser->lexer.problems;
    char opening = take_token(parser).kind, closing = opening == '[' ? ']' : '}';
    bool is_array = opening == '[', separated = true;
    node->type = is_array ? JSON_ARRAY : JSON_OBJECT;
    if (depth > JSON_DEPTH_MAX) return PROBLEM(problems, node->place, "nested over %d deep", JSON_DEPTH_MAX);
    for (const json_node **link = &node->first; parser->ahead.kind != closing;) {
        if (parser->ahead.kind == TOKEN_END || (!is_array && at_next_line_of_series(parser)))
            return PROBLEM(problems, node->place, "this '%c' is never closed", opening);
        if (!separated) {
            expected(parser, is_array ? "',' or ']'" : "',' or '}'");
            if (parser->ahead.kind != TOKEN_STRING && !(is_array && is_scalar(parser->ahead))) return false;
        }
        token key = {0};
        json_node *item = is_array || parse_key(parser, &key) ? parse_value(parser, key, is_array, depth) : NULL;
        if (!item) return false;
        *link = item;
        link = &item->next;
        node->count++;
        separated = parser->ahead.kind == ',';
        if (separated) skip_token(parser);
    }
    skip_token(parser);
    return true;
}

/* NULL if its structure is beyond mending. A node's key and its text lie just after it. */
static json_node *parse_value(parser *parser, token key, bool in_array, unsigned depth) {
    token first = parser->ahead;
    json_node *node = arena_alloc(parser->arena, 1, sizeof *node + key.length + first.length + 1);
    char *key_text = (char *)(node + 1), *text = key_text + key.length;
    *node = (json_node){JSON_BROKEN, .place = first.place, .key_place = key.place};
    if (key.kind == TOKEN_STRING) node->key = decode(parser, node, key, key_text);
    if (first.kind == '{' || first.kind == '[') return parse_container(parser, node, depth + 1) ? node : NULL;
    if (first.kind == TOKEN_STRING) {
        node->type = JSON_TEXT;
        node->text = decode(parser, node, take_token(parser), text);
    } else if (first.kind == TOKEN_WORD) {
        parse_word(parser, in_array, node, text);
    } else if (first.kind == TOKEN_BROKEN) {
        skip_token(parser);
    } else {
        expected(parser, "a value");
        if (depth == 0 || (first.kind != ',' && first.kind != (in_array ? ']' : '}'))) return NULL;
    }
    return node;
}

static int by_key_then_order(const void *a, const void *b) {
    const json_node *first = *(const json_node *const *)a, *second = *(const json_node *const *)b;
    int order = strcmp(first->key, second->key);
    return order ? order : place_order(first->key_place, second->key_place);
}

static void report_duplicates(const json_node *object, problems *problems) {
    const json_node **sorted = mem_alloc(object->count, sizeof *sorted);
    size_t count = 0;
    for (const json_node *member = object->first; member; member = member->next) sorted[count++] = member;
    qsort(sorted, count, sizeof *sorted, by_key_then_order);
    for (size_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1]->key, sorted[i]->key) == 0)
            problems_add(problems, sorted[i]->key_place, "duplicate key '%s'; it is also on line %" PRIu32,
                         sorted[i]->key, sorted[i - 1]->key_place.line);
    free(sorted);
}

/* Leaves out the members whose keys were faulty, and reports those that are there twice. */
static void check_members(json_node *node, problems *problems) {
    for (const json_node **link = &node->first; *link;) {
        json_node *item = (json_node *)*link;
        check_members(item, problems);
        if (node->type == JSON_ARRAY || item->key) {
            link = &item->next;
        } else {
            *link = item->next;
            node->count--;
        }
    }
    if (node->type == JSON_OBJECT) report_duplicates(node, problems);
}

/* The checks that wait for a whole value. NULL if it is of no use. */
static const json_node *finish(parser *parser, json_node *root) {
    const json_node *faulty = parser->lone_surrogate;
    parser->lone_surrogate = NULL;
    if (root && faulty)
        problems_add(parser->lexer.problems, faulty->place, "a \\u escape is only half of a surrogate pair");
    if (!root || faulty) return NULL;
    check_members(root, parser->lexer.problems);
    return root;
}

static bool start(parser *parser, const char *text, size_t size, const char *source, problems *problems) {
    orr_error error;
    if (text_is_utf16((const uint8_t *)text, size)) {
        if (!text_decode((const uint8_t *)text, size, &parser->converted, &error)) {
            buffer_free(&parser->converted);
            return PROBLEM(problems, (place){source}, "%s", error.message);
        }
        text = (const char *)parser->converted.data;
        size = parser->converted.size;
    }
    if (size == 0) text = "";
    parser->lexer = (lexer){text, text + size, {source, 1, 1}, problems};
    skip_token(parser);
    return true;
}

const json_node *json_parse(const void *bytes, size_t size, const char *source, arena *arena, problems *problems) {
    parser parser = {.arena = arena};
    if (!start(&parser, bytes, size, source, problems)) return NULL;
    const json_node *root = finish(&parser, parse_value(&parser, (token){0}, false, 0));
    if (root && root->type != JSON_BROKEN && parser.ahead.kind != TOKEN_END)
        expected(&parser, "nothing after the end of the value");
    buffer_free(&parser.converted);
    return root;
}

void json_parse_each(const void *bytes, size_t size, const char *source, json_taker *take, void *context,
                     problems *problems) {
    arena arena = {0};
    parser parser = {.series = true, .arena = &arena};
    if (!start(&parser, bytes, size, source, problems)) return;
    while (parser.ahead.kind != TOKEN_END) {
        bool opens = parser.ahead.kind == '{' || parser.ahead.kind == '[' || expected(&parser, "'{'");
        json_node *parsed = opens ? parse_value(&parser, (token){0}, false, 0) : NULL;
        if (finish(&parser, parsed)) take(parsed, context);
        if (parsed && parser.ahead.kind == ',') skip_token(&parser);
        /* After a fault, reading goes on from the next line that starts an object. */
        while (!parsed && parser.ahead.kind != TOKEN_END && !at_next_line_of_series(&parser)) skip_token(&parser);
        arena_free(&arena);
    }
    buffer_free(&parser.converted);
}

#include "proto/json/path.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/nearest.h"
#include "proto/json/value.h"

enum { PATH_BYTES_MAX = 256 };

static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

typedef struct path_parser {
    const char *text, *next;
    arena *arena;
    const path_step **link;
    char table[PATH_BYTES_MAX + 1]; /* The members so far, until they name a table. */
    const orr_schema *rows;         /* Of the list that has been reached, if known. */
    bool in_any_events;             /* The list is events of every type. */
    orr_error error;
} path_parser;

static path_step *add_step(path_parser *parser, path_step step) {
    path_step *added = arena_alloc(parser->arena, 1, sizeof step);
    *added = step;
    *parser->link = added;
    parser->link = &added->next;
    return added;
}

static bool take(path_parser *parser, const char *symbol) {
    parser->next += strspn(parser->next, " ");
    if (strncmp(parser->next, symbol, strlen(symbol)) != 0) return false;
    parser->next += strlen(symbol);
    parser->next += strspn(parser->next, " ");
    return true;
}

static bool expected(path_parser *parser, const char *wanted) {
    return FAIL(&parser->error, "expected %s after '%.*s'", wanted, (int)(parser->next - parser->text), parser->text);
}

static const char *take_text(path_parser *parser, size_t length) {
    parser->next += length;
    return arena_text(parser->arena, parser->next - length, length);
}

static bool is_count(const char *name) {
    return strcmp(name, "count") == 0 || strcmp(name, "length") == 0;
}

static const orr_schema *find_event(path_parser *parser, const char *name) {
    nearest search = {.wanted = name};
    const orr_schema *schema;
    for (int type = 0; (schema = orr_event_schema((orr_event_type)type)); type++) {
        if (strcmp(schema->name, name) == 0) return schema;
        nearest_offer(&search, schema->name);
    }
    error_set(&parser->error, "there is no event '%s'%s", name, search.hint);
    return NULL;
}

static bool choose_event(path_parser *parser, const char *name) {
    parser->in_any_events = false;
    parser->rows = find_event(parser, name);
    return parser->rows != NULL;
}

/* Finds a field of the rows that have been reached. `*field` is NULL where only the dump itself can tell. */
static bool find_field(path_parser *parser, const char *name, const orr_field **field) {
    static const orr_field tick = {.type = ORR_INT}, event = {.type = ORR_TEXT};
    bool of_event = strcmp(parser->table, "events") == 0 && (parser->rows || parser->in_any_events);
    *field = of_event && strcmp(name, "tick") == 0 ? &tick : of_event && strcmp(name, "event") == 0 ? &event : NULL;
    nearest search = {.wanted = name};
    const orr_schema *schema = parser->in_any_events ? orr_event_schema((orr_event_type)0) : parser->rows;
    if (!schema) return true;
    for (int type = 1; schema && !*field; type++) {
        *field = orr_schema_find(schema, name);
        nearest_offer_fields(&search, schema);
        schema = parser->in_any_events ? orr_event_schema((orr_event_type)type) : NULL;
    }
    return *field || FAIL(&parser->error, "%s has no field '%s'%s", parser->rows ? parser->rows->name : "events", name,
                          search.hint);
}

static bool parse_member(path_parser *parser, int reached) {
    const char *name = take_text(parser, strspn(parser->next, NAME_LETTERS));
    if (!*name) return expected(parser, "a name");
    const orr_field *field;
    if (reached == 0 && strcmp(name, "events") == 0) {
        parser->in_any_events = true;
        snprintf(parser->table, sizeof parser->table, "%s", name);
        return true;
    }
    if (parser->in_any_events && reached == (int)strlen("events") && !is_count(name)) {
        add_step(parser,
                 (path_step){STEP_FILTER, "event", .accepted = PATH_EQUAL, .operand = name, .reached = reached});
        return choose_event(parser, name);
    }
    add_step(parser, (path_step){STEP_MEMBER, name, .counts = is_count(name), .reached = reached});
    if (parser->rows || parser->in_any_events) {
        if (!is_count(name) && !find_field(parser, name, &field)) return false;
        parser->rows = NULL;
        parser->in_any_events = false;
        return true;
    }
    size_t used = strlen(parser->table);
    snprintf(parser->table + used, sizeof parser->table - used, "%s%s", used ? "." : "", name);
    const orr_schema *table = orr_state_schema_find(parser->table);
    parser->rows = table && !table->single ? table : NULL;
    return true;
}

static double number_in(const char *text) {
    char *end;
    double number = strtod(text, &end);
    return end != text && !*end ? number : NAN;
}

static bool check_operand(path_parser *parser, const orr_field *field, const char *name, const char *operand) {
    if (field->choices) return orr_field_check(field, (orr_value){.type = ORR_TEXT, .text = operand}, &parser->error);
    if (field->type == ORR_BOOL)
        return !strcmp(operand, "true") || !strcmp(operand, "false") ||
               FAIL(&parser->error, "%s is true or false, not '%s'", name, operand);
    if (field->type == ORR_INT || field->type == ORR_REAL)
        return !isnan(number_in(operand)) || FAIL(&parser->error, "%s is a number, not '%s'", name, operand);
    return field->type == ORR_TEXT || field->type == ORR_BITS || FAIL(&parser->error, "%s is a list", name);
}

static bool take_operand(path_parser *parser, const char **operand) {
    const char quote[] = {*parser->next, '\0'};
    if (quote[0] == '\'' || quote[0] == '"') {
        parser->next++;
        *operand = take_text(parser, strcspn(parser->next, quote));
        return take(parser, quote) || expected(parser, "a closing quote");
    }
    size_t length = strcspn(parser->next, ",]");
    while (length > 0 && parser->next[length - 1] == ' ') length--;
    *operand = take_text(parser, length);
    return !strpbrk(*operand, "=<>") ||
           FAIL(&parser->error, "'%s' holds a comparison; put a comma between filters, or quotes around text",
                *operand);
}

static bool parse_filter(path_parser *parser, int reached) {
    static const struct {
        const char *symbol;
        int accepted;
    } operators[] = {{"==", PATH_EQUAL},
                     {"!=", PATH_LESS | PATH_GREATER},
                     {"<=", PATH_LESS | PATH_EQUAL},
                     {">=", PATH_GREATER | PATH_EQUAL},
                     {"=", PATH_EQUAL},
                     {"<", PATH_LESS},
                     {">", PATH_GREATER}};
    path_step *step = add_step(parser, (path_step){STEP_FILTER, .reached = reached});
    step->name = take_text(parser, strspn(parser->next, NAME_LETTERS));
    if (!*step->name) return expected(parser, "an index or a field");
    for (size_t i = 0; i < COUNT_OF(operators) && !step->accepted; i++)
        if (take(parser, operators[i].symbol)) step->accepted = operators[i].accepted;
    if (!step->accepted) return expected(parser, "=, !=, <, <=, > or >=");
    if (!take_operand(parser, &step->operand)) return false;
    step->number = number_in(step->operand);

    if (parser->in_any_events && strcmp(step->name, "event") == 0)
        return step->accepted == PATH_EQUAL ? choose_event(parser, step->operand)
                                            : find_event(parser, step->operand) != NULL;
    const orr_field *field;
    if (!find_field(parser, step->name, &field)) return false;
    step->unchecked = !field;
    return !field || check_operand(parser, field, step->name, step->operand);
}

static bool parse_brackets(path_parser *parser, int reached) {
    char *end;
    long long index = strtoll(parser->next, &end, 10);
    if (end != parser->next) {
        parser->next = end;
        add_step(parser, (path_step){STEP_INDEX, .index = index, .reached = reached});
    } else {
        do {
            if (!parse_filter(parser, reached)) return false;
        } while (take(parser, ","));
    }
    return take(parser, "]") || expected(parser, "']'");
}

bool path_parse(const char *text, place place, arena *arena, path *path, problems *problems) {
    if (strlen(text) > PATH_BYTES_MAX)
        return PROBLEM(problems, place, "a path may have up to %d bytes", PATH_BYTES_MAX);
    *path = (struct path){.text = arena_text(arena, text, strlen(text))};
    path_parser parser = {.text = text, .next = text, .arena = arena, .link = &path->first};
    bool ok = parse_member(&parser, 0);
    path->into_events = parser.in_any_events;
    path->into_state = strncmp(text, "mode.state", strlen("mode.state")) == 0;
    while (ok && *parser.next) {
        int reached = (int)(parser.next - text);
        if (take(&parser, "."))
            ok = parse_member(&parser, reached);
        else
            ok = take(&parser, "[") ? parse_brackets(&parser, reached) : expected(&parser, "'.' or '['");
    }
    return ok || PROBLEM(problems, place, "%s", parser.error.message);
}

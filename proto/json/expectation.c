#include "proto/json/expectation.h"

#include <math.h>

#include "base/error.h"

static bool read_number(const json_node *object, const char *key, double *number, problems *problems) {
    const json_node *node = json_member(object, key);
    if (node) *number = node->number;
    return !node || json_expect(node, JSON_NUMBER, key, problems);
}

static void append_node(buffer *out, const json_node *node) {
    json_write_node(&(json_writer){.out = out}, NULL, node);
}

static bool check_form(const json_node *object, const expectation *expectation, problems *problems) {
    bool bounded = json_member(object, "min") || json_member(object, "max");
    const json_node *equals = json_member(object, "equals"), *within = json_member(object, "within");
    if (bounded == (equals != NULL))
        return PROBLEM(problems, object->place, "an expectation needs either equals, or else min or max");
    if (expectation->min > expectation->max) return PROBLEM(problems, object->place, "min is above max");
    if (within && (!equals || (equals->type != JSON_NUMBER && equals->type != JSON_ARRAY)))
        return PROBLEM(problems, within->key_place, "within goes with equals and a number, or a list of them");
    return !within || within->number >= 0 || PROBLEM(problems, within->place, "within cannot be negative");
}

bool json_read_expectation(const json_node *object, arena *arena, expectation *expectation, problems *problems) {
    static const char *const keys[] = {"tick", "expect", "min", "max", "equals", "within", NULL};
    *expectation = (struct expectation){.min = -INFINITY, .max = INFINITY};
    bool ok = json_expect_keys(object, keys, problems);
    ok &= read_number(object, "min", &expectation->min, problems);
    ok &= read_number(object, "max", &expectation->max, problems);
    ok &= read_number(object, "within", &expectation->within, problems);
    ok = ok && check_form(object, expectation, problems);

    const json_node *path = json_member(object, "expect"), *equals = json_member(object, "equals");
    ok &= json_expect(path, JSON_TEXT, "expect", problems) &&
          path_parse(path->text, path->place, arena, &expectation->path, problems);
    if (!equals) return ok;
    buffer text = {0};
    append_node(&text, equals);
    expectation->equals = arena_text(arena, (const char *)text.data, text.size);
    buffer_free(&text);
    return ok;
}

/* An object need only have the members that are wanted. */
static bool matches(const json_node *actual, const json_node *wanted, double within) {
    if (!actual) return false;
    /* A 64-bit value is text in a dump, but may be written as a bare number in a script. */
    if (actual->type == JSON_TEXT && wanted->text) return strcmp(actual->text, wanted->text) == 0;
    bool by_key = wanted->type == JSON_OBJECT && wanted->count > 0 && json_has_rows(wanted);
    if (actual->type != wanted->type && !by_key) return false;
    if (wanted->type == JSON_NUMBER) return fabs(actual->number - wanted->number) <= within;
    if (wanted->type == JSON_ARRAY && actual->count != wanted->count) return false;
    const json_node *item = actual->first;
    for (const json_node *part = wanted->first; part; part = part->next, item = item ? item->next : NULL)
        if (!matches(part->key ? json_lua_member(actual, part->key) : item, part, within)) return false;
    return actual->boolean == wanted->boolean;
}

static void append_real(buffer *out, const char *before, double number) {
    buffer_append_text(out, before);
    json_real(&(json_writer){.out = out}, NULL, number);
}

static void describe_wanted(buffer *out, const expectation *expectation) {
    if (expectation->equals) buffer_format(out, "%.160s", expectation->equals);
    if (expectation->within > 0) append_real(out, " within ", expectation->within);
    if (isfinite(expectation->min)) append_real(out, "at least ", expectation->min);
    if (isfinite(expectation->max))
        append_real(out, isfinite(expectation->min) ? " and at most " : "at most ", expectation->max);
}

/* Describes in `found` whatever the path leads to. */
static verdict compare_actual(const expectation *expectation, json_node actual, arena *arena, buffer *found) {
    problems none = {0};
    const char *equals = expectation->equals;
    const json_node *wanted = equals ? json_parse(equals, strlen(equals), NULL, arena, &none) : NULL;
    problems_free(&none);
    bool rows = expectation->path.into_state ? json_has_rows(&actual) : actual.type == JSON_ARRAY;
    if (rows && (!wanted || wanted->type == JSON_NUMBER)) {
        actual = json_count_of(&actual, arena);
    } else if (rows && expectation->path.into_state && json_has_rows(wanted)) {
        append_node(found, &actual);
        return matches(&actual, wanted, expectation->within) ? EXPECTATION_MET : EXPECTATION_FAILED;
    } else if (rows && wanted->type == JSON_OBJECT) {
        if (actual.count != 1) {
            buffer_format(found, "%zu items", (size_t)actual.count);
            return EXPECTATION_FAILED;
        }
        actual = *actual.first;
    }
    append_node(found, &actual);

    json_type wanted_type = wanted ? wanted->type : JSON_NUMBER;
    if (actual.type != wanted_type && !(wanted && wanted->text && actual.type == JSON_TEXT)) return EXPECTATION_INVALID;
    bool met = wanted ? matches(&actual, wanted, expectation->within)
                      : actual.number >= expectation->min && actual.number <= expectation->max;
    return met ? EXPECTATION_MET : EXPECTATION_FAILED;
}

verdict expectation_check(const expectation *expectation, const json_node *root, orr_error *error) {
    arena arena = {0};
    buffer wanted = {0}, found = {0};
    json_node actual;
    path_outcome outcome = path_follow(&expectation->path, root, &arena, &actual, error);
    verdict verdict = outcome == PATH_INVALID ? EXPECTATION_INVALID : EXPECTATION_FAILED;
    describe_wanted(&wanted, expectation);
    if (outcome == PATH_FOUND) {
        verdict = compare_actual(expectation, actual, &arena, &found);
        error_set(error, "%s: expected %s, actual %s%s", expectation->path.text, buffer_text(&wanted),
                  verdict == EXPECTATION_INVALID ? "is of another type: " : "", buffer_text(&found));
    } else if (outcome == PATH_UNMATCHED) {
        error_set(error, "%s: expected %s, but %s", expectation->path.text, buffer_text(&wanted), error->message);
    }
    buffer_free(&wanted);
    buffer_free(&found);
    arena_free(&arena);
    return verdict;
}

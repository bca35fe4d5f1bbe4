#include "proto/json/reader.h"

#include <cJSON.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "base/text.h"
#include "proto/json/tidy.h"

/* Joins cJSON's tree with the tidier's marks, which come in the same order. */
typedef struct builder {
    const mark *mark;
    json_node *node;
    char *text;
    problems *problems;
} builder;

static const char *keep_text(builder *builder, const char *text, size_t length) {
    char *copy = memcpy(builder->text, text, length);
    builder->text += length + 1;
    return copy;
}

static int by_key_then_order(const void *a, const void *b) {
    const json_node *first = *(const json_node *const *)a, *second = *(const json_node *const *)b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first > second) - (first < second);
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

static json_type type_of(const cJSON *item) {
    if (cJSON_IsObject(item)) return JSON_OBJECT;
    if (cJSON_IsArray(item)) return JSON_ARRAY;
    if (cJSON_IsString(item)) return JSON_TEXT;
    if (cJSON_IsNumber(item)) return JSON_NUMBER;
    return cJSON_IsBool(item) ? JSON_BOOL : JSON_NULL;
}

static json_node *build(builder *builder, const cJSON *item) {
    const mark *mark = builder->mark++;
    json_node *node = builder->node++;
    *node = (json_node){.type = mark->broken ? JSON_BROKEN : type_of(item),
                        .boolean = cJSON_IsTrue(item),
                        .number = item->valuedouble,
                        .place = mark->place,
                        .key_place = mark->key_place};
    if (item->string) node->key = keep_text(builder, item->string, strlen(item->string));
    if (node->type == JSON_TEXT) node->text = keep_text(builder, item->valuestring, strlen(item->valuestring));
    if (node->type == JSON_NUMBER) node->text = keep_text(builder, mark->number, mark->number_length);

    const json_node **link = &node->first;
    for (const cJSON *child = item->child; child; child = child->next) {
        bool left_out = builder->mark->key_broken;
        json_node *built = build(builder, child);
        if (left_out) continue;
        *link = built;
        link = &built->next;
        node->count++;
    }
    if (node->type == JSON_OBJECT) report_duplicates(node, builder->problems);
    return node;
}

/* The one fault that tidying leaves to cJSON. */
static void report_lone_surrogate(const tidier *tidier, size_t offset) {
    size_t at = 0;
    while (at + 1 < tidier->mark_count && tidier->marks[at].strict_end <= offset) at++;
    problems_add(tidier->lexer.problems, tidier->marks[at].place, "a \\u escape is only half of a surrogate pair");
}

/* cJSON writes its last error to a global, even when there is none. */
static cJSON *parse_strict(const char *text, size_t size, const char **stop) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    cJSON *tree = cJSON_ParseWithLengthOpts(text, size, stop, false);
    pthread_mutex_unlock(&lock);
    return tree;
}

static const json_node *parse_tidied(const tidier *tidier, arena *arena) {
    const char *strict = (const char *)tidier->strict.data, *stop = strict;
    cJSON *tree = parse_strict(strict, tidier->strict.size, &stop);
    if (!tree) {
        report_lone_surrogate(tidier, (size_t)(stop - strict));
        return NULL;
    }
    size_t text_bytes = tidier->strict.size; /* No string grows by being decoded, and it loses its quotes. */
    for (size_t i = 0; i < tidier->mark_count; i++) text_bytes += tidier->marks[i].number_length + 1;
    builder builder = {tidier->marks, arena_alloc(arena, tidier->mark_count, sizeof(json_node)),
                       arena_alloc(arena, text_bytes, 1), tidier->lexer.problems};
    const json_node *root = build(&builder, tree);
    cJSON_Delete(tree);
    return root;
}

/* UTF-8 is read where it lies, since a dump can be large. */
static bool start_as_utf8(tidier *tidier, const void *bytes, size_t size, const char *source, buffer *converted,
                          problems *problems) {
    orr_error error;
    if (text_is_utf16(bytes, size)) {
        if (!text_decode(bytes, size, converted, &error)) {
            buffer_free(converted);
            return PROBLEM(problems, (place){source}, "%s", error.message);
        }
        bytes = converted->data;
        size = converted->size;
    }
    *tidier = tidier_start(bytes, size, source, problems);
    return true;
}

const json_node *json_parse(const void *bytes, size_t size, const char *source, arena *arena, problems *problems) {
    buffer converted = {0};
    tidier tidier;
    if (!start_as_utf8(&tidier, bytes, size, source, &converted, problems)) return NULL;
    const json_node *root = tidier_take_value(&tidier) ? parse_tidied(&tidier, arena) : NULL;
    if (root && root->type != JSON_BROKEN && tidier.ahead.kind != TOKEN_END)
        tidier_expected(&tidier, "nothing after the end of the value");
    tidier_free(&tidier);
    buffer_free(&converted);
    return root;
}

/* After a fault, reading goes on from the next line that starts an object. */
static void skip_to_next_line(tidier *tidier) {
    while (tidier->ahead.kind != TOKEN_END && (tidier->ahead.kind != '{' || tidier->ahead.place.column != 1))
        tidier_skip_token(tidier);
}

void json_parse_each(const void *bytes, size_t size, const char *source, json_taker *take, void *context,
                     problems *problems) {
    buffer converted = {0};
    tidier tidier;
    if (!start_as_utf8(&tidier, bytes, size, source, &converted, problems)) return;
    tidier.series = true;
    while (tidier.ahead.kind != TOKEN_END) {
        bool opens = tidier.ahead.kind == '{' || tidier.ahead.kind == '[';
        if (!(opens ? tidier_take_value(&tidier) : tidier_expected(&tidier, "'{'"))) {
            skip_to_next_line(&tidier);
            continue;
        }
        arena arena = {0};
        const json_node *value = parse_tidied(&tidier, &arena);
        if (value) take(value, context);
        arena_free(&arena);
        if (tidier.ahead.kind == ',') tidier_skip_token(&tidier);
    }
    tidier_free(&tidier);
    buffer_free(&converted);
}

static const json_node *find_member(const json_node *object, const char *key, size_t length) {
    if (!object || object->type != JSON_OBJECT) return NULL;
    for (const json_node *member = object->first; member; member = member->next)
        if (strncmp(member->key, key, length) == 0 && member->key[length] == '\0') return member;
    return NULL;
}

const json_node *json_member(const json_node *object, const char *key) {
    return find_member(object, key, strlen(key));
}

const json_node *json_path(const json_node *object, const char *path) {
    size_t length = strcspn(path, ".");
    const json_node *member = find_member(object, path, length);
    return path[length] ? json_path(member, path + length + 1) : member;
}

bool json_expect(const json_node *node, json_type type, const char *name, problems *problems) {
    static const char *const type_names[] = {
        [JSON_NULL] = "null", [JSON_BOOL] = "true or false", [JSON_NUMBER] = "a number",
        [JSON_TEXT] = "text", [JSON_ARRAY] = "a list",       [JSON_OBJECT] = "an object"};
    if (node->type == type) return true;
    if (node->type == JSON_BROKEN) return false;
    if (node->type != JSON_TEXT)
        return PROBLEM(problems, node->place, "%s must be %s, not %s", name, type_names[type], type_names[node->type]);
    char *end;
    strtod(node->text, &end);
    bool only_quoted = type == JSON_NUMBER
                           ? end != node->text && !*end
                           : type == JSON_BOOL && (!strcmp(node->text, "true") || !strcmp(node->text, "false"));
    return PROBLEM(problems, node->place, "%s must be %s, not the text \"%.40s\"%s", name, type_names[type], node->text,
                   only_quoted ? "; remove the quotes" : "");
}

bool json_key_listed(const char *key, const char *const *keys) {
    for (; keys && *keys; keys++)
        if (strcmp(*keys, key) == 0) return true;
    return false;
}

bool json_expect_keys(const json_node *object, const char *const *keys, problems *problems) {
    bool ok = true;
    for (const json_node *member = object->first; member; member = member->next) {
        if (json_key_listed(member->key, keys)) continue;
        nearest search = {.wanted = member->key};
        nearest_offer_all(&search, keys);
        ok = PROBLEM(problems, member->key_place, "unknown key '%.80s'%s", member->key, search.hint);
    }
    return ok;
}

static void write_number(json_writer *json, const char *key, const json_node *node) {
    const char *fraction = node->text + strspn(node->text, "-0123456789");
    if (!*fraction || strcmp(fraction, ".0") == 0)
        json_raw(json, key, node->text);
    else
        json_real(json, key, node->number);
}

void json_write_node(json_writer *json, const char *key, const json_node *node) {
    if (node->type == JSON_OBJECT || node->type == JSON_ARRAY) {
        (node->type == JSON_OBJECT ? json_begin_object : json_begin_array)(json, key);
        for (const json_node *item = node->first; item; item = item->next) json_write_node(json, item->key, item);
        (node->type == JSON_OBJECT ? json_end_object : json_end_array)(json);
    } else if (node->type == JSON_NUMBER) {
        write_number(json, key, node);
    } else if (node->type == JSON_BOOL) {
        json_bool(json, key, node->boolean);
    } else {
        json_text(json, key, node->text);
    }
}

/* Reading values and commands: each can hold the other. */
#include "proto/json/value.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "proto/json/keys.h"
#include "proto/json/packed.h"

/* What one value is read with. */
typedef struct reading {
    const char *name;
    arena *arena;
    problems *problems;
} reading;

static bool is_small_whole(double number) {
    return fabs(number) <= (double)ORR_INT_MAX && number == floor(number);
}

static bool read_real(const json_node *node, const reading *reading, double *real) {
    *real = node->number;
    return json_expect(node, JSON_NUMBER, reading->name, reading->problems);
}

static bool read_integer(const json_node *node, const reading *reading, int64_t *integer) {
    if (!json_expect(node, JSON_NUMBER, reading->name, reading->problems)) return false;
    char *end;
    errno = 0;
    *integer = strtoll(node->text, &end, 10);
    if (!*end && !errno) return true;
    if (!is_small_whole(node->number))
        return PROBLEM(reading->problems, node->place, "%s is %.40s, which is %s", reading->name, node->text,
                       node->number == floor(node->number) ? "too large" : "not a whole number");
    *integer = (int64_t)node->number;
    return true;
}

/* From the digits as written, since a double would lose the low bits. */
static bool read_bits(const json_node *node, const reading *reading, uint64_t *bits) {
    if (node->type != JSON_TEXT && !json_expect(node, JSON_NUMBER, reading->name, reading->problems)) return false;
    const char *text = node->text;
    char *end;
    errno = 0;
    *bits = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (end != text && !*end && !errno && !strchr(text, '-')) return true;
    if (node->type == JSON_TEXT || node->number < 0 || !is_small_whole(node->number))
        return PROBLEM(reading->problems, node->place,
                       "%s is '%.40s'; write the digits of a whole number from 0 to %" PRIu64, reading->name, text,
                       UINT64_MAX);
    *bits = (uint64_t)node->number;
    return true;
}

static bool read_point(const json_node *node, const reading *reading, orr_point *point) {
    bool pair = node->type == JSON_ARRAY && node->count == 2, named = node->type == JSON_OBJECT && node->count == 2;
    const json_node *x = pair ? node->first : named ? json_member(node, "x") : NULL;
    const json_node *y = pair ? node->first->next : named ? json_member(node, "y") : NULL;
    if (!x || !y)
        return node->type != JSON_BROKEN && PROBLEM(reading->problems, node->place,
                                                    "each of %s must be [x, y] or {\"x\": x, \"y\": y}", reading->name);
    return read_real(x, reading, &point->x) && read_real(y, reading, &point->y);
}

static bool read_score(const json_node *node, const reading *reading, orr_score *score) {
    const json_node *ship = json_member(node, "ship"), *points = json_member(node, "score");
    if (!ship || !points || node->count != 2)
        return PROBLEM(reading->problems, node->place, "each of %s must have just ship and score", reading->name);
    return read_integer(ship, reading, &score->ship) && read_integer(points, reading, &score->score);
}

static bool read_text(const json_node *node, const reading *reading, const char **text) {
    if (!json_expect(node, JSON_TEXT, reading->name, reading->problems)) return false;
    *text = arena_text(reading->arena, node->text, strlen(node->text));
    return true;
}

static bool read_shape(const json_node *node, const orr_field *list, const reading *reading, orr_command *shape) {
    *shape = orr_command_new(list->item_type);
    return json_expect(node, JSON_OBJECT, "a shape", reading->problems) &&
           json_read_command_fields(node, NULL, reading->arena, shape, reading->problems);
}

static bool read_list(const json_node *node, const orr_field *field, const reading *reading, orr_value *value) {
    static const size_t item_sizes[] = {[ORR_INTS] = sizeof(int64_t),
                                        [ORR_POINTS] = sizeof(orr_point),
                                        [ORR_SHAPES] = sizeof(orr_command),
                                        [ORR_SCORES] = sizeof(orr_score),
                                        [ORR_TEXTS] = sizeof(char *)};
    if (!json_expect(node, JSON_ARRAY, reading->name, reading->problems)) return false;
    if (node->count > field->length_max)
        return PROBLEM(reading->problems, node->place, "%s has %zu items; the limit is %zu", reading->name, node->count,
                       field->length_max);
    char *slot = arena_alloc(reading->arena, node->count, item_sizes[field->type]);
    value->integers = (const void *)slot; /* And so whichever member of the union fits. */
    value->count = node->count;
    bool ok = true;
    for (const json_node *item = node->first; item; item = item->next, slot += item_sizes[field->type]) {
        if (field->type == ORR_INTS) ok &= read_integer(item, reading, (void *)slot);
        if (field->type == ORR_POINTS) ok &= read_point(item, reading, (void *)slot);
        if (field->type == ORR_SHAPES) ok &= read_shape(item, field, reading, (void *)slot);
        if (field->type == ORR_TEXTS) ok &= read_text(item, reading, (void *)slot);
        if (field->type == ORR_SCORES) ok &= read_score(item, reading, (void *)slot);
    }
    return ok;
}

static bool read_scalar(const json_node *node, const reading *reading, orr_value *value) {
    if (node->type == JSON_BOOL) *value = (orr_value){ORR_BOOL, .boolean = node->boolean};
    if (node->type == JSON_NUMBER) *value = (orr_value){ORR_REAL, .real = node->number};
    if (node->type == JSON_TEXT) value->type = ORR_TEXT;
    if (value->type != ORR_ANY) return value->type != ORR_TEXT || read_text(node, reading, &value->text);
    return node->type != JSON_BROKEN &&
           PROBLEM(reading->problems, node->place, "%s must be a number, true or false, or text", reading->name);
}

static bool read_table(const json_node *node, const reading *reading, orr_value *value) {
    if (node->type != JSON_ARRAY && !json_expect(node, JSON_OBJECT, reading->name, reading->problems)) return false;
    buffer packed = {0};
    json_pack_node(&packed, node);
    orr_error error;
    bool read = packed_read_table(packed.data, packed.size, reading->arena, value, &error);
    buffer_free(&packed);
    return read || PROBLEM(reading->problems, node->place, "%s: %s", reading->name, error.message);
}

static bool convert(const json_node *node, const orr_field *field, const reading *reading, orr_value *value) {
    *value = (orr_value){.type = field->type};
    switch (field->type) {
    case ORR_BOOL:
        value->boolean = node->boolean;
        return json_expect(node, JSON_BOOL, reading->name, reading->problems);
    case ORR_INT:
        return read_integer(node, reading, &value->integer);
    case ORR_REAL:
        return read_real(node, reading, &value->real);
    case ORR_BITS:
        return read_bits(node, reading, &value->bits);
    case ORR_TEXT:
        return read_text(node, reading, &value->text);
    case ORR_ANY:
        return read_scalar(node, reading, value);
    case ORR_TABLE:
        return read_table(node, reading, value);
    case ORR_NONE:
        return PROBLEM(reading->problems, node->place, "%s has no type of its own to be read as", reading->name);
    default:
        return read_list(node, field, reading, value);
    }
}

bool json_read_value(const json_node *node, const orr_field *field, const char *name, arena *arena, orr_value *value,
                     problems *problems) {
    if (!convert(node, field, &(reading){name, arena, problems}, value)) return false;
    orr_field named = *field;
    named.name = name;
    orr_error error;
    return orr_field_check(&named, *value, &error) || PROBLEM(problems, node->place, "%s", error.message);
}

static bool spells_scalar(const char *word) {
    char *end;
    strtod(word, &end);
    bool is_number = end != word && !*end && strchr("-0123456789", word[0]);
    return is_number || word[0] == '"' || strcmp(word, "true") == 0 || strcmp(word, "false") == 0;
}

bool json_read_word(const char *word, place place, const orr_field *field, const char *name, arena *arena,
                    orr_value *value, problems *problems) {
    bool is_text = field->type == ORR_TEXT || (field->type == ORR_BITS && word[0] != '"');
    if (field->type == ORR_ANY) is_text = !spells_scalar(word);
    const json_node text = {.type = JSON_TEXT, .text = word, .place = place};
    if (is_text) return json_read_value(&text, field, name, arena, value, problems);
    if (field->type == ORR_TEXTS && *word && !strpbrk(word, "[,\"")) /* A list of one. */
        return json_read_value(&(json_node){.type = JSON_ARRAY, .first = &text, .count = 1, .place = place}, field,
                               name, arena, value, problems);

    /* Lines and columns within a word would only puzzle, so its problems are gathered and given the word's place. */
    struct problems inner = {0};
    const json_node *node = json_parse(word, strlen(word), NULL, arena, &inner);
    bool parsed = inner.count == 0;
    if (parsed && json_read_value(node, field, name, arena, value, &inner)) return true;
    orr_error error;
    problems_to_error(&inner, &error);
    problems_free(&inner);
    return PROBLEM(problems, place, "%s%s%s", parsed ? "" : name, parsed ? "" : ": ", error.message);
}

/* The value of a `set` has the type of the tunable that its key names. */
static bool read_tunable_value(const json_node *object, const json_node *member, arena *arena, orr_value *value,
                               problems *problems) {
    const json_node *key = json_member(object, "key");
    if (!key || key->type != JSON_TEXT) return false; /* Reported as a fault of the key's. */
    const orr_field *tunable = json_find_tunable(key->text, key->place, problems);
    return tunable && json_read_value(member, tunable, key->text, arena, value, problems);
}

static bool is_bit(const json_node *node) {
    return node->type == JSON_NUMBER && (node->number == 0 || node->number == 1);
}

static bool read_member(const json_node *object, const json_node *member, const orr_field *field, arena *arena,
                        orr_value *value, problems *problems) {
    if (field->type == ORR_ANY) return read_tunable_value(object, member, arena, value, problems);
    if (field->type != ORR_BOOL || !is_bit(member))
        return json_read_value(member, field, field->name, arena, value, problems);
    *value = (orr_value){ORR_BOOL, .boolean = member->number == 1};
    return true;
}

static bool read_field(const json_node *object, const orr_field *field, arena *arena, orr_command *command,
                       problems *problems) {
    const json_node *member = json_member(object, field->name);
    if (!member)
        return !field->required || PROBLEM(problems, object->place, "%s needs \"%s\"",
                                           orr_command_schema(command->type)->name, field->name);
    orr_value value;
    if (!read_member(object, member, field, arena, &value, problems)) return false;
    orr_error error;
    return orr_command_set(command, field, value, &error) || PROBLEM(problems, member->place, "%s", error.message);
}

static bool check_keys(const json_node *object, const orr_schema *schema, const char *const *other_keys,
                       problems *problems) {
    bool ok = true;
    for (const json_node *member = object->first; member; member = member->next) {
        if (orr_schema_find(schema, member->key) || json_key_listed(member->key, other_keys)) continue;
        if (strcmp(member->key, "cmd") == 0 && member->type == JSON_TEXT && strcmp(member->text, schema->name) == 0)
            continue;
        nearest search = {.wanted = member->key};
        nearest_offer_fields(&search, schema);
        nearest_offer_all(&search, other_keys);
        ok = PROBLEM(problems, member->key_place, "%s has no field '%.80s'%s", schema->name, member->key, search.hint);
    }
    return ok;
}

bool json_read_command_fields(const json_node *object, const char *const *other_keys, arena *arena,
                              orr_command *command, problems *problems) {
    const orr_schema *schema = orr_command_schema(command->type);
    bool ok = check_keys(object, schema, other_keys, problems);
    for (size_t i = 0; i < schema->field_count; i++)
        ok &= read_field(object, orr_schema_field(schema, i), arena, command, problems);
    orr_error error;
    if (!ok || orr_command_check(command, &error)) return ok;
    const json_node *culprit = json_member(object, error.field);
    return PROBLEM(problems, (culprit ? culprit : object)->place, "%s", error.message);
}

bool json_read_command_type(const json_node *object, orr_command_type *type, problems *problems) {
    if (!json_expect(object, JSON_OBJECT, "a command", problems)) return false;
    const json_node *name = json_member(object, "cmd");
    if (!name) return PROBLEM(problems, object->place, "a command needs \"cmd\"");
    if (!json_expect(name, JSON_TEXT, "cmd", problems)) return false;
    if (orr_command_find(name->text, type)) return true;
    nearest search = {.wanted = name->text};
    const orr_schema *schema;
    for (int i = 0; (schema = orr_command_schema((orr_command_type)i)); i++) nearest_offer(&search, schema->name);
    return PROBLEM(problems, name->place, "unknown command '%.80s'%s", name->text, search.hint);
}

bool json_read_command(const json_node *object, const char *const *other_keys, arena *arena, orr_command *command,
                       problems *problems) {
    orr_command_type type;
    if (!json_read_command_type(object, &type, problems)) return false;
    *command = orr_command_new(type);
    return json_read_command_fields(object, other_keys, arena, command, problems);
}

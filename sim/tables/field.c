#include "sim/tables/field.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "sim/support/refusal.h"

/* clang-format off */
#define DEADLY_KIND KIND
#define KIND(id, name) [ORR_##id] = #name,
const char *const kind_names[] = {
#include "sim/tables/kinds.def"
    [ORR_KIND_COUNT] = NULL,
};
#undef KIND
#undef DEADLY_KIND

#define KIND(id, name)
#define DEADLY_KIND(id, name) [ORR_CAUSE_##id] = #name,
const char *const cause_names[ORR_KIND_COUNT + 3] = { /* The unused ones end the list. */
    [ORR_CAUSE_COMMAND] = "command",
    [ORR_CAUSE_BLAST] = "blast",
    [ORR_CAUSE_STRIKE] = "strike",
    [ORR_CAUSE_EFFECT] = "effect",
#include "sim/tables/kinds.def"
};
/* clang-format on */

const char *const layer_names[] = {"piece", "floater", "wall", NULL};

const char *orr_version(void) {
    return ORRERY_VERSION;
}

uint32_t orr_rules_revision(void) {
    return RULES_REVISION;
}

const char *orr_kind_name(orr_kind kind) {
    return (size_t)kind < COUNT_OF(kind_names) ? kind_names[kind] : NULL;
}

const orr_field *orr_schema_field(const orr_schema *info, size_t index) {
    return index < info->field_count ? &((const schema *)info)->fields[index].info : NULL;
}

const orr_field *orr_schema_find(const orr_schema *schema, const char *name) {
    for (size_t i = 0; i < schema->field_count; i++)
        if (strcmp(orr_schema_field(schema, i)->name, name) == 0) return orr_schema_field(schema, i);
    return NULL;
}

/* NULL for an enum that is out of range. */
static const char *choice_at(const char *const *choices, unsigned index) {
    for (; *choices && index > 0; index--) choices++;
    return *choices;
}

/* The index of the closing NULL if it is not there. */
static unsigned choice_index(const char *const *choices, const char *text) {
    unsigned index = 0;
    while (choices[index] && strcmp(choices[index], text) != 0) index++;
    return index;
}

_Static_assert(offsetof(color_list, items) == offsetof(int_list, items), "both are read as ORR_INTS");
_Static_assert(offsetof(recent_ids, items) == offsetof(int_list, items), "both are read as ORR_INTS");

/* Every other list is the address of its items, and then their count. */
#define COUNT_OFFSET offsetof(orr_points, count)
_Static_assert(offsetof(orr_texts, count) == COUNT_OFFSET && offsetof(orr_table, size) == COUNT_OFFSET &&
                   offsetof(shape_list, count) == COUNT_OFFSET && offsetof(score_list, count) == COUNT_OFFSET,
               "all are read alike");

orr_value field_load(const field *field, const void *member) {
    orr_value value = {.type = field->info.type};
    switch (value.type) {
    case ORR_NONE:
        break;
    case ORR_BOOL:
        value.boolean = *(const bool *)member;
        break;
    case ORR_INT:
        value.integer = *(const int64_t *)member;
        break;
    case ORR_REAL:
        value.real = *(const double *)member;
        break;
    case ORR_BITS:
        value.bits = *(const uint64_t *)member;
        break;
    case ORR_TEXT:
        value.text = field->info.choices ? choice_at(field->info.choices, *(const unsigned *)member) : member;
        if (field->pointer) value.text = *(const char *const *)member ? *(const char *const *)member : "";
        break;
    case ORR_INTS:
        value.integers = (const int64_t *)((const char *)member + offsetof(int_list, items));
        value.count = *(const size_t *)member;
        break;
    case ORR_TEXTS:
    case ORR_TABLE:
    case ORR_POINTS:
    case ORR_SHAPES:
    case ORR_SCORES:
        memcpy(&value.bytes, member, sizeof value.bytes);
        value.count = *(const size_t *)((const char *)member + COUNT_OFFSET);
        break;
    case ORR_ANY:
        value = *(const orr_value *)member;
        if (field->info.length_max && value.type == ORR_TEXT) value.text = ((const held_value *)member)->text;
        break;
    }
    return value;
}

static int64_t integer_in(orr_value value) {
    return value.type == ORR_INT ? value.integer : (int64_t)value.real;
}

static orr_value hold(held_value *held, orr_value value) {
    if (value.type == ORR_TEXT) memmove(held->text, value.text, strlen(value.text) + 1);
    return value.type == ORR_INT ? (orr_value){ORR_REAL, .real = number_in(value)} : value;
}

void field_store(const field *field, void *member, orr_value value) {
    switch (field->info.type) {
    case ORR_BOOL:
        *(unsigned char *)member = value.type == ORR_NONE ? ORR_AS_IT_IS : value.boolean;
        break;
    case ORR_INT:
        *(int64_t *)member = integer_in(value);
        break;
    case ORR_REAL:
        *(double *)member = number_in(value);
        break;
    case ORR_BITS:
        *(uint64_t *)member = value.type == ORR_BITS ? value.bits : (uint64_t)integer_in(value);
        break;
    case ORR_TEXT:
        if (field->info.choices)
            *(unsigned *)member = choice_index(field->info.choices, value.text);
        else
            memmove(member, value.text, strlen(value.text) + 1);
        break;
    case ORR_INTS:
        *(size_t *)member = value.count;
        if (value.count)
            memmove((char *)member + offsetof(int_list, items), value.integers, value.count * sizeof(int64_t));
        break;
    case ORR_TEXTS:
    case ORR_TABLE:
    case ORR_POINTS:
    case ORR_SHAPES:
        memcpy(member, &value.bytes, sizeof value.bytes);
        *(size_t *)((char *)member + COUNT_OFFSET) = value.count;
        break;
    case ORR_ANY:
        *(orr_value *)member = field->info.length_max ? hold(member, value) : value;
        break;
    case ORR_NONE:
    case ORR_SCORES:
        break;
    }
}

orr_value field_value(const orr_field *field, double number) {
    orr_value value = {.type = field->type == ORR_ANY ? ORR_NONE : field->type};
    if (value.type == ORR_BOOL && number == ORR_AUTO) value.type = ORR_NONE;
    if (value.type == ORR_BOOL) value.boolean = number != 0;
    if (value.type == ORR_INT) value.integer = (int64_t)number;
    if (value.type == ORR_REAL) value.real = number;
    if (value.type == ORR_BITS) value.bits = (uint64_t)number;
    if (value.type == ORR_TEXT)
        value.text = field->choices ? field->choices[(size_t)number] : number == ORR_AUTO ? ORR_AUTO_NAME : "";
    return value;
}

orr_value field_default(const orr_field *field, uint32_t revision) {
    return field_value(field,
                       field->since > revision || field->initial_since > revision ? field->legacy : field->initial);
}

void fields_store_defaults(const schema *form, void *owner, uint32_t revision) {
    for (size_t i = 0; i < form->info.field_count; i++) {
        const field *row = &form->fields[i];
        if (row->info.initial != 0 || row->info.legacy != 0)
            field_store(row, (char *)owner + row->offset, field_default(&row->info, revision));
    }
}

static bool check_range(const orr_field *field, const char *name, const char *verb, double number, orr_error *error) {
    bool whole = field->type == ORR_INT || field->type == ORR_INTS;
    /* This form also refuses NaN. */
    if (number >= field->min && number <= field->max && (!whole || number == floor(number))) return true;
    char shown[32];
    snprintf(shown, sizeof shown, "%.15g", number);
    if (strtod(shown, NULL) != number) snprintf(shown, sizeof shown, "%.17g", number);
    return REFUSE(error, name, "%s %s %s; choose %s%.16g to %.16g", name, verb, shown,
                  whole ? "a whole number from " : "", field->min, field->max);
}

static bool check_bits(const char *name, orr_value value, orr_error *error) {
    if (value.type == ORR_BITS || (value.type == ORR_INT && value.integer >= 0)) return true;
    if (value.type == ORR_REAL && value.real >= 0 && value.real <= (double)ORR_INT_MAX &&
        value.real == floor(value.real))
        return true;
    return REFUSE(error, name, "%s must be a whole number from 0 to 18446744073709551615", name);
}

static bool check_choice(const orr_field *field, const char *name, const char *text, orr_error *error) {
    if (text && field->choices[choice_index(field->choices, text)]) return true;
    char list[256] = "";
    for (const char *const *choice = field->choices; *choice; choice++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ", " : "", *choice);
    return REFUSE(error, name, "%s is \"%.64s\"; choose one of %s", name, text ? text : "?", list);
}

static bool check_text(const orr_field *field, const char *name, const char *text, orr_error *error) {
    if (field->choices) return check_choice(field, name, text, error);
    size_t length = text ? strnlen(text, field->length_max + 1) : 0;
    if (length > field->length_max) return REFUSE(error, name, "%s is longer than %zu bytes", name, field->length_max);
    if (!text || length < field->length_min) return REFUSE(error, name, "%s is empty or too short", name);
    return utf8_is_printable(text) || REFUSE(error, name, "%s must be UTF-8 without control characters", name);
}

static bool check_item(const orr_field *list, const char *name, size_t index, const orr_command *item,
                       orr_error *error) {
    const command_def *def = (const void *)((const char *)list->item - offsetof(command_def, schema));
    orr_error cause;
    if (item->type != list->item_type)
        return REFUSE(error, name, "%s[%zu] is not an %s command", name, index, list->item->name);
    return command_check(def, item, &cause) || REFUSE(error, name, "%s[%zu]: %s", name, index, cause.message);
}

static bool check_listed_text(const orr_field *list, const char *name, size_t index, const char *text,
                              orr_error *error) {
    char item[ORR_KEY_SIZE];
    snprintf(item, sizeof item, "item %zu of %s", index + 1, name);
    orr_field each = {.length_min = (size_t)list->min, .length_max = (size_t)list->max};
    orr_error cause;
    return check_text(&each, item, text, &cause) || REFUSE(error, name, "%s", cause.message);
}

static bool check_list(const orr_field *field, const char *name, orr_value list, orr_error *error) {
    if (list.count < field->length_min || list.count > field->length_max)
        return REFUSE(error, name, "%s has %zu items; give %zu to %zu", name, list.count, field->length_min,
                      field->length_max);
    bool good = true;
    for (size_t i = 0; good && i < list.count; i++) {
        if (list.type == ORR_INTS) good = check_range(field, name, "holds", (double)list.integers[i], error);
        if (list.type == ORR_SHAPES) good = check_item(field, name, i, &list.shapes[i], error);
        if (list.type == ORR_TEXTS) good = check_listed_text(field, name, i, list.texts[i], error);
        if (list.type == ORR_POINTS)
            good = check_range(field, name, "holds", list.points[i].x, error) &&
                   check_range(field, name, "holds", list.points[i].y, error);
    }
    return good;
}

static bool check_held(const orr_field *field, const char *name, orr_value value, orr_error *error) {
    if (value.type == ORR_INT || value.type == ORR_REAL) return check_range(field, name, "is", number_in(value), error);
    if (value.type == ORR_TEXT) return check_text(field, name, value.text, error);
    return value.type == ORR_BOOL || REFUSE(error, name, "%s must be a number, true or false, or text", name);
}

bool field_check_named(const orr_field *field, const char *name, orr_value value, orr_error *error) {
    static const char *const wanted[] = {
        [ORR_NONE] = "left out",
        [ORR_BOOL] = "true or false",
        [ORR_INT] = "a whole number",
        [ORR_REAL] = "a number",
        [ORR_TEXT] = "text",
        [ORR_INTS] = "a list of whole numbers",
        [ORR_POINTS] = "a list of [x, y] points",
        [ORR_SHAPES] = "a list of shapes",
        [ORR_TEXTS] = "a list of texts",
        [ORR_SCORES] = "a list of scores",
        [ORR_TABLE] = "a table",
    };
    if (field->type == ORR_ANY) return !field->length_max || check_held(field, name, value, error);
    if (field->type == ORR_BITS) return check_bits(name, value, error);
    if ((field->type == ORR_INT || field->type == ORR_REAL) && (value.type == ORR_INT || value.type == ORR_REAL))
        return check_range(field, name, "is", number_in(value), error);
    if (value.type != field->type) return REFUSE(error, name, "%s must be %s", name, wanted[field->type]);
    if (value.type == ORR_TEXT) return check_text(field, name, value.text, error);
    if (value.type == ORR_TABLE)
        return value.count <= ORR_TABLE_BYTES_MAX ||
               REFUSE(error, name, "%s has %zu bytes; the limit is %d", name, value.count, ORR_TABLE_BYTES_MAX);
    return value.type == ORR_BOOL || check_list(field, name, value, error);
}

bool orr_field_check(const orr_field *field, orr_value value, orr_error *error) {
    return field_check_named(field, field->name, value, error);
}

static bool is_legacy(const orr_field *field, orr_value value) {
    orr_value legacy = field_value(field, field->legacy);
    if (value.type == ORR_NONE) return field->legacy == ORR_AUTO;
    if (value.type == ORR_INT || value.type == ORR_REAL) return number_in(value) == field->legacy;
    if (value.type == ORR_BOOL) return value.boolean == legacy.boolean;
    if (value.type == ORR_BITS) return value.bits == legacy.bits;
    return value.type == ORR_TEXT ? strcmp(value.text, legacy.text) == 0 : value.count == 0;
}

bool field_check_revision(const orr_field *field, const char *name, orr_value value, uint32_t revision,
                          orr_error *error) {
    return field->since <= revision || is_legacy(field, value) ||
           REFUSE(error, name, NEEDS_REVISION, name, field->since, revision);
}

orr_texts texts_copy(orr_texts texts) {
    size_t bytes = texts.count * sizeof(char *);
    for (size_t i = 0; i < texts.count; i++) bytes += strlen(texts.items[i]) + 1;
    const char **items = mem_alloc(bytes, 1);
    char *end = (char *)(items + texts.count);
    for (size_t i = 0; i < texts.count; i++) {
        size_t size = strlen(texts.items[i]) + 1;
        items[i] = memcpy(end, texts.items[i], size);
        end += size;
    }
    return (orr_texts){items, texts.count};
}

orr_value orr_command_get(const orr_command *command, const orr_field *field) {
    const void *member = (const char *)command + field_of(field)->offset;
    if (field->initial == ORR_AUTO && (field->type == ORR_TEXT   ? name_is_left_out(member)
                                       : field->type == ORR_BOOL ? *(const orr_switch *)member == ORR_AS_IT_IS
                                                                 : *(const double *)member == ORR_AUTO))
        return (orr_value){.type = ORR_NONE};
    return field_load(field_of(field), member);
}

bool command_check(const command_def *def, const orr_command *command, orr_error *error) {
    for (size_t i = 0; i < def->schema.info.field_count; i++) {
        const orr_field *row = &def->schema.fields[i].info;
        orr_value value = orr_command_get(command, row);
        if (value.type != ORR_NONE && !orr_field_check(row, value, error)) return false;
    }
    return !def->check || def->check(command, error);
}

/* What the tables share: a row says where a member lives, and its type is read off the member itself. */
#pragma once

#include <string.h>

#include "sim/orrery.h"

/* Raise this with any change to the rules or the tables, and give new rows `.since` and `.legacy`. */
#define RULES_REVISION 3

/* Takes what is too new, the revision that added it, and the world's. */
#define NEEDS_REVISION "%s needs rules revision %" PRIu32 ", and this world plays under %" PRIu32

#define INTS_MAX 256

typedef struct int_list {
    size_t count;
    int64_t items[INTS_MAX];
} int_list;

/* An int_list with room for only red, green and blue. Its row's `length_max` must be 3. */
typedef struct color_list {
    size_t count;
    int64_t items[3];
} color_list;

#define RECENT_IDS_MAX 16

/* The same, with room for a few ids. Its row's `length_max` must be RECENT_IDS_MAX. */
typedef struct recent_ids {
    size_t count;
    int64_t items[RECENT_IDS_MAX];
} recent_ids;

typedef struct shape_list {
    orr_command *items;
    size_t count;
} shape_list;

#define HELD_TEXT_SIZE 256

/* What an ORR_ANY row with a `length_max` holds: a bool, a real, or text in place. */
typedef struct held_value {
    orr_value value;
    char text[HELD_TEXT_SIZE];
} held_value;

typedef __typeof__((orr_event){0}.scores) score_list;

typedef struct field {
    orr_field info; /* First, so that a public row leads back to this one. */
    size_t offset;
    size_t array, stride; /* Entity state: where the world keeps the array's address, and the size of an item. */
    bool pointer;         /* Text that is pointed to, rather than held in place. Only events have it. */
} field;

typedef struct schema {
    orr_schema info;
    const field *fields;
} schema;

struct command_call;

typedef struct command_def {
    bool (*apply)(const struct command_call *call);              /* Makes every refusal before it changes anything. */
    bool (*check)(const orr_command *command, orr_error *error); /* What relates its fields; may be NULL. */
    schema schema;
    uint32_t since; /* The rules revision that added it, if that is later than its kind's. */
} command_def;

/* An enum is text to the outside world: one of the row's `choices`. */
/* clang-format off */
#define TYPE_OF(member) _Generic(member, \
    bool: ORR_BOOL, unsigned char: ORR_BOOL, int64_t: ORR_INT, double: ORR_REAL, uint64_t: ORR_BITS, char *: ORR_TEXT, unsigned: ORR_TEXT, \
    int_list: ORR_INTS, orr_points: ORR_POINTS, shape_list: ORR_SHAPES, score_list: ORR_SCORES, orr_value: ORR_ANY, \
    color_list: ORR_INTS, recent_ids: ORR_INTS, orr_texts: ORR_TEXTS, const char *: ORR_TEXT, orr_table: ORR_TABLE)

/* What follows `member` initialises the rest of the orr_field. */
#define FIELD(name_, owner, member, ...) \
    {{.name = name_, .type = TYPE_OF(((owner *)0)->member), __VA_ARGS__}, .offset = offsetof(owner, member), \
     .pointer = _Generic(((owner *)0)->member, const char *: true, default: false)}
#define RANGE(low, high) .min = (double)(low), .max = (double)(high)

/* The rows follow the name and the description. */
#define SCHEMA(name_, doc_, ...) \
    {{.name = name_, .doc = doc_, .field_count = sizeof((const field[]){__VA_ARGS__}) / sizeof(field)}, \
     (const field[]){__VA_ARGS__}}
/* clang-format on */

static inline const field *field_of(const orr_field *info) {
    return (const field *)info;
}

static inline double number_in(orr_value value) {
    return value.type == ORR_INT ? (double)value.integer : value.real;
}

static inline bool name_is_left_out(const char *name) {
    return strcmp(name, ORR_AUTO_NAME) == 0;
}

orr_value field_load(const field *field, const void *member);
/* The value has passed orr_field_check. Text and lists of integers are copied; other lists are borrowed. */
void field_store(const field *field, void *member, orr_value value);
/* The row's `initial` or `legacy` as a value. Text and lists are empty. */
orr_value field_value(const orr_field *field, double number);
/* The default, or the legacy value if the row or its default is newer than `revision`. */
orr_value field_default(const orr_field *field, uint32_t revision);
/* Those that are not zero or empty. */
void fields_store_defaults(const schema *form, void *owner, uint32_t revision);
/* orr_field_check, for a field that the user knows as `name`. */
bool field_check_named(const orr_field *field, const char *name, orr_value value, orr_error *error);

/* For a row that is newer than `revision`: refuses any value but the one that those rules take it to have. */
bool field_check_revision(const orr_field *field, const char *name, orr_value value, uint32_t revision,
                          orr_error *error);
/* One allocation, which freeing `items` frees. */
orr_texts texts_copy(orr_texts texts);

/* Everything that can be checked without a world. */
bool command_check(const command_def *def, const orr_command *command, orr_error *error);

extern const char *const kind_names[];
extern const char *const cause_names[];
extern const char *const layer_names[];

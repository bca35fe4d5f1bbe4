/* Whether two values are the same. */
#include <string.h>

#include "sim/registry.h"

static bool shapes_equal(const orr_command *a, const orr_command *b) {
    const orr_field *field;
    for (size_t i = 0; (field = orr_schema_field(&declared_command(a->type, NULL)->schema.info, i)); i++)
        if (!orr_value_equal(orr_command_get(a, field), orr_command_get(b, field))) return false;
    return true;
}

static bool items_equal(orr_value a, orr_value b, size_t i) {
    switch (a.type) {
    case ORR_INTS:
        return a.integers[i] == b.integers[i];
    case ORR_POINTS:
        return a.points[i].x == b.points[i].x && a.points[i].y == b.points[i].y;
    case ORR_TEXTS:
        return strcmp(a.texts[i], b.texts[i]) == 0;
    case ORR_TABLE:
        return a.bytes[i] == b.bytes[i];
    case ORR_SHAPES:
        return shapes_equal(&a.shapes[i], &b.shapes[i]);
    case ORR_SCORES:
        return a.scores[i].ship == b.scores[i].ship && a.scores[i].score == b.scores[i].score;
    default:
        return true;
    }
}

bool orr_value_equal(orr_value a, orr_value b) {
    if (a.type != b.type)
        return (a.type == ORR_INT || a.type == ORR_REAL) && (b.type == ORR_INT || b.type == ORR_REAL) &&
               number_in(a) == number_in(b);
    switch (a.type) {
    case ORR_BOOL:
        return a.boolean == b.boolean;
    case ORR_INT:
        return a.integer == b.integer;
    case ORR_REAL:
        return a.real == b.real;
    case ORR_BITS:
        return a.bits == b.bits;
    case ORR_TEXT:
        return strcmp(a.text, b.text) == 0;
    default:
        break;
    }
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++) equal = items_equal(a, b, i);
    return equal;
}

#include "proto/wire/own.h"

#include <stdlib.h>

#include "base/maths.h"
#include "proto/wire/entity.h"

/* Beyond anything in a world, and small enough that a step cannot overflow. */
#define NUMBER_MAX 1e16
#define SHAPE_HEAD_ITEMS 7
#define OWN_ITEMS_MIN 9 /* After these, trailing zeros are left out. */

/* clang-format off */
#define RULE(member) {#member, ORR_WIRE_REAL, offsetof(orr_flight_rules, member)}
static const orr_wire_field rule_fields[] = {
    {"revision", ORR_WIRE_ENUM, offsetof(orr_flight_rules, revision)},
    RULE(dt), RULE(width), RULE(height), RULE(arena_x), RULE(arena_y), RULE(arena_half), RULE(radius),
    RULE(restitution), RULE(friction), RULE(thrust), RULE(max_speed), RULE(turn_rate), RULE(rest_speed), RULE(drag),
};
/* clang-format on */
static const orr_wire_layout rules_layout = {rule_fields, COUNT_OF(rule_fields)};

static void pack_numbers(buffer *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(numbers[i]) < INT32_MAX && numbers[i] == floor(numbers[i]))
            pack_int(out, (int64_t)numbers[i]);
        else
            pack_real(out, numbers[i]);
    }
}

static bool unpack_number(const msgpack_object *item, double *number) {
    return unpack_real(item, number) && fabs(*number) <= NUMBER_MAX;
}

static bool unpack_numbers(const msgpack_object *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!unpack_number(unpack_item(list, i), &numbers[i])) return false;
    return true;
}

static double load(const void *owner, const orr_wire_field *field) {
    const void *member = (const char *)owner + field->offset;
    if (field->form == ORR_WIRE_REAL) return *(const double *)member;
    if (field->form == ORR_WIRE_INT) return (double)*(const int64_t *)member;
    return field->form == ORR_WIRE_ENUM ? *(const uint32_t *)member : *(const bool *)member;
}

/* False if the member cannot hold it. */
static bool store(void *owner, const orr_wire_field *field, double number) {
    void *member = (char *)owner + field->offset;
    if (field->form == ORR_WIRE_REAL)
        *(double *)member = number;
    else if (field->form == ORR_WIRE_INT)
        *(int64_t *)member = (int64_t)number;
    else if (field->form == ORR_WIRE_ENUM)
        *(uint32_t *)member = (uint32_t)clamp(number, 0, UINT32_MAX);
    else
        *(bool *)member = number != 0;
    return load(owner, field) == number;
}

static void pack_fields(buffer *out, orr_wire_layout layout, const void *owner) {
    pack_array(out, layout.count);
    for (size_t i = 0; i < layout.count; i++) pack_numbers(out, &(double){load(owner, &layout.fields[i])}, 1);
}

static bool unpack_fields(const msgpack_object *list, orr_wire_layout layout, void *owner) {
    double number = 0;
    for (size_t i = 0; i < layout.count; i++)
        if (!unpack_number(unpack_item(list, i), &number) || !store(owner, &layout.fields[i], number)) return false;
    return true;
}

bool wire_own_equal(const orr_flight *a, const orr_flight *b) {
    orr_wire_layout layout = orr_flight_layout();
    for (size_t i = 0; i < layout.count; i++)
        if (load(a, &layout.fields[i]) != load(b, &layout.fields[i])) return false;
    return true;
}

void wire_pack_own(buffer *out, const orr_flight *own) {
    orr_wire_layout layout = orr_flight_layout();
    while (layout.count > OWN_ITEMS_MIN && load(own, &layout.fields[layout.count - 1]) == 0) layout.count--;
    pack_fields(out, layout, own);
}

bool wire_unpack_own(const msgpack_object *list, orr_flight *own) {
    orr_flight read = {0};
    orr_wire_layout layout = orr_flight_layout();
    while (layout.count > OWN_ITEMS_MIN && layout.count > unpack_count(list)) layout.count--;
    if (!unpack_fields(list, layout, &read)) return false;
    *own = read;
    return true;
}

void wire_pack_rules(buffer *out, const orr_flight_rules *rules) {
    pack_fields(out, rules_layout, rules);
}

bool wire_unpack_rules(const msgpack_object *list, orr_flight_rules *rules) {
    orr_flight_rules read = {0};
    if (!unpack_fields(list, rules_layout, &read) || read.dt <= 0 || read.dt > 1) return false;
    *rules = read;
    return true;
}

void wire_pack_shape(buffer *out, const orr_entity *terrain) {
    orr_points corners = terrain->terrain.verts;
    double head[SHAPE_HEAD_ITEMS] = {(double)terrain->id,
                                     terrain->terrain.layer,
                                     terrain->x,
                                     terrain->y,
                                     corners.count ? 0 : terrain->radius,
                                     terrain->terrain.restitution,
                                     terrain->terrain.friction};
    pack_array(out, SHAPE_HEAD_ITEMS + 1);
    pack_numbers(out, head, SHAPE_HEAD_ITEMS);
    pack_array(out, 2 * corners.count);
    for (size_t i = 0; i < corners.count; i++) pack_numbers(out, (double[]){corners.items[i].x, corners.items[i].y}, 2);
}

bool wire_unpack_shape(const msgpack_object *list, orr_entity *terrain) {
    const msgpack_object *flat = unpack_item(list, SHAPE_HEAD_ITEMS);
    double head[SHAPE_HEAD_ITEMS], numbers[2 * WIRE_VERTS_MAX];
    int64_t id = 0, layer = 0;
    size_t count = unpack_count(flat) / 2;
    if (!unpack_numbers(list, head, SHAPE_HEAD_ITEMS) || !unpack_int(unpack_item(list, 0), 0, ORR_INT_MAX, &id) ||
        !unpack_int(unpack_item(list, 1), 0, UINT8_MAX, &layer) || count > WIRE_VERTS_MAX ||
        !unpack_numbers(flat, numbers, 2 * count))
        return false;
    *terrain = (orr_entity){ORR_TERRAIN, id, head[2], head[3], .radius = head[4]};
    terrain->terrain.layer = (orr_layer)layer;
    terrain->terrain.restitution = head[5];
    terrain->terrain.friction = head[6];
    terrain->terrain.verts = (orr_points){mem_copy(numbers, count, sizeof(orr_point)), count};
    return true;
}

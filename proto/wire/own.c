#include "proto/wire/own.h"

#include <stdlib.h>

#include "proto/wire/entity.h"

#define SHAPE_HEAD_ITEMS 7
/* The items that a game with no abilities has. */
#define OWN_ITEMS_MIN 9
#define RULE_ITEMS_MIN 15

/* clang-format off */
#define RULE_AS(member, form) {#member, ORR_WIRE_##form, offsetof(orr_flight_rules, member)}
#define RULE(member) RULE_AS(member, REAL)
static const orr_wire_field rule_fields[] = {
    RULE_AS(revision, ENUM), RULE(dt), RULE(width), RULE(height), RULE(arena_x), RULE(arena_y), RULE(arena_half),
    RULE(radius), RULE(restitution), RULE(friction), RULE(thrust), RULE(max_speed), RULE(turn_rate), RULE(rest_speed),
    RULE(drag), RULE_AS(move, ENUM), RULE(grip), RULE_AS(solid, FLAG), RULE(mass),
};
/* clang-format on */

static orr_wire_layout rules_layout(bool with_types) {
    return (orr_wire_layout){rule_fields, with_types ? COUNT_OF(rule_fields) : RULE_ITEMS_MIN};
}

static void pack_numbers(buffer *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) exact_pack(out, numbers[i]);
}

static bool unpack_numbers(const msgpack_object *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!exact_unpack(unpack_item(list, i), &numbers[i])) return false;
    return true;
}

static void pack_fields(buffer *out, orr_wire_layout layout, const void *owner) {
    pack_array(out, layout.count);
    for (size_t i = 0; i < layout.count; i++) exact_pack(out, exact_load(owner, &layout.fields[i]));
}

static bool unpack_fields(const msgpack_object *list, orr_wire_layout layout, void *owner) {
    for (size_t i = 0; i < layout.count; i++)
        if (!exact_store(owner, &layout.fields[i], unpack_item(list, i))) return false;
    return true;
}

static bool fields_equal(orr_wire_layout layout, const void *a, const void *b) {
    for (size_t i = 0; i < layout.count; i++)
        if (exact_load(a, &layout.fields[i]) != exact_load(b, &layout.fields[i])) return false;
    return true;
}

/* Less what the step does not read. The effects come last. */
static orr_wire_layout own_layout(const orr_flight_rules *rules) {
    orr_wire_layout layout = orr_flight_layout();
    layout.count = rules->abilities ? layout.count - (ORR_EFFECTS_MAX - rules->effect_count) : OWN_ITEMS_MIN;
    return layout;
}

bool wire_own_equal(const orr_flight *a, const orr_flight *b, const orr_flight_rules *rules) {
    return fields_equal(own_layout(rules), a, b);
}

void wire_pack_own(buffer *out, const orr_flight *own, const orr_flight_rules *rules) {
    orr_wire_layout layout = own_layout(rules);
    while (layout.count > OWN_ITEMS_MIN && exact_load(own, &layout.fields[layout.count - 1]) == 0) layout.count--;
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

bool wire_rules_equal(const orr_flight_rules *a, const orr_flight_rules *b) {
    return !a->abilities == !b->abilities && fields_equal(rules_layout(a->abilities), a, b);
}

void wire_pack_rules(buffer *out, const orr_flight_rules *rules) {
    pack_fields(out, rules_layout(rules->abilities), rules);
}

bool wire_unpack_rules(const msgpack_object *list, const wire_types *types, orr_flight_rules *rules) {
    orr_flight_rules read = {0};
    bool with_types = unpack_count(list) > RULE_ITEMS_MIN && types->ability_count > 0;
    if (!unpack_fields(list, rules_layout(with_types), &read) || read.dt <= 0 || read.dt > 1) return false;
    if (with_types) {
        read.abilities = types->abilities;
        read.ability_count = types->ability_count;
        read.effects = types->effects;
        read.effect_count = types->effect_count;
    }
    wire_keep_rules(rules, &read);
    return true;
}

void wire_keep_rules(orr_flight_rules *kept, const orr_flight_rules *rules) {
    orr_flight_rules copy = rules ? *rules : (orr_flight_rules){0};
    if (copy.abilities) copy.abilities = mem_copy(copy.abilities, copy.ability_count, sizeof *copy.abilities);
    copy.effects = copy.effect_count > 0 ? mem_copy(copy.effects, copy.effect_count, sizeof *copy.effects) : NULL;
    free((void *)kept->abilities);
    free((void *)kept->effects);
    *kept = copy;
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
    pack_array(out, SHAPE_HEAD_ITEMS + 1 + terrain->terrain.stops_bullets);
    pack_numbers(out, head, SHAPE_HEAD_ITEMS);
    pack_array(out, 2 * corners.count);
    for (size_t i = 0; i < corners.count; i++) pack_numbers(out, (double[]){corners.items[i].x, corners.items[i].y}, 2);
    if (terrain->terrain.stops_bullets) pack_int(out, 1);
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
    int64_t cover = 0;
    terrain->terrain.stops_bullets = unpack_int(unpack_item(list, SHAPE_HEAD_ITEMS + 1), 1, 1, &cover);
    terrain->terrain.verts = (orr_points){mem_copy(numbers, count, sizeof(orr_point)), count};
    return true;
}

#include "proto/wire/own.h"

#include <stdlib.h>

#include "base/maths.h"
#include "proto/wire/entity.h"

#define SHOTS_PER_TICK_MAX 1000
/* Beyond anything in a world, and small enough that a step cannot overflow. */
#define NUMBER_MAX 1e16
#define OWN_ITEMS 9
#define RULES_ITEMS 15
#define SHAPE_HEAD_ITEMS 7

wire_own wire_own_of(const orr_entity *ship) {
    return (wire_own){{ship->x, ship->y, ship->vx, ship->vy, ship->ship.heading, ship->ship.speed},
                      ship->ship.reload,
                      ship->ship.fire_rate,
                      ship->ship.alive};
}

bool wire_own_equal(const wire_own *a, const wire_own *b) {
    const orr_flight *p = &a->flight, *q = &b->flight;
    return p->x == q->x && p->y == q->y && p->vx == q->vx && p->vy == q->vy && p->heading == q->heading &&
           p->speed == q->speed && a->reload == b->reload && a->fire_rate == b->fire_rate && a->alive == b->alive;
}

int wire_own_step(wire_own *own, const orr_input *input, const orr_flight_rules *rules, const orr_shapes *shapes) {
    if (!own->alive) return 0;
    orr_fly(&own->flight, input, rules, shapes);
    double tick_rate = floor(1 / rules->dt + 0.5);
    if (own->reload > 0) own->reload -= least(own->fire_rate, SHOTS_PER_TICK_MAX * tick_rate);
    int shots = 0;
    if (input->fire && own->fire_rate > 0) {
        for (; own->reload <= 0 && shots <= SHOTS_PER_TICK_MAX; shots++) own->reload += tick_rate;
    }
    own->reload = most(own->reload, 0);
    return shots;
}

static void pack_numbers(buffer *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(numbers[i]) < INT32_MAX && numbers[i] == floor(numbers[i]))
            pack_int(out, (int64_t)numbers[i]);
        else
            pack_real(out, numbers[i]);
    }
}

static bool unpack_numbers(const msgpack_object *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!unpack_real(unpack_item(list, i), &numbers[i]) || fabs(numbers[i]) > NUMBER_MAX) return false;
    return true;
}

void wire_pack_own(buffer *out, const wire_own *own) {
    const orr_flight *ship = &own->flight;
    double numbers[OWN_ITEMS] = {ship->x,     ship->y,     ship->vx,       ship->vy,  ship->heading,
                                 ship->speed, own->reload, own->fire_rate, own->alive};
    pack_array(out, OWN_ITEMS);
    pack_numbers(out, numbers, OWN_ITEMS);
}

bool wire_unpack_own(const msgpack_object *list, wire_own *own) {
    double n[OWN_ITEMS];
    if (!unpack_numbers(list, n, OWN_ITEMS)) return false;
    *own = (wire_own){{n[0], n[1], n[2], n[3], n[4], n[5]}, n[6], n[7], n[8] != 0};
    return true;
}

void wire_pack_rules(buffer *out, const orr_flight_rules *rules) {
    double numbers[RULES_ITEMS] = {rules->revision,    rules->dt,         rules->width,      rules->height,
                                   rules->arena_x,     rules->arena_y,    rules->arena_half, rules->radius,
                                   rules->restitution, rules->friction,   rules->thrust,     rules->max_speed,
                                   rules->turn_rate,   rules->rest_speed, rules->drag};
    pack_array(out, RULES_ITEMS);
    pack_numbers(out, numbers, RULES_ITEMS);
}

bool wire_unpack_rules(const msgpack_object *list, orr_flight_rules *rules) {
    double n[RULES_ITEMS];
    if (!unpack_numbers(list, n, RULES_ITEMS) || n[0] < 0 || n[0] > UINT32_MAX || n[1] <= 0 || n[1] > 1) return false;
    *rules = (orr_flight_rules){(uint32_t)n[0], n[1], n[2],  n[3],  n[4],  n[5],  n[6], n[7],
                                n[8],           n[9], n[10], n[11], n[12], n[13], n[14]};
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

/* What a predicting client is told of its own ship, and the step that it takes with it. The server takes the same step
 * on its copy, and so knows when the client has gone wrong. */
#pragma once

#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"

/* The most shapes that a client is given to fly among, and the most ticks between two snapshots that it steps over. */
#define WIRE_SHAPES_MAX 1024
#define WIRE_OWN_TICKS_MAX 1024

typedef struct wire_own {
    orr_flight flight;
    double reload, fire_rate;
    bool alive;
} wire_own;

wire_own wire_own_of(const orr_entity *ship);
bool wire_own_equal(const wire_own *a, const wire_own *b);
/* One tick of flying and firing. Returns how many shots left the ship's new place, along its new heading. */
int wire_own_step(wire_own *own, const orr_input *input, const orr_flight_rules *rules, const orr_shapes *shapes);

void wire_pack_own(buffer *out, const wire_own *own);
void wire_pack_rules(buffer *out, const orr_flight_rules *rules);
void wire_pack_shape(buffer *out, const orr_entity *terrain);

/* These return false for anything but a list of enough finite numbers. */
bool wire_unpack_own(const msgpack_object *list, wire_own *own);
bool wire_unpack_rules(const msgpack_object *list, orr_flight_rules *rules);
/* The caller frees the shape's corners. */
bool wire_unpack_shape(const msgpack_object *list, orr_entity *terrain);

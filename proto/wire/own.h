/* What a predicting client is told of its own ship, and of the rules and the shapes that it flies by. No number is
 * scaled or rounded, because the client must get the same bits as the server. */
#pragma once

#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"

/* The most shapes that a client is given to fly among, and the most ticks between two snapshots that it steps over. */
#define WIRE_SHAPES_MAX 1024
#define WIRE_OWN_TICKS_MAX 1024

bool wire_own_equal(const orr_flight *a, const orr_flight *b);

void wire_pack_own(buffer *out, const orr_flight *own);
void wire_pack_rules(buffer *out, const orr_flight_rules *rules);
void wire_pack_shape(buffer *out, const orr_entity *terrain);

/* These return false for anything but a list of enough finite numbers. */
bool wire_unpack_own(const msgpack_object *list, orr_flight *own);
bool wire_unpack_rules(const msgpack_object *list, orr_flight_rules *rules);
/* The caller frees the shape's corners. */
bool wire_unpack_shape(const msgpack_object *list, orr_entity *terrain);

/* What a predicting client is told of its own ship, and of the rules and the shapes that it flies by. No number is
 * scaled or rounded, because the client must get the same bits as the server. */
#pragma once

#include "proto/wire/types.h"

/* The most shapes that a client is given to fly among, and the most ticks between two snapshots that it steps over. */
#define WIRE_SHAPES_MAX 1024
#define WIRE_OWN_TICKS_MAX 1024

bool wire_own_equal(const orr_flight *a, const orr_flight *b, const orr_flight_rules *rules);
/* It does not look into their lists. */
bool wire_rules_equal(const orr_flight_rules *a, const orr_flight_rules *b);
/* Replaces `kept` with a copy that owns its lists, though not their text. With NULL, it only frees them. */
void wire_keep_rules(orr_flight_rules *kept, const orr_flight_rules *rules);

void wire_pack_own(buffer *out, const orr_flight *own, const orr_flight_rules *rules);
void wire_pack_rules(buffer *out, const orr_flight_rules *rules);
void wire_pack_shape(buffer *out, const orr_entity *terrain);

/* These return false for anything but a list of enough finite numbers. */
bool wire_unpack_own(const msgpack_object *list, orr_flight *own);
/* Keeps them as wire_keep_rules does. */
bool wire_unpack_rules(const msgpack_object *list, const wire_types *types, orr_flight_rules *rules);
/* The caller frees the shape's corners. */
bool wire_unpack_shape(const msgpack_object *list, orr_entity *terrain);

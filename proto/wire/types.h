/* A game's bodies, abilities and effects as a client knows them: enough to draw any, and to fly its own. */
#pragma once

#include "proto/wire/exact.h"

/* All empty in a game that has none of the three. */
typedef struct wire_types {
    const orr_body *bodies;
    const orr_ability *abilities;
    const orr_effect *effects;
    size_t body_count, ability_count, effect_count;
} wire_types;

void wire_pack_types(buffer *out, const wire_types *types);
/* Cuts each list to the rules' limit, and takes whatever is malformed for missing. Lists and text go into `memory`. */
wire_types wire_unpack_types(const msgpack_object *map, arena *memory);

/* These give a plain one with no name for a number that is not listed. */
const orr_body *wire_body(const wire_types *types, int64_t number);
const orr_ability *wire_ability(const wire_types *types, int64_t number);

#define WIRE_RGB(type) ((uint32_t)((type)->red << 16 | (type)->green << 8 | (type)->blue))

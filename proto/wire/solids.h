/* The few solid things that a predicting client steps along with its ship. Each is a list of exact numbers, which stops
 * where the rest are what the client already has. */
#pragma once

#include "proto/wire/exact.h"

/* NULL if there is none. */
const orr_solid *wire_find_solid(const orr_solids *solids, orr_kind kind, int64_t id);

/* `known` is what the client has. With `astray`, its motions are not. False if the list tells it nothing. */
bool wire_pack_solids(pack_list *list, const orr_solids *solids, const orr_solids *known, bool astray);
/* Replaces `solids`, from which it takes whatever is left out. */
bool wire_unpack_solids(const msgpack_object *list, orr_solids *solids);

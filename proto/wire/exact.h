/* Numbers that travel with every bit, and the members of structs that hold them. */
#pragma once

#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"

void exact_pack(buffer *out, double number);
/* False for anything but a number that a step can take without overflowing. */
bool exact_unpack(const msgpack_object *item, double *number);

/* The field is a real, an integer, an enum or a flag. */
double exact_load(const void *owner, const orr_wire_field *field);
/* False unless the item is a number that the member can hold. */
bool exact_store(void *owner, const orr_wire_field *field, const msgpack_object *item);

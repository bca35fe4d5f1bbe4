/* A mode's data between msgpack and JSON. The data is Lua's: bools, integers, reals, text, and tables keyed by integers
 * or text. A table whose keys are 1 to n is a list, and so is an empty one. */
#pragma once

#include "proto/json/reader.h"
#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"

typedef enum packed_style {
    PACKED_PLAIN,
    /* Reads back the same: a whole real ends in ".0", and a text key that looks like an integer starts with "'".
     * Text that is not UTF-8, or holds a zero byte, is {"'bytes": "HEX"}, or as a key "'bytes HEX".
     * The largest real, whose digits stand for infinity, is {"'largest": "+"} or "-". */
    PACKED_EXACT,
    /* Quicker, for a reader of values: a number that a double holds has "?" for its digits, so a message cannot quote
       it. */
    PACKED_UNSPELT
} packed_style;

/* Keys are in order, integers first; this sorts the maps of `value` in place. Every node gets `place`. */
json_node *json_from_packed(const msgpack_object *value, packed_style style, place place, arena *arena);
/* The reverse of PACKED_EXACT. Members that are null are left out. */
void json_pack_node(buffer *out, const json_node *node);
/* Writes one packed value, or null if the bytes are anything else. */
void json_write_packed(json_writer *json, const char *key, const buffer *packed, packed_style style);

/* Appends the one form that equal data has, whatever the order of its keys. Sorts `value` in place. */
void packed_write_sorted(buffer *out, const msgpack_object *value);
/* That form as an ORR_TABLE in `arena`, or ORR_NONE for what is no table. */
orr_value packed_as_table(const msgpack_object *table, arena *arena);
bool packed_read_table(const uint8_t *bytes, size_t size, arena *arena, orr_value *table, orr_error *error);

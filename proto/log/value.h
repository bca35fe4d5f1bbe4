/* Values, configs and hashes in msgpack, for the bodies of blocks. */
#pragma once

#include "base/memory.h"
#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"

/* A body is a series of msgpack values. Unpacking one takes up to 24 times its size, so each has a limit. */
#define ORRLOG_VALUE_MAX ((size_t)1 << 26)

/* Reads the value at `*offset` and advances it. */
bool orrlog_unpack(unpacker *unpacker, const buffer *body, size_t *offset, msgpack_object *value, orr_error *error);

void orrlog_value_write(buffer *out, orr_value value);
/* Text and lists are copied into `arena`. Whoever stores the value checks its range. */
bool orrlog_value_read(const msgpack_object *packed, const orr_field *field, arena *arena, orr_value *value,
                       orr_error *error);
/* NULL for anything but text that is safe to print. */
const char *orrlog_text_read(const msgpack_object *packed, arena *arena);
/* Reads one field of a command into it. */
bool orrlog_field_read(const msgpack_object *packed, const orr_field *field, arena *arena, orr_command *command,
                       orr_error *error);
/* Says that the log names a `noun` that this release lacks. Returns false. */
bool orrlog_unknown(const char *noun, const char *name, orr_error *error);

/* What the header and a keyframe both hold: the keys "revision", "config", "hash" and "systems". */
void orrlog_world_write(pack_list *map, const orr_config *config, const orr_hash *hash);
/* The hash comes back in this build's order. `systems` (may be NULL) gets that number for each of the log's. */
orr_config *orrlog_world_read(const msgpack_object *map, orr_hash *hash, size_t systems[ORR_SYSTEMS_MAX],
                              orr_error *error);

/* The key "mode" of the header or a keyframe, which is left out if there are no bytes. */
void orrlog_mode_write(pack_list *map, const buffer *bytes);
void orrlog_mode_read(const msgpack_object *map, buffer *bytes);

/* Values and commands to and from JSON, and events to it, all by the library's schemas. */
#pragma once

#include "base/nearest.h"
#include "proto/json/reader.h"

void json_write_value(json_writer *json, const char *key, orr_value value);
/* Converts and checks `node` for `field`, which messages call `name`. Text and lists are copied into `arena`. */
bool json_read_value(const json_node *node, const orr_field *field, const char *name, arena *arena, orr_value *value,
                     problems *problems);
/* The same for a word from a command line, where text needs no quotes. */
bool json_read_word(const char *word, place place, const orr_field *field, const char *name, arena *arena,
                    orr_value *value, problems *problems);

/* Writes "cmd" and the fields into an object that the caller has begun, and may add to. */
void json_write_command(json_writer *json, const orr_command *command);
/* Reads {"cmd": …}. `other_keys`, NULL or ending with NULL, are the caller's own. `arena` holds what it borrows. */
bool json_read_command(const json_node *object, const char *const *other_keys, arena *arena, orr_command *command,
                       problems *problems);
/* Reads just the fields, into a command fresh from orr_command_new or orr_command_new_at. */
bool json_read_command_fields(const json_node *object, const char *const *other_keys, arena *arena,
                              orr_command *command, problems *problems);
/* Reads just "cmd". */
bool json_read_command_type(const json_node *object, orr_command_type *type, problems *problems);

/* Writes "tick", "event" and the fields into an object that the caller has begun. */
void json_write_event(json_writer *json, const orr_event *event);

static inline void nearest_offer_fields(nearest *search, const orr_schema *schema) {
    for (size_t i = 0; i < schema->field_count; i++) nearest_offer(search, orr_schema_field(schema, i)->name);
}

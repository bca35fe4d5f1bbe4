/* The core's structs as Dictionaries with the same names, by the tables that scripts/bindings_godot.py writes. */
#pragma once

#include "base/memory.h"
#include "client/core/orrery_client.h"
#include "client/godot/engine.h"

typedef struct type {
    enum { TYPE_BOOL, TYPE_SIGNED, TYPE_UNSIGNED, TYPE_REAL, TYPE_TEXT, TYPE_RECORD } kind;
    size_t size, member_count;
    struct member *members;
} type;

typedef struct member {
    const char *name;
    const type *type;
    bool pointer;
    size_t offset;
    size_t count_offset, each; /* A list has `each` items for every one that it counts. Anything else has 0. */
    variant key;               /* The name, while the extension runs. */
} member;

extern const type type_orrc_entity;

variant_type variant_type_of(const type *type);
variant value_read(const type *type, const void *value);
variant member_read(const member *member, const void *record);
/* A record may lack keys, and texts go in `memory`. False if the variant is of the wrong kind. */
bool value_write(const type *type, const variant *given, void *value, arena *memory);

/* A Dictionary that follows a struct from frame to frame. Starts as {0}. */
typedef struct live_record {
    variant dictionary;
    uint64_t *digests; /* Of each member, as the Dictionary has it. */
} live_record;

void live_record_update(live_record *live, const type *type, const void *record);
void live_record_free(live_record *live);

/* The entities of the last view. Starts as {0}. */
typedef struct roster {
    struct roster_entry *entries;
    size_t count;
    int64_t serial; /* Of the last to enter. Ids will not do, as unconfirmed shots have none. */
} roster;

/* Updates the Dictionaries of those that stay, and appends the others to two Arrays. */
void roster_update(roster *roster, const orrc_view *view, variant *entered, variant *left);
void roster_free(roster *roster);

/* Sections whose entries the config names itself, as in "emitters.NAME.count". */
#pragma once

#include "base/memory.h"
#include "sim/tables/tunables.h"

typedef struct named_section {
    /* Its name, and the fields of an entry. A lone field with an empty name makes the keys "SECTION.NAME". */
    schema schema;
    const char *entries; /* What its entries are called in a message. */
    uint32_t since;      /* The rules revision that added it. */
    bool cosmetic;       /* Not even the names are hashed. */
    size_t list;         /* Where the config keeps its named_list. */
    size_t entry_size;   /* An entry starts with its name, in ORR_NAME_SIZE bytes, and owns no memory. */
    size_t limit;
    const void *blank;     /* An entry with the defaults that do not fit in a row; may be NULL. */
    const void *built_ins; /* These stay first. The rest are in order of name. */
    size_t built_in_count;
    void (*field_set)(void *entry, const field *row); /* For a default that follows another field; may be NULL. */
} named_section;

/* Defines KIND_section from KIND_type and KIND_fields. What follows `doc` initialises the rest. */
/* clang-format off */
#define NAMED_SECTION(kind, plural, limit_, doc, ...) const named_section kind##_section = { \
    .schema = {{#plural, doc, COUNT_OF(kind##_fields)}, kind##_fields}, .entries = #plural, \
    .list = offsetof(orr_config, plural), .entry_size = sizeof(kind##_type), .limit = (limit_), __VA_ARGS__}
/* clang-format on */

static inline named_list *named_list_of(const orr_config *config, const named_section *section) {
    return (named_list *)((char *)config + section->list);
}

/* Also the entry's name. */
static inline char *named_entry(const orr_config *config, const named_section *section, size_t index) {
    return (char *)named_list_of(config, section)->items + index * section->entry_size;
}

/* Whether the key starts with the section's name. */
bool named_holds(const named_section *section, const char *key);
/* The count of entries if there is none of that name. */
size_t named_find(const orr_config *config, const named_section *section, const char *name);
/* Refuses a name that no entry has, and suggests the nearest. `place` is the field or the key that gave it. */
bool named_check(const orr_config *config, const named_section *section, const char *place, const char *name,
                 orr_error *error);
/* Adds an entry with every field at its default. */
char *named_add(orr_config *config, const named_section *section, const char *name);
/* Takes back named_add. */
void named_remove(orr_config *config, const named_section *section, const char *name);

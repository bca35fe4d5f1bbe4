#include "proto/json/keys.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/nearest.h"

dotted_names keys_of(const orr_config *config) {
    dotted_names keys = {0};
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, key); i++) dotted_add(&keys, "", key);
    return keys;
}

dotted_names keys_of_defaults(void) {
    orr_config *defaults = orr_config_create();
    dotted_names keys = keys_of(defaults);
    orr_config_destroy(defaults);
    return keys;
}

const orr_schema *keys_named_section(const char *key) {
    const orr_schema *section;
    for (size_t i = 0; (section = orr_named_section(i)); i++)
        if (strcmp(key, section->name) == 0 || dotted_within(key, section->name)) break;
    return section;
}

bool keys_name_entry(const char *key) {
    const orr_schema *section = keys_named_section(key);
    if (!section || !dotted_within(key, section->name)) return false;
    char field[LONG_KEY_SIZE];
    snprintf(field, sizeof field, "%s.%s", key, orr_schema_field(section, 0)->name);
    return orr_tunable(field);
}

bool keys_have_section(const dotted_names *known, const char *key) {
    for (size_t i = 0; *key && i < known->count; i++)
        if (dotted_within(known->items[i], key)) return true;
    if (strcmp(key, "params") == 0) return true;
    const orr_schema *named = keys_named_section(key);
    return named && (strcmp(key, named->name) == 0 || keys_name_entry(key));
}

/* In an entry of a named section, the fields of that entry; and a mistyped section's, under the right one. */
static void offer_named_keys(nearest *search) {
    const char *first_dot = strchr(search->wanted, '.'), *last_dot = strrchr(search->wanted, '.');
    const orr_schema *section;
    for (size_t i = 0; (section = orr_named_section(i)); i++) {
        if (!first_dot) nearest_offer(search, section->name);
        for (size_t f = 0; first_dot && f < section->field_count; f++) {
            char name[LONG_KEY_SIZE];
            snprintf(name, sizeof name, "%s%.*s.%s", section->name, (int)(last_dot - first_dot), first_dot,
                     orr_schema_field(section, f)->name);
            if (orr_tunable(name)) nearest_offer(search, name);
        }
    }
}

static void offer_keys(nearest *search, const dotted_names *known) {
    offer_named_keys(search);
    for (size_t i = 0; i < known->count; i++) {
        char name[ORR_KEY_SIZE];
        snprintf(name, sizeof name, "%s", known->items[i]);
        nearest_offer(search, name);
        name[strcspn(name, ".")] = '\0';
        if (!strchr(search->wanted, '.')) nearest_offer(search, name);
    }
}

void keys_report_unknown(const char *key, place place, const dotted_names *known, const char *const *other_keys,
                         problems *problems) {
    const orr_schema *named = keys_named_section(key);
    const char *entry = named ? dotted_within(key, named->name) : NULL;
    if (entry && !strchr(entry, '.') && !keys_name_entry(key)) {
        problems_add(problems, place, "a name in %s is 1 to %d letters, digits, '-' and '_', not '%.80s'", named->name,
                     ORR_NAME_SIZE - 1, entry);
    } else if (keys_have_section(known, key)) {
        problems_add(problems, place, "'%s' is a section; name a tunable in it", key);
    } else {
        nearest search = {.wanted = key};
        if (problems->count < PROBLEMS_KEPT) offer_keys(&search, known);
        nearest_offer_all(&search, other_keys);
        problems_add(problems, place, "unknown key '%.120s'%s", key, search.hint);
    }
}

const orr_field *json_find_tunable(const char *key, place place, problems *problems) {
    const orr_field *row = orr_tunable(key);
    if (row) return row;
    dotted_names known = keys_of_defaults();
    keys_report_unknown(key, place, &known, NULL, problems);
    free(known.items);
    return NULL;
}

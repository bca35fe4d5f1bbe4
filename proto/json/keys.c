#include "proto/json/keys.h"

#include <stdio.h>
#include <stdlib.h>

#include "proto/json/nearest.h"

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

bool keys_name_emitter(const char *key) {
    char field[LONG_KEY_SIZE];
    snprintf(field, sizeof field, "%s.count", key);
    return dotted_within(key, "emitters") && orr_tunable(field);
}

bool keys_have_section(const dotted_names *known, const char *key) {
    for (size_t i = 0; *key && i < known->count; i++)
        if (dotted_within(known->items[i], key)) return true;
    return keys_name_emitter(key);
}

static void offer_keys(nearest *search, const dotted_names *known) {
    const char *last_dot = strrchr(search->wanted, '.');
    bool in_emitter = dotted_within(search->wanted, "emitters") && last_dot > strchr(search->wanted, '.');
    for (size_t i = 0; i < known->count; i++) {
        const char *key = known->items[i];
        char name[LONG_KEY_SIZE];
        if (in_emitter && dotted_within(key, "emitters"))
            snprintf(name, sizeof name, "%.*s%s", (int)(last_dot - search->wanted), search->wanted, strrchr(key, '.'));
        else
            snprintf(name, sizeof name, "%s", key);
        if (orr_tunable(name)) nearest_offer(search, name);
        name[strcspn(name, ".")] = '\0';
        if (!last_dot) nearest_offer(search, name);
    }
}

void keys_report_unknown(const char *key, place place, const dotted_names *known, const char *const *other_keys,
                         problems *problems) {
    const char *emitter = dotted_within(key, "emitters");
    if (emitter && !strchr(emitter, '.') && !keys_name_emitter(key)) {
        problems_add(problems, place, "an emitter's name is 1 to %d letters, digits, '-' and '_', not '%.80s'",
                     ORR_NAME_SIZE - 1, emitter);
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

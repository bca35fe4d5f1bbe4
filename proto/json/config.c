#include "proto/json/config.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "proto/json/nest.h"
#include "proto/json/value.h"

/* More than a config has room for. It bounds the work that a file of endless emitters can cause. */
enum { KEYS_MAX = 16384 };

typedef struct config_reader {
    dotted_names known;
    overrides found;
    problems *problems;
    bool ok;
} config_reader;

static bool read_tunable(config_reader *reader, const json_node *object, const json_node *member, const char *key) {
    const override *earlier = overrides_find(&reader->found, key);
    /* The parser has reported a key that one object has twice. This is "orbs.drag" beside "orbs": {"drag": …}. */
    if (earlier && json_member(object, member->key) == member)
        return PROBLEM(reader->problems, member->key_place, "duplicate key '%s'; it is also on line %" PRIu32, key,
                       earlier->place.line);
    if (reader->found.count == KEYS_MAX)
        return PROBLEM(reader->problems, member->key_place, "a config may set up to %d keys", KEYS_MAX);
    orr_value value;
    if (!json_read_value(member, orr_tunable(key), key, &reader->found.arena, &value, reader->problems)) return false;
    overrides_put(&reader->found, key, value, member->place);
    return true;
}

static void read_section(config_reader *reader, const json_node *object, const char *section,
                         const char *const *other_keys) {
    if (object->count == 0 && keys_name_entry(section))
        problems_add(reader->problems, object->place, "%s sets nothing; give it a field, such as %s", section,
                     orr_schema_field(keys_named_section(section), 1)->name);
    for (const json_node *member = object->first; member; member = member->next) {
        if (json_key_listed(member->key, other_keys)) continue;
        char key[LONG_KEY_SIZE];
        snprintf(key, sizeof key, "%s%s%s", section, *section ? "." : "", member->key);
        if (orr_tunable(key))
            reader->ok &= read_tunable(reader, object, member, key);
        else if (!keys_have_section(&reader->known, key))
            keys_report_unknown(key, member->key_place, &reader->known, other_keys, reader->problems);
        else if (json_expect(member, JSON_OBJECT, key, reader->problems))
            read_section(reader, member, key, NULL);
        else
            reader->ok = false;
    }
}

bool json_read_config(const json_node *object, const char *const *other_keys, overrides *list, problems *problems) {
    if (!json_expect(object, JSON_OBJECT, "a config", problems)) return false;
    size_t known_problems = problems->count;
    config_reader reader = {.known = keys_of_defaults(), .problems = problems, .ok = true};
    read_section(&reader, object, "", other_keys);
    overrides_merge(list, &reader.found);
    overrides_free(&reader.found);
    free(reader.known.items);
    return reader.ok && problems->count == known_problems;
}

typedef struct keyed_config {
    const orr_config *config;
    dotted_names keys;
} keyed_config;

static void write_tunable(json_writer *json, const char *key, size_t index, const void *context) {
    const keyed_config *keyed = context;
    json_write_value(json, key, orr_config_get(keyed->config, keyed->keys.items[index]));
}

void json_write_config(json_writer *json, const orr_config *config) {
    keyed_config keyed = {config, keys_of(config)};
    json_write_nested(json, &keyed.keys, write_tunable, &keyed);
    free(keyed.keys.items);
}

static void write_override(json_writer *json, const char *key, size_t index, const void *items) {
    json_write_value(json, key, ((const override *)items)[index].value);
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const override *)a)->key, ((const override *)b)->key);
}

void json_write_overrides(json_writer *json, const overrides *list) {
    override *sorted = mem_alloc(list->count, sizeof *sorted);
    for (size_t i = 0; i < list->count; i++) sorted[i] = list->items[i];
    qsort(sorted, list->count, sizeof *sorted, by_key);
    dotted_names keys = {0};
    for (size_t i = 0; i < list->count; i++) dotted_add(&keys, "", sorted[i].key);
    json_write_nested(json, &keys, write_override, sorted);
    free(sorted);
    free(keys.items);
}

/* Configs as JSON: tunables nested by section, {"orbs": {"magnet_range": 150}}. */
#pragma once

#include "proto/json/reader.h"

typedef struct override {
    char key[ORR_KEY_SIZE];
    orr_value value;
    place place;
} override;

/* The tunables that some input names, each once, in the order first given. Starts as {0}, and owns its values. */
typedef struct overrides {
    override *items;
    size_t count, capacity;
    arena arena;
} overrides;

/* Copies the value, replacing any that `key` had. */
void overrides_put(overrides *list, const char *key, orr_value value, place place);
/* Puts all of `later` into `list`. */
void overrides_merge(overrides *list, const overrides *later);
const override *overrides_find(const overrides *list, const char *key);
/* Sets them all, then checks the config as a whole. */
bool overrides_apply(const overrides *list, orr_config *config, problems *problems);
void overrides_free(overrides *list);

/* Adds the tunables that `object` names. `other_keys`, NULL or ending with NULL, are members left to the caller. */
bool json_read_config(const json_node *object, const char *const *other_keys, overrides *list, problems *problems);
/* The row of a tunable; or NULL, having reported it with the nearest real key. */
const orr_field *json_find_tunable(const char *key, place place, problems *problems);

/* Write sections into an object that the caller has begun: every tunable, or only those listed. */
void json_write_config(json_writer *json, const orr_config *config);
void json_write_overrides(json_writer *json, const overrides *list);

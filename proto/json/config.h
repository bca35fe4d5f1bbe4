/* Configs as JSON: tunables nested by section, {"orbs": {"magnet_range": 150}}. */
#pragma once

#include "proto/json/keys.h"
#include "proto/json/overrides.h"
#include "proto/json/reader.h"

/* Adds the tunables that `object` names. `other_keys`, NULL or ending with NULL, are members left to the caller. */
bool json_read_config(const json_node *object, const char *const *other_keys, overrides *list, problems *problems);

/* Write sections into an object that the caller has begun: every tunable, or only those listed, by key. */
void json_write_config(json_writer *json, const orr_config *config);
void json_write_overrides(json_writer *json, const overrides *list);

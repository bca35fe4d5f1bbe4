/* The keys of tunables, and what to say of one that does not exist. */
#pragma once

#include "proto/json/nest.h"
#include "proto/json/problems.h"

#define LONG_KEY_SIZE (2 * ORR_KEY_SIZE)

dotted_names keys_of(const orr_config *config);
dotted_names keys_of_defaults(void);
/* The named section that `key` is, or is in; or NULL. */
const orr_schema *keys_named_section(const char *key);
/* Whether it is an entry of one, such as "emitters.pickup". */
bool keys_name_entry(const char *key);
bool keys_have_section(const dotted_names *known, const char *key);
/* `other_keys`, NULL or ending with NULL, may also be suggested. */
void keys_report_unknown(const char *key, place place, const dotted_names *known, const char *const *other_keys,
                         problems *problems);
/* The row of a tunable; or NULL, having reported it with the nearest real key. */
const orr_field *json_find_tunable(const char *key, place place, problems *problems);

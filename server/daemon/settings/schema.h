/* The JSON Schema (draft 7) of a config file, made from the same rows that check one. */
#pragma once

#include "proto/json/writer.h"
#include "sim/orrery.h"

void settings_write_schema(json_writer *json);

#define SETTINGS_SAMPLE_NAME "NAME"
/* The defaults plus an entry of that name in each named section, to show what a new one starts with. For the caller to
 * destroy. */
orr_config *settings_sample_config(void);

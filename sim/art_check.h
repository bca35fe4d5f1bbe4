#pragma once

#include "sim/orrery.h"

/* Checks one tunable, if it names a sprite or a sound, or is a field of one. */
bool art_check(const orr_config *config, const char *key, const orr_field *row, orr_value value, orr_error *error);

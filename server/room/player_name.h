#pragma once

#include <stdbool.h>

/* Whether it would draw as nothing, being made only of spaces and invisible characters of any script. */
bool player_name_is_blank(const char *name);

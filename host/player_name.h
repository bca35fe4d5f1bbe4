#pragma once

#include <stdbool.h>

/* Whether it would draw as nothing, being made only of spaces and invisible characters of any script. */
bool player_name_is_blank(const char *name);
/* Whether somebody who typed `typed` means this player. Case, the form of accents and blanks at either end do not
 * count. */
bool player_name_matches(const char *name, const char *typed);

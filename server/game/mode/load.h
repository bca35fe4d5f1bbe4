/* Finds a mode, reads its files and checks them by running them once. */
#pragma once

#include "server/game/files/shipped.h"
#include "server/game/mode/code.h"

/* `given` is the name of a shipped mode, or a path. A relative path starts from the folder of the file `named_in`,
 * which may be NULL. This reads the disk. NULL, having reported why. */
mode_code *mode_load(const char *given, const char *named_in, problems *problems);
/* From the bytes of mode_code_pack, reading nothing. */
mode_code *mode_load_packed(const buffer *packed, orr_error *error);

/* Whether it is a shipped mode's name and not a path: it has no '/' and no '.'. */
bool mode_is_name(const char *given);

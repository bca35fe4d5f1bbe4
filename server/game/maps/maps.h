/* From the tunables that name maps to the levels that those compile to. */
#pragma once

#include "proto/json/overrides.h"
#include "server/game/art/manifest.h"

/* Whether only a load can act on the key. A `set` of map.file chooses among the maps that were read. */
bool maps_key_is_for_loading(const char *key);
/* Reads the maps that `given` names, and adds their pictures to the manifest. Puts into `loaded` map.levels, and the
 * maps' names in place of their paths. */
bool maps_compile(const overrides *given, manifest *manifest, overrides *loaded, problems *problems);
/* The name of the first of `levels` that `before` does not have; or NULL. The caller frees it. */
char *maps_first_changed(orr_value levels, orr_value before);

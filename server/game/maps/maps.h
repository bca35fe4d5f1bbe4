/* From the tunables that name files to what is loaded: the levels that maps compile to, and the manifest of the art. */
#pragma once

#include "proto/json/overrides.h"

/* Whether `given` names a map, a sprite or a sound, or says how to read one. */
bool maps_are_mentioned(const overrides *given);
/* Reads the maps that `given` names, each from the folder of the file that names it. Puts into `loaded` what to lay
 * over `given`: map.levels, and their names in place of their paths. It does the same for art, with
 * game.manifest, whose blob `loaded` then holds. It waits for the disk. */
bool maps_load(const overrides *given, overrides *loaded, problems *problems);
/* Makes the paths of maps start from the root, for a list that no file holds and that must outlast a restart. */
void maps_anchor(overrides *given);
/* As maps_load, from a config that has them already. The second does so only if its maps have the same names. */
void maps_take(const orr_config *config, overrides *loaded);
bool maps_adopt(const overrides *given, const orr_config *config, overrides *loaded);
/* Lays `loaded` over `list`. With a map, the ring, the asteroids and the seeded terrain are off unless `list` has them.
 */
void maps_lay_over(overrides *list, const overrides *loaded);
/* Both steps, on one list. */
bool maps_load_into(overrides *list, problems *problems);

/* Refuses to `set` what only a load can act on. */
bool maps_check_command(const orr_command *command, place place, problems *problems);
/* The name of the first of `levels` that `before` does not have; or NULL. The caller frees it. */
char *maps_first_changed(orr_value levels, orr_value before);

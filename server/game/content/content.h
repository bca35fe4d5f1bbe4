/* A game's content is what its config names in files: maps, sprites, sounds and traced terrain. Loading it turns those
 * tunables into others that need no file: the levels, the outlines and the hash of the manifest. */
#pragma once

#include "proto/json/overrides.h"

/* Whether `given` names any, or says how to read it. */
bool content_is_mentioned(const overrides *given);
/* Reads what `given` names, each from the folder of the file that names it, and puts into `loaded` what to lay over
 * `given`. That then holds the manifest's blob. It waits for the disk. */
bool content_load(const overrides *given, overrides *loaded, problems *problems);
/* Makes the paths start from the root, for a list that no file holds and that must outlast a restart. */
void content_anchor(overrides *given);
/* Mends `loaded` after a load that failed, from a config that has the content already. The second does so only if its
 * files have the same names. */
void content_take(const orr_config *config, overrides *loaded);
bool content_adopt(const overrides *given, const orr_config *config, overrides *loaded);
/* With a map, the ring, the asteroids and the seeded terrain are off unless `list` has them. */
void content_lay_over(overrides *list, const overrides *loaded);
/* Both steps, on one list. */
bool content_load_into(overrides *list, problems *problems);

/* Refuses to `set` what only a load can act on. */
bool content_check_command(const orr_command *command, place place, problems *problems);

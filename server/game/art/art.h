/* From the tunables that name sprites' and sounds' files to the manifest. */
#pragma once

#include "proto/json/overrides.h"
#include "server/game/art/manifest.h"

/* Whether the key is the `file` of a sprite or a sound. */
bool art_key_is_path(const char *key);
/* Whether only a load can act on the key, as on that one. */
bool art_key_is_for_loading(const char *key);
/* Reads the files that `given` names, each from the folder of the file that names it. Puts their names into `loaded`,
 * in place of any paths of this machine. */
bool art_load(const overrides *given, manifest *manifest, overrides *loaded, problems *problems);

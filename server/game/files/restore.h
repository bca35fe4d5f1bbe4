/* Between manifests and the folders that keep their files. These wait for the disk. */
#pragma once

#include "server/game/files/blob.h"

#define MANIFEST_KEY "game.manifest"

/* The manifest that a config names, held; NULL if it names none, or nobody holds it. This one does not wait. */
const blob *manifest_of(const orr_config *config);
/* The hash that a command would give game.manifest, or NULL. */
const char *manifest_set_by(const orr_command *command);

/* A manifest from memory, or else from any of the folders, held; NULL unless all of its files are there too. `folders`
 * ends with NULL. One that is restored `in_part` lacks its lost files for as long as it is held, whoever loads them. */
const blob *manifest_restore(const char *hash, const char *const *folders, bool in_part);
/* Puts a config's files into the user's cache, where a log that has no data folder will find them. */
bool manifest_cache(const orr_config *config, orr_error *error);

/* A folder of a game's files, each named by its hash: the data folder's `files`, or the user's cache.
 * Whoever reads one checks it against its hash. These wait for the disk. */
#pragma once

#include "proto/wire/file.h"

/* $XDG_CACHE_HOME/orrery/files or ~/.cache/orrery/files, to be freed. NULL if there is no home. */
char *file_folder_cache(void);
/* Appends the file to `out`. */
bool file_folder_read(const char *folder, const char *hash, buffer *out);
/* Whether it is there whole. */
bool file_folder_has(const char *folder, const char *hash, byte_span bytes);
/* Makes the folder if need be, and writes the file unless it is there whole. It then outlasts a power cut. */
bool file_folder_write(const char *folder, const char *hash, byte_span bytes, orr_error *error);
/* Deletes the files that were used longest ago, until the cache is within its limit. */
void file_folder_trim_cache(const char *folder);
